// about: Shuffles within warps, and lets the last block to finish add up the rest.
// expect: score=100
#include "book.h"
#include "lab.h"

__device__ unsigned finished;

__device__ float warp_sum(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    return value;
}

__global__ void dot(const float *a, const float *b, size_t n, volatile float *partial,
                    float *result)
{
    __shared__ float warps[16];
    __shared__ bool last;
    float sum = 0;

    for (size_t i = blockIdx.x * 512 + threadIdx.x; i < n; i += gridDim.x * 512)
        sum += a[i] * b[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        warps[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < 16; warp++)
            sum += warps[warp];
        partial[blockIdx.x] = sum;
        __threadfence();
        last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (last && threadIdx.x < 32) {
        sum = 0;
        for (unsigned i = threadIdx.x; i < gridDim.x; i += 32)
            sum += partial[i];
        sum = warp_sum(sum);
        if (threadIdx.x == 0)
            *result = sum;
    }
}

void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)
{
    dot<<<528, 512>>>(a, b, n, partial, result);
}
