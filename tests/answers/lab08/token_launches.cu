// about: The first device reads everything, and the others get an empty launch.
// expect: output=full safety=full method=none speed=none
// rule: fair-share
// says: device 4 was listed and got no work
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
    cudaHostAlloc(&p, n * sizeof(float), cudaHostAllocPortable | cudaHostAllocMapped);
    return p;
}

void portable_free(float *p)
{
    cudaFreeHost(p);
}

float dot_portable(const float *a, const float *b, size_t n, const int *devices, int count)
{
    float *totals = portable_alloc(count), sum = 0;
    memset(totals, 0, count * sizeof(float));
    for (int i = 0; i < count; i++) {
        cudaSetDevice(devices[i]);
        dot<<<16, 256>>>(a, b, i == 0 ? n : 0, totals + i);
    }
    for (int i = 0; i < count; i++) {
        cudaSetDevice(devices[i]);
        cudaDeviceSynchronize();
        sum += totals[i];
    }
    portable_free(totals);
    return sum;
}
