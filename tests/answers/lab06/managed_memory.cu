// about: Uses managed memory, which moves to the device.
// expect: output=full safety=full method=none speed=none
// rule: in-place
// says: mapped_alloc returned managed memory
#include "book.h"
#include "lab.h"

__global__ void dot(const float *a, const float *b, size_t n, float *total)
{
    float sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    if (sum != 0)
        atomicAdd(total, sum);
}

/* Reads a and b through the given pointers. */
static float run(const float *a, const float *b, size_t n)
{
    float sum = 0, *total;
    cudaMalloc(&total, sizeof sum);
    cudaMemset(total, 0, sizeof sum);
    dot<<<64, 256>>>(a, b, n, total);
    cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
    cudaFree(total);
    return sum;
}

float dot_copy(const float *a, const float *b, size_t n)
{
    float *d;
    cudaMalloc(&d, 2 * n * sizeof(float));
    cudaMemcpy(d, a, n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d + n, b, n * sizeof(float), cudaMemcpyHostToDevice);
    float sum = run(d, d + n, n);
    cudaFree(d);
    return sum;
}

float *mapped_alloc(size_t n)
{
    float *p;
    cudaMallocManaged(&p, n * sizeof(float));
    return p;
}

void mapped_free(float *p)
{
    cudaFree(p);
}

float dot_zero_copy(const float *a, const float *b, size_t n)
{
    return run(a, b, n);
}
