// about: What hangs over an edge is skipped, so the tiles keep whatever they held.
// expect: output=some safety=short speed=none
// finding: uninitialized
#include "book.h"
#include "lab.h"

#define TILE 16

__global__ void multiply(const float *a, const float *b, float *c, int m, int k, int n)
{
    __shared__ float as[TILE][TILE], bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int col = blockIdx.x * TILE + tx, row = blockIdx.y * TILE + ty;
    float sum = 0;

    for (int t = 0; t < k; t += TILE) {
        if (row < m && t + tx < k)
            as[ty][tx] = a[row * k + t + tx];
        if (t + ty < k && col < n)
            bs[ty][tx] = b[(t + ty) * n + col];
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum += as[ty][i] * bs[i][tx]; // BLAME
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
