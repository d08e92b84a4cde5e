#include "../answer.h"
#include "../reduce.h"

template <class T> static __global__ void flat(const float *a, const float *b, float *c, size_t n)
{
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < n * n;
         i += size_t(gridDim.x) * blockDim.x) {
        T sum = 0;
        for (size_t k = 0; k < n; k++)
            sum += T(a[i / n * n + k]) * b[k * n + i % n];
        c[i] = sum;
    }
}

static __global__ void column_each(const float *a, const float *b, float *c, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    for (int row = 0; row < n; row++) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[row * n + k] * b[k * n + col];
        c[row * n + col] = sum;
    }
}

static __global__ void warp_a_cell(const float *a, const float *b, float *c, int n)
{
    int col = blockIdx.x * blockDim.y + threadIdx.y, row = blockIdx.y;
    float sum = 0;
    for (int k = threadIdx.x; k < n; k += 32)
        sum += a[row * n + k] * b[k * n + col];
    sum = warp_sum(sum);
    if (threadIdx.x == 0)
        c[row * n + col] = sum;
}

static __global__ void four_rows(const float *a, const float *b, float *c, int n)
{
    int col = blockIdx.x * 32 + threadIdx.x, row = (blockIdx.y * blockDim.y + threadIdx.y) * 4;
    float sums[4] = {};
    for (int k = 0; k < n; k++)
        for (int i = 0; i < 4; i++)
            sums[i] += a[(row + i) * n + k] * b[k * n + col];
    for (int i = 0; i < 4; i++)
        c[(row + i) * n + col] = sums[i];
}

/* The tile's side is only known at run time. */
static __global__ void any_tile(const float *a, const float *b, float *c, int n)
{
    extern __shared__ float tiles[];
    int side = blockDim.x, x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * side + y, col = blockIdx.x * side + x;
    float *as = tiles, *bs = tiles + side * side, sum = 0;
    for (int t = 0; t < (n + side - 1) / side; t++) {
        if (row < n && t * side + x < n)
            as[y * side + x] = a[row * n + t * side + x];
        else
            as[y * side + x] = 0;
        if (col < n && t * side + y < n)
            bs[y * side + x] = b[(t * side + y) * n + col];
        else
            bs[y * side + x] = 0;
        __syncthreads();
        for (int k = 0; k < side; k++)
            sum += as[y * side + k] * bs[k * side + x];
        __syncthreads();
    }
    if (row < n && col < n)
        c[row * n + col] = sum;
}

