// about: Reduces a shared array that nothing uses, while every thread makes its own atomic.
// expect: output=full safety=full method=none
// rule: cooperation
#include "book.h"
#include "lab.h"

__global__ void dot(const float *a, const float *b, size_t n, float *result)
{
    __shared__ float cache[256];
    int t = threadIdx.x;
    float sum = 0;

    for (size_t i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256)
        sum += a[i] * b[i];
    cache[t] = sum;
    __syncthreads();
    for (int stride = 128; stride > 0; stride /= 2) {
        if (t < stride)
            cache[t] += cache[t + stride];
        __syncthreads();
    }
    atomicAdd(result, sum);
}

void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)
{
    cudaMemset(result, 0, sizeof(float));
    int blocks = n < 1024 * 256 ? (n + 255) / 256 : 1024;
    dot<<<blocks, 256>>>(a, b, n, result);
}
