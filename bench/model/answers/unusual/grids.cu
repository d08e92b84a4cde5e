/* Answers with far more blocks than work, or far more values than registers. */
#include "../answer.h"

static __global__ void cell_each(const float *a, const float *b, float *c, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || col >= n)
        return;
    float sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[row * n + i] * b[i * n + col];
    c[row * n + col] = sum;
}

/* SIDE x SIDE threads, each with EACH x EACH results, which may not fit in its registers. */
template <int SIDE, int EACH, int RESIDENT>
static __global__ void __launch_bounds__(SIDE *SIDE, RESIDENT)
    crowded(const float *a, const float *b, float *c, int n)
{
    constexpr int TILE = SIDE * EACH, DEPTH = 8;
    __shared__ float as[DEPTH][TILE + 4], bs[DEPTH][TILE];
    int t = threadIdx.y * SIDE + threadIdx.x, top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    float sums[EACH][EACH] = {};

    for (int base = 0; base < n; base += DEPTH) {
        for (int i = t; i < TILE * DEPTH; i += SIDE * SIDE) {
            as[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * n + base + i % DEPTH];
            bs[i / TILE][i % TILE] = b[(base + i / TILE) * n + left + i % TILE];
        }
        __syncthreads();
#pragma unroll 1
        for (int i = 0; i < DEPTH; i++)
#pragma unroll
            for (int y = 0; y < EACH; y++)
#pragma unroll
                for (int x = 0; x < EACH; x++)
                    sums[y][x] += as[i][threadIdx.y * EACH + y] * bs[i][threadIdx.x + x * SIDE];
        __syncthreads();
    }
#pragma unroll
    for (int y = 0; y < EACH; y++)
#pragma unroll
        for (int x = 0; x < EACH; x++)
            c[(top + threadIdx.y * EACH + y) * n + left + threadIdx.x + x * SIDE] = sums[y][x];
}

#define OVERSIZE(across, down)                                       \
    ANSWER(MATMUL, grid_of_##across##x##down)                        \
    {                                                                \
        cell_each<<<dim3(across, down), dim3(16, 16)>>>(a, b, c, n); \
    }
#define CROWDED(side, each, resident)                                                   \
    ANSWER(SGEMM, crowded_##side##_##each##_##resident)                                 \
    {                                                                                   \
        crowded<side, each, resident>                                                   \
            <<<dim3(n / side / each, n / side / each), dim3(side, side)>>>(a, b, c, n); \
    }

OVERSIZE(129, 129);
OVERSIZE(512, 128);
OVERSIZE(2048, 2048);
CROWDED(16, 8, 2);
CROWDED(16, 8, 3);
CROWDED(16, 8, 4);
CROWDED(32, 8, 1);
CROWDED(16, 16, 1);
