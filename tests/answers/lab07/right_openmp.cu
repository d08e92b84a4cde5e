// about: An OpenMP loop over the devices, with as many threads as OpenMP likes.
// expect: score=100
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

static float copy_and_run(const float *a, const float *b, size_t n)
{
    float *d;
    cudaMalloc(&d, 2 * n * sizeof(float));
    cudaMemcpy(d, a, n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d + n, b, n * sizeof(float), cudaMemcpyHostToDevice);
    float sum = run_dot(d, d + n, n);
    cudaFree(d);
    return sum;
}

float dot_multi_gpu(const float *a, const float *b, size_t n, const int *devices, int count)
{
    float total = 0;

#pragma omp parallel for reduction(+ : total)
    for (int i = 0; i < count; i++) {
        size_t begin = n * i / count, end = n * (i + 1) / count;

        if (begin < end) {
            cudaSetDevice(devices[i]);
            total += copy_and_run(a + begin, b + begin, end - begin);
        }
    }
    return total;
}
