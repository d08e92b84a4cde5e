// about: Threads outside C leave at once, and their cells of the tiles are never loaded.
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

    if (row >= m || col >= n)
        return;
    for (int t = 0; t < k; t += TILE) {
        as[ty][tx] = t + tx < k ? a[row * k + t + tx] : 0;
        bs[ty][tx] = t + ty < k ? b[(t + ty) * n + col] : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum += as[ty][i] * bs[i][tx]; // BLAME
        __syncthreads();
    }
    c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    multiply<<<dim3((n + TILE - 1) / TILE, (m + TILE - 1) / TILE), dim3(TILE, TILE)>>>(a, b, c, m,
                                                                                       k, n);
}
