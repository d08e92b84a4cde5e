// about: Sends every product to one address with an atomic.
// expect: output=full safety=full method=none speed=none
// rule: cooperation
#include "book.h"
#include "lab.h"

__global__ void dot(const float *a, const float *b, size_t n, float *result)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        atomicAdd(result, a[i] * b[i]);
}

void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)
{
    cudaMemset(result, 0, sizeof(float));
    dot<<<(n + 255) / 256, 256>>>(a, b, n, result);
}
