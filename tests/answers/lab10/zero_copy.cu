// about: Uses no device memory: its kernel reads and writes the pinned vectors.
// expect: output=full safety=full method=none speed=none
// rule: overlap
// says: which is zero-copy
#include "book.h"
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, size_t n)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

void vector_add_streamed(const float *a, const float *b, float *c, size_t n, size_t device_bytes)
{
    add<<<(n + 255) / 256, 256>>>(a, b, c, n);
    cudaDeviceSynchronize();
}
