// about: Uses std::min without <algorithm>, as plain nvcc allows.
// expect: score=100
#include "book.h"
#include "lab.h"

__global__ void dot(const float *a, const float *b, size_t n, float *result)
{
    float sum = 0;
    for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += a[i] * b[i];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(result, sum);
}

void dot_device(const float *a, const float *b, size_t n, float *, float *result)
{
    cudaMemsetAsync(result, 0, sizeof(float));
    dot<<<std::min<size_t>(1024, n / 256 + 1), 256>>>(a, b, n, result);
}
