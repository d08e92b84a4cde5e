// about: Each block takes 4096 elements, and the last launch adds only 1024 partial sums.
// expect: output=some speed=none
#include "book.h"
#include "lab.h"

__device__ void add_warps_to(float *total, float value)
{
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, value);
}

__global__ void multiply(const float *a, const float *b, size_t n, float *partial)
{
    float sum = 0;
    for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256)
        sum += a[i] * b[i];
    add_warps_to(partial + blockIdx.x, sum);
}

__global__ void finish(const float *partial, float *result)
{
    add_warps_to(result, partial[threadIdx.x]);
}

void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)
{
    cudaMemset(partial, 0, 4096 * sizeof(float));
    cudaMemset(result, 0, sizeof(float));
    multiply<<<min((int)book_ceil_div(n, 4096), 4096), 256>>>(a, b, n, partial);
    finish<<<1, 1024>>>(partial, result);
}
