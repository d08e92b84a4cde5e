// about: Registers its memory, and gives each device a std::thread and a total of its own.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

#include <thread>
#include <vector>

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
    float *p = new float[n];
    HANDLE_ERROR(
        cudaHostRegister(p, n * sizeof(float), cudaHostRegisterPortable | cudaHostRegisterMapped));
    return p;
}

void portable_free(float *p)
{
    HANDLE_ERROR(cudaHostUnregister(p));
    delete[] p;
}

static void work(int device, const float *a, const float *b, size_t at, size_t n, float *sum)
{
    float *x, *y, *total;
    HANDLE_ERROR(cudaSetDevice(device));
    HANDLE_ERROR(cudaSetDeviceFlags(cudaDeviceMapHost));
    HANDLE_ERROR(cudaHostGetDevicePointer(&x, (void *)(a + at), 0));
    HANDLE_ERROR(cudaHostGetDevicePointer(&y, (void *)(b + at), 0));
    HANDLE_ERROR(cudaMalloc(&total, sizeof(float)));
    HANDLE_ERROR(cudaMemset(total, 0, sizeof(float)));
    dot<<<32, 512>>>(x, y, n, total);
    HANDLE_ERROR(cudaMemcpy(sum, total, sizeof(float), cudaMemcpyDeviceToHost));
    HANDLE_ERROR(cudaFree(total));
}

float dot_portable(const float *a, const float *b, size_t n, const int *devices, int count)
{
    std::vector<std::thread> threads;
    float sums[8], total = 0;

    for (size_t i = 0, at = 0; at < n; i++) {
        size_t length = n / count + (i < n % count);
        threads.emplace_back(work, devices[i], a, b, at, length, &sums[i]);
        at += length;
    }
    for (size_t i = 0; i < threads.size(); i++) {
        threads[i].join();
        total += sums[i];
    }
    return total;
}
