// about: Keeps a copy of B in scratch memory, sized by the first call.
// expect: output=some speed=none
#include "book.h"
#include "lab.h"

__global__ void naive(const float *a, const float *b, float *c, int m, int k, int n)
{
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row >= m || col >= n)
        return;

    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    static float *scratch;
    size_t bytes = (size_t)k * n * sizeof(float);

    if (!scratch)
        cudaMalloc(&scratch, bytes);
    cudaMemcpyAsync(scratch, b, bytes, cudaMemcpyDeviceToDevice);
    naive<<<dim3(book_ceil_div(n, 16), book_ceil_div(m, 16)), dim3(16, 16)>>>(a, scratch, c, m, k,
                                                                              n);
}
