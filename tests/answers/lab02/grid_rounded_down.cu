// about: Takes ceil of an integer division, which has already rounded down.
// expect: output=some speed=none
// says: never written
#include "book.h"
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, size_t n)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

void vector_add_device(const float *a, const float *b, float *c, size_t n)
{
    int blocks = n < 32 ? 1 : ceil(n / 32);
    add<<<blocks, 32>>>(a, b, c, n);
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    float *d;
    cudaMalloc(&d, 3 * n * sizeof(float));
    cudaMemcpy(d, a, n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d + n, b, n * sizeof(float), cudaMemcpyHostToDevice);
    vector_add_device(d, d + n, d + 2 * n, n);
    cudaMemcpy(c, d + 2 * n, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d);
}
