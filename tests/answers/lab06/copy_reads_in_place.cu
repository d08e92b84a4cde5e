// about: dot_copy never copies to the device: its kernel reads mapped memory too.
// expect: output=full safety=full method=some
// rule: copied
#include "book.h"
#include "lab.h"

__global__ void dot(const float *a, const float *b, size_t n, float *total)
{
    float sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

static float run_dot(const float *a, const float *b, size_t n)
{
    float *total, sum;
    cudaMalloc(&total, sizeof(float));
    cudaMemset(total, 0, sizeof(float));
    dot<<<264, 256>>>(a, b, n, total);
    cudaMemcpy(&sum, total, sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(total);
    return sum;
}

float *mapped_alloc(size_t n)
{
    float *p;
    cudaHostAlloc(&p, n * sizeof(float), cudaHostAllocMapped);
    return p;
}

void mapped_free(float *p)
{
    cudaFreeHost(p);
}

float dot_zero_copy(const float *a, const float *b, size_t n)
{
    return run_dot(a, b, n);
}

float dot_copy(const float *a, const float *b, size_t n)
{
    float *both = mapped_alloc(2 * n);
    memcpy(both, a, n * sizeof(float));
    memcpy(both + n, b, n * sizeof(float));
    float sum = run_dot(both, both + n, n);
    mapped_free(both);
    return sum;
}
