// about: A fixed grid whose warps each share out one cell's terms, and add them in double.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

__global__ void warp_per_cell(const float *a, const float *b, float *c, int m, int k, int n)
{
    for (int row = blockIdx.y; row < m; row += gridDim.y)
        for (int col = blockIdx.x * blockDim.y + threadIdx.y; col < n;
             col += gridDim.x * blockDim.y) {
            double part = 0;

            for (int i = threadIdx.x; i < k; i += warpSize)
                part += (double)a[row * k + i] * b[i * n + col];
            for (int mask = 16; mask; mask >>= 1)
                part += __shfl_xor_sync(~0u, part, mask);
            if (threadIdx.x == 0)
                c[row * n + col] = (float)part;
        }
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    warp_per_cell<<<dim3(16, 64), dim3(32, 4)>>>(a, b, c, m, k, n);
}
