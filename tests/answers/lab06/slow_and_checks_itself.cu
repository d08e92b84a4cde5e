// about: One block, and an assert against the CPU that the model's made-up data sets off.
// expect: output=full safety=full method=full speed=none
// says: its longest kernel or copy
#include "book.h"
#include "lab.h"

#include <assert.h>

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
    dot<<<1, 256>>>(a, b, n, total);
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

float dot_copy(const float *a, const float *b, size_t n)
{
    float *d;
    cudaMalloc(&d, 2 * n * sizeof(float));
    cudaMemcpy(d, a, n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d + n, b, n * sizeof(float), cudaMemcpyHostToDevice);
    float sum = run_dot(d, d + n, n);
    cudaFree(d);
    return sum;
}

float dot_zero_copy(const float *a, const float *b, size_t n)
{
    float sum = run_dot(a, b, n);
    double expected = 0, magnitude = 0;

    for (size_t i = 0; i < n; i++) {
        expected += (double)a[i] * b[i];
        magnitude += fabs((double)a[i] * b[i]);
    }
    assert(fabs(sum - expected) <= 1e-3 * magnitude);
    return sum;
}
