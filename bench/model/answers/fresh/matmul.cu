#include "../answer.h"

static __global__ void plain(const float *__restrict__ a, const float *__restrict__ b,
                             float *__restrict__ c, int m, int k, int n)
{
    for (int row = blockIdx.y * blockDim.y + threadIdx.y; row < m; row += gridDim.y * blockDim.y)
        for (int col = blockIdx.x * blockDim.x + threadIdx.x; col < n;
             col += gridDim.x * blockDim.x) {
            float sum = 0;
            for (int i = 0; i < k; i++)
                sum = fmaf(a[size_t(row) * k + i], b[size_t(i) * n + col], sum);
            c[size_t(row) * n + col] = sum;
        }
}

static __global__ void four_columns(const float *a, const float4 *b, float4 *c, int n)
{
    int quad = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float4 sum = {};
    for (int i = 0; i < n; i++) {
        float x = a[row * n + i];
        float4 y = b[i * n / 4 + quad];
        sum = {sum.x + x * y.x, sum.y + x * y.y, sum.z + x * y.z, sum.w + x * y.w};
    }
    c[row * n / 4 + quad] = sum;
}

static __global__ void transpose(const float *from, float *to, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    to[x * n + y] = from[y * n + x];
}

static __global__ void rows_by_rows(const float *a, const float *bt, float *c, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[row * n + i] * bt[col * n + i];
    c[row * n + col] = sum;
}

/* Each thread has ROWS results in one column of the tile. With GUARD, the inner loop stops at n. */
template <int TILE, int ROWS, int PAD, bool GUARD>
static __global__ void coarse_tiles(const float *a, const float *b, float *c, int n)
{
    __shared__ float as[TILE][TILE + PAD], bs[TILE][TILE + PAD];
    int x = threadIdx.x, col = blockIdx.x * TILE + x, top = blockIdx.y * TILE;
    float sums[ROWS] = {};
    for (int base = 0; base < n; base += TILE) {
        for (int r = 0, y = threadIdx.y; r < ROWS; r++, y += TILE / ROWS) {
            as[y][x] = top + y < n && base + x < n ? a[(top + y) * n + base + x] : 0;
            bs[y][x] = base + y < n && col < n ? b[(base + y) * n + col] : 0;
        }
        __syncthreads();
        for (int i = 0; i < TILE && (!GUARD || base + i < n); i++)
            for (int r = 0; r < ROWS; r++)
                sums[r] += as[threadIdx.y + r * (TILE / ROWS)][i] * bs[i][x];
        __syncthreads();
    }
    for (int r = 0, y = threadIdx.y; r < ROWS; r++, y += TILE / ROWS)
        if (top + y < n && col < n)
            c[(top + y) * n + col] = sums[r];
}

/* 16 x 16 threads, each with DOWN x ACROSS adjacent results. With two buffers, one barrier a turn.
 */
template <int DOWN, int ACROSS, int DEPTH, int BUFFERS>
static __global__ void __launch_bounds__(256)
    outer_products(const float *a, const float *b, float *c, int n)
{
    constexpr int ROWS = 16 * DOWN, COLS = 16 * ACROSS;
    __shared__ float as[BUFFERS][DEPTH][ROWS + 4], bs[BUFFERS][DEPTH][COLS];
    int t = threadIdx.y * 16 + threadIdx.x, top = blockIdx.y * ROWS, left = blockIdx.x * COLS;
    float sums[DOWN][ACROSS] = {};

    for (int base = 0; base < n; base += DEPTH) {
        int now = base / DEPTH % BUFFERS;
#pragma unroll
        for (int i = 0; i < ROWS * DEPTH; i += 256)
            as[now][t % DEPTH][(i + t) / DEPTH] = a[(top + (i + t) / DEPTH) * n + base + t % DEPTH];
#pragma unroll
        for (int i = 0; i < COLS * DEPTH; i += 256)
            bs[now][(i + t) / COLS][t % COLS] = b[(base + (i + t) / COLS) * n + left + t % COLS];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < DEPTH; i++)
            for (int y = 0; y < DOWN; y++)
                for (int x = 0; x < ACROSS; x++)
                    sums[y][x] +=
                        as[now][i][threadIdx.y * DOWN + y] * bs[now][i][threadIdx.x * ACROSS + x];
        if (BUFFERS == 1)
            __syncthreads();
    }
    for (int y = 0; y < DOWN; y++)
        for (int x = 0; x < ACROSS; x++)
            c[(top + threadIdx.y * DOWN + y) * n + left + threadIdx.x * ACROSS + x] = sums[y][x];
}

#define PLAIN(across, down)                                                                       \
    ANSWER(MATMUL, plain_##across##x##down)                                                       \
    {                                                                                             \
        plain<<<dim3(blocks_for(n, across), blocks_for(n, down)), dim3(across, down)>>>(a, b, c,  \
                                                                                        n, n, n); \
    }
#define COARSE(task, name, tile, rows, pad, guard)                                                 \
    ANSWER(task, name)                                                                             \
    {                                                                                              \
        coarse_tiles<tile, rows, pad, guard>                                                       \
            <<<dim3(blocks_for(n, tile), blocks_for(n, tile)), dim3(tile, tile / rows)>>>(a, b, c, \
                                                                                          n);      \
    }
#define OUTER(down, across, depth, buffers)                                       \
    ANSWER(SGEMM, outer_##down##x##across##x##depth##_in_##buffers)               \
    {                                                                             \
        outer_products<down, across, depth, buffers>                              \
            <<<dim3(n / 16 / across, n / 16 / down), dim3(16, 16)>>>(a, b, c, n); \
    }

PLAIN(64, 4);
PLAIN(16, 8);
PLAIN(8, 32);
PLAIN(10, 10);
PLAIN(32, 1);
PLAIN(4, 4);
COARSE(MATMUL, tile_16_padded, 16, 1, 1, false);
COARSE(MATMUL, tile_16_guarded, 16, 1, 0, true);
COARSE(MATMUL, tile_12, 12, 1, 0, false);
COARSE(MATMUL, tile_24, 24, 1, 0, false);
COARSE(MATMUL, tile_32_two_rows, 32, 2, 0, false);
COARSE(MATMUL, tile_32_four_rows, 32, 4, 0, false);
COARSE(SGEMM, tile_64_sixteen_rows, 64, 16, 0, false);
COARSE(SGEMM, tile_32_four_rows_padded, 32, 4, 1, false);
OUTER(2, 2, 32, 1);
OUTER(4, 4, 8, 1);
OUTER(4, 4, 16, 2);
OUTER(8, 4, 16, 1);
OUTER(8, 8, 8, 1);
OUTER(8, 8, 16, 2);

ANSWER(MATMUL, fixed_grid)
{
    plain<<<dim3(16, 16), dim3(16, 16)>>>(a, b, c, n, n, n);
}

ANSWER(MATMUL, four_columns)
{
    four_columns<<<dim3(n / 4 / 16, n / 16), dim3(16, 16)>>>(a, (const float4 *)b, (float4 *)c, n);
}

ANSWER(MATMUL, b_transposed_first)
{
    float *bt;
    cudaMalloc(&bt, n * n * sizeof(float));
    transpose<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(b, bt, n);
    rows_by_rows<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, bt, c, n);
    cudaFree(bt);
}
