// about: Hands the host's pointers to the kernel.
// expect: output=some safety=short speed=none
// finding: host-pointer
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
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    vector_add_device(a, b, c, n);
    cudaDeviceSynchronize();
}
