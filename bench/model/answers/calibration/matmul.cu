#include "../answer.h"

template <bool X_IS_ROW>
static __global__ void naive(const float *a, const float *b, float *c, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int row = X_IS_ROW ? x : y, col = X_IS_ROW ? y : x;
    if (row < n && col < n) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + col];
        c[row * n + col] = sum;
    }
}

static __global__ void summing_in_place(const float *a, const float *b, float *c, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    c[row * n + col] = 0;
    for (int k = 0; k < n; k++)
        c[row * n + col] += a[row * n + k] * b[k * n + col];
}

static __global__ void row_each(const float *a, const float *b, float *c, int n)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    for (int col = 0; col < n; col++) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + col];
        c[row * n + col] = sum;
    }
}

template <int TILE, int PAD, bool X_IS_ROW, class T>
static __global__ void tiled(const float *a, const float *b, float *c, int n)
{
    __shared__ float as[TILE][TILE + PAD], bs[TILE][TILE + PAD];
    int x = X_IS_ROW ? threadIdx.y : threadIdx.x, y = X_IS_ROW ? threadIdx.x : threadIdx.y;
    int row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    T sum = 0;
    for (int base = 0; base < n; base += TILE) {
        as[y][x] = row < n && base + x < n ? a[row * n + base + x] : 0;
        bs[y][x] = col < n && base + y < n ? b[(base + y) * n + col] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += T(as[y][k]) * bs[k][x];
        __syncthreads();
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}

/* 256 threads, each with EACH x EACH results, adjacent or spread 16 apart. */
template <int EACH, int DEPTH, bool SPREAD>
static __global__ void register_tiles(const float *a, const float *b, float *c, int n)
{
    constexpr int SIDE = 16 * EACH, STEP = SPREAD ? 16 : 1;
    __shared__ float as[SIDE][DEPTH], bs[DEPTH][SIDE];
    int x = threadIdx.x % 16 * (SPREAD ? 1 : EACH), y = threadIdx.x / 16 * (SPREAD ? 1 : EACH);
    float sums[EACH][EACH] = {};

    a += blockIdx.y * SIDE * n, b += blockIdx.x * SIDE,
        c += blockIdx.y * SIDE * n + blockIdx.x * SIDE;
    for (int base = 0; base < n; base += DEPTH) {
        for (int pass = 0; pass < SIDE * DEPTH / 256; pass++) {
            unsigned i = pass * 256 + threadIdx.x;
            as[i / DEPTH][i % DEPTH] = a[i / DEPTH * n + base + i % DEPTH];
            bs[i / SIDE][i % SIDE] = b[(base + i / SIDE) * n + i % SIDE];
        }
        __syncthreads();
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += as[y + i * STEP][k] * bs[k][x + j * STEP];
        __syncthreads();
    }
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++)
            c[(y + i * STEP) * n + x + j * STEP] = sums[i][j];
}

#define CELLS(task, name, across, down, ...)                                         \
    ANSWER(task, name)                                                               \
    {                                                                                \
        __VA_ARGS__<<<dim3(n / across, n / down), dim3(across, down)>>>(a, b, c, n); \
    }
#define TILES(task, name, each, depth, spread)                         \
    ANSWER(task, name)                                                 \
    {                                                                  \
        register_tiles<each, depth, spread>                            \
            <<<dim3(n / 16 / each, n / 16 / each), 256>>>(a, b, c, n); \
    }

CELLS(MATMUL, naive_16x16, 16, 16, naive<false>);
CELLS(MATMUL, naive_32x8, 32, 8, naive<false>);
CELLS(MATMUL, naive_32x32, 32, 32, naive<false>);
CELLS(MATMUL, naive_8x8, 8, 8, naive<false>);
CELLS(MATMUL, naive_256x1, 256, 1, naive<false>);
CELLS(MATMUL, naive_1x1, 1, 1, naive<false>);
CELLS(MATMUL, x_is_row_16x16, 16, 16, naive<true>);
CELLS(MATMUL, x_is_row_32x32, 32, 32, naive<true>);
CELLS(MATMUL, summing_in_place, 16, 16, summing_in_place);
CELLS(MATMUL, tile_8, 8, 8, tiled<8, 0, false, float>);
CELLS(MATMUL, tile_16, 16, 16, tiled<16, 0, false, float>);
CELLS(MATMUL, tile_32, 32, 32, tiled<32, 0, false, float>);
CELLS(MATMUL, tile_32_padded, 32, 32, tiled<32, 1, false, float>);
CELLS(MATMUL, tile_32_x_is_row, 32, 32, tiled<32, 0, true, float>);
CELLS(MATMUL, tile_16_double, 16, 16, tiled<16, 0, false, double>);
TILES(MATMUL, registers_2x2, 2, 16, true);
TILES(MATMUL, registers_4x4, 4, 16, false);
CELLS(SGEMM, naive_32x8, 32, 8, naive<false>);
CELLS(SGEMM, tile_32, 32, 32, tiled<32, 0, false, float>);
TILES(SGEMM, registers_4x4, 4, 16, false);
TILES(SGEMM, registers_4x4_spread, 4, 16, true);
TILES(SGEMM, registers_8x8, 8, 8, false);
TILES(SGEMM, registers_8x8_spread, 8, 8, true);

ANSWER(MATMUL, row_a_thread)
{
    row_each<<<n / 256, 256>>>(a, b, c, n);
}
