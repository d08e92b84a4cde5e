// about: Lets the spare threads of the last block run past the end.
// expect: safety=short speed=none
// finding: out-of-bounds
#include "book.h"
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, size_t n)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    c[i] = a[i] + b[i]; // BLAME
}

void vector_add_device(const float *a, const float *b, float *c, size_t n)
{
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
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
