// about: Every device adds to one float in host memory, with an ordinary atomicAdd.
// expect: output=full safety=none speed=none
// finding: race
// says: two devices use atomics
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
        atomicAdd(total, sum); // BLAME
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
    float *total = portable_alloc(1);

    *total = 0;
    for (int i = 0; i < count; i++) {
        size_t begin = n * i / count, end = n * (i + 1) / count;

        cudaSetDevice(devices[i]);
        dot<<<32, 256>>>(a + begin, b + begin, end - begin, total);
    }
    for (int i = 0; i < count; i++) {
        cudaSetDevice(devices[i]);
        cudaDeviceSynchronize();
    }

    float sum = *total;
    portable_free(total);
    return sum;
}
