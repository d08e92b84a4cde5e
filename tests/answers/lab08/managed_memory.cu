// about: Uses managed memory, which is neither pinned nor read in place.
// expect: output=full method=none speed=none
// rule: portable
// rule: in-place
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

float *portable_alloc(size_t n)
{
    float *p;
    cudaMallocManaged(&p, n * sizeof(float));
    return p;
}

void portable_free(float *p)
{
    cudaFree(p);
}

float dot_portable(const float *a, const float *b, size_t n, const int *devices, int count)
{
    float *totals = portable_alloc(count), sum = 0;
    memset(totals, 0, count * sizeof(float));
    for (int i = 0; i < count; i++) {
        size_t begin = n * i / count, end = n * (i + 1) / count;
        cudaSetDevice(devices[i]);
        dot<<<16, 256>>>(a + begin, b + begin, end - begin, totals + i);
    }
    for (int i = 0; i < count; i++) {
        cudaSetDevice(devices[i]);
        cudaDeviceSynchronize();
        sum += totals[i];
    }
    portable_free(totals);
    return sum;
}
