// about: Both tiles are filled, but the inner loop still takes B from global memory.
// expect: output=full safety=full method=none speed=none
// rule: tiling
#include "book.h"
#include "lab.h"

#define TILE 16

__global__ void multiply(const float *a, const float *b, float *c, int m, int k, int n)
{
    __shared__ volatile float as[TILE][TILE], bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int col = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
    float sum = 0;

    for (int t = 0; t < k; t += TILE) {
        as[ty][tx] = row < m && t + tx < k ? a[row * k + t + tx] : 0;
        bs[ty][tx] = t + ty < k && col < n ? b[(t + ty) * n + col] : 0;
        __syncthreads();
        for (int i = 0; i < TILE && t + i < k && col < n; i++)
            sum += as[ty][i] * b[(t + i) * n + col];
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    multiply<<<dim3((n + TILE - 1) / TILE, (m + TILE - 1) / TILE), dim3(TILE, TILE)>>>(a, b, c, m,
                                                                                       k, n);
}
