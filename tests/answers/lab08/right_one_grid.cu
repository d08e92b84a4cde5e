// about: The devices act as one grid, each on a stream, and the CPU adds their sums.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

enum { BLOCKS = 32, THREADS = 128, EACH = BLOCKS * THREADS };

__global__ void slice(const float *a, const float *b, size_t n, int entry, int count, double *sums)
{
    int me = entry * EACH + blockIdx.x * THREADS + threadIdx.x;
    double sum = 0;
    for (size_t i = me; i < n; i += count * EACH)
        sum += a[i] * b[i];
    sums[me] = sum;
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
    cudaStream_t streams[8];
    double *sums, total = 0;

    HANDLE_ERROR(cudaMallocHost(&sums, count * EACH * sizeof(double)));
    for (int i = 0; i < count; i++) {
        HANDLE_ERROR(cudaSetDevice(devices[i]));
        HANDLE_ERROR(cudaStreamCreate(&streams[i]));
        slice<<<BLOCKS, THREADS, 0, streams[i]>>>(a, b, n, i, count, sums);
    }
    for (int i = 0; i < count; i++) {
        HANDLE_ERROR(cudaStreamSynchronize(streams[i]));
        HANDLE_ERROR(cudaStreamDestroy(streams[i]));
    }
    for (int i = 0; i < count * EACH; i++)
        total += sums[i];
    HANDLE_ERROR(cudaFreeHost(sums));
    return total;
}
