// about: vector_add launches for itself, with a grid of fixed size.
// expect: output=some speed=none
// says: never written
#include "book.h"
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

void vector_add_device(const float *a, const float *b, float *c, size_t n)
{
    add<<<book_ceil_div(n, 256), 256>>>(a, b, c, n);
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    size_t done = n < 1024 * 1024 ? n : 1024 * 1024;
    float *d;
    cudaMalloc(&d, 3 * n * sizeof(float));
    cudaMemcpy(d, a, n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d + n, b, n * sizeof(float), cudaMemcpyHostToDevice);
    add<<<book_ceil_div(done, 1024), 1024>>>(d, d + n, d + 2 * n, n);
    cudaMemcpy(c, d + 2 * n, done * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d);
}