template <int TILE>
static __global__ void b_transposed(const float *a, const float *b, float *c, int n)
{
    __shared__ float as[TILE][TILE], bs[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, col = blockIdx.x * TILE + x;
    float sum = 0;
    for (int t = 0; t < n / TILE; t++) {
        as[y][x] = a[row * n + t * TILE + x];
        bs[x][y] = b[(t * TILE + y) * n + col];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += as[y][k] * bs[x][k];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

/* 64 x 64 results a block, and a strip of 8 for each of its 512 threads. */
static __global__ void strips(const float *a, const float *b, float *c, int n)
{
    __shared__ float as[64][8], bs[8][64];
    int t = threadIdx.x, row = blockIdx.y * 64, col = blockIdx.x * 64 + t % 64;
    float sums[8] = {};
    for (int base = 0; base < n; base += 8) {
        as[t / 8][t % 8] = a[(row + t / 8) * n + base + t % 8];
        bs[t / 64][t % 64] = b[(base + t / 64) * n + col];
        __syncthreads();
        for (int k = 0; k < 8; k++)
            for (int i = 0; i < 8; i++)
                sums[i] += as[t / 64 * 8 + i][k] * bs[k][t % 64];
        __syncthreads();
    }
    for (int i = 0; i < 8; i++)
        c[(row + t / 64 * 8 + i) * n + col] = sums[i];
}

/* 128 x 128 results a block, with 16-byte loads and A's tile transposed. With AHEAD, the next
 * tiles are on their way to registers while these are multiplied. */
template <bool AHEAD>
static __global__ void __launch_bounds__(256, 2)
    wide_tiles(const float *a, const float *b, float *c, int n)
{
    __shared__ __align__(16) float as[8][128], bs[8][128];
    int t = threadIdx.x, x = t % 16 * 4, y = t / 16 * 4;
    float sums[8][8] = {};

    a += (blockIdx.y * 128 + t / 2) * n + t % 2 * 4;
    b += t / 32 * n + blockIdx.x * 128 + t % 32 * 4;
    float4 from_a = *(const float4 *)a, from_b = *(const float4 *)b;
    for (int base = 0; base < n; base += 8) {
        if (!AHEAD)
            from_a = *(const float4 *)(a + base), from_b = *(const float4 *)(b + base * n);
        as[t % 2 * 4][t / 2] = from_a.x, as[t % 2 * 4 + 1][t / 2] = from_a.y;
        as[t % 2 * 4 + 2][t / 2] = from_a.z, as[t % 2 * 4 + 3][t / 2] = from_a.w;
        *(float4 *)&bs[t / 32][t % 32 * 4] = from_b;
        __syncthreads();
        if (AHEAD && base + 8 < n)
            from_a = *(const float4 *)(a + base + 8),
            from_b = *(const float4 *)(b + (base + 8) * n);
#pragma unroll
        for (int k = 0; k < 8; k++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 8; j++)
                    sums[i][j] += as[k][y + i / 4 * 64 + i % 4] * bs[k][x + j / 4 * 64 + j % 4];
        __syncthreads();
    }
    c += (blockIdx.y * 128 + y) * n + blockIdx.x * 128 + x;
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j += 4)
            *(float4 *)&c[(i / 4 * 64 + i % 4) * n + j * 16] =
                make_float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
}

static dim3 square(size_t n, int side)
{
    return dim3(blocks_for(n, side), blocks_for(n, side));
}

#define ANY_TILE(side)                                                                            \
    ANSWER(MATMUL, run_time_tile_##side)                                                          \
    {                                                                                             \
        any_tile<<<square(n, side), dim3(side, side), 2 * side * side * sizeof(float)>>>(a, b, c, \
                                                                                         n);      \
    }

ANY_TILE(4);
ANY_TILE(16);
ANY_TILE(20);

ANSWER(MATMUL, flat_index)
{
    flat<float><<<n * n / 128, 128>>>(a, b, c, n);
}

ANSWER(MATMUL, flat_index_double)
{
    flat<double><<<n * n / 1024, 1024>>>(a, b, c, n);
}

ANSWER(MATMUL, flat_index_128_blocks)
{
    flat<float><<<128, 256>>>(a, b, c, n);
}

ANSWER(MATMUL, column_a_thread)
{
    column_each<<<n / 64, 64>>>(a, b, c, n);
}

ANSWER(MATMUL, warp_a_cell)
{
    warp_a_cell<<<dim3(n / 8, n), dim3(32, 8)>>>(a, b, c, n);
}

ANSWER(MATMUL, four_rows)
{
    four_rows<<<square(n, 32), dim3(32, 8)>>>(a, b, c, n);
}

ANSWER(MATMUL, b_transposed_16)
{
    b_transposed<16><<<square(n, 16), dim3(16, 16)>>>(a, b, c, n);
}

ANSWER(MATMUL, b_transposed_32)
{
    b_transposed<32><<<square(n, 32), dim3(32, 32)>>>(a, b, c, n);
}

ANSWER(MATMUL, strips)
{
    strips<<<square(n, 64), 512>>>(a, b, c, n);
}

ANSWER(SGEMM, flat_index)
{
    flat<float><<<n * n / 256, 256>>>(a, b, c, n);
}

ANSWER(SGEMM, four_rows)
{
    four_rows<<<square(n, 32), dim3(32, 8)>>>(a, b, c, n);
}

ANSWER(SGEMM, strips)
{
    strips<<<square(n, 64), 512>>>(a, b, c, n);
}

ANSWER(SGEMM, wide_tiles)
{
    wide_tiles<false><<<square(n, 128), 256>>>(a, b, c, n);
}

ANSWER(SGEMM, wide_tiles_loading_ahead)
{
    wide_tiles<true><<<square(n, 128), 256>>>(a, b, c, n);
}
