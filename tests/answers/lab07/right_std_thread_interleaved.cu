// about: std::threads take every count-th run of elements, and add under a lock.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

#include <mutex>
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

float dot_multi_gpu(const float *a, const float *b, size_t n, const int *devices, int count)
{
    const size_t run = n < 4096 ? 64 : book_ceil_div(n, 4 * count);
    std::vector<std::thread> threads;
    std::mutex lock;
    double total = 0;

    auto work = [&](int entry) {
        float *d, sum;
        HANDLE_ERROR(cudaSetDevice(devices[entry]));
        HANDLE_ERROR(cudaMalloc(&d, (2 * run + 1) * sizeof(float)));
        HANDLE_ERROR(cudaMemset(d + 2 * run, 0, sizeof(float)));
        for (size_t at = entry * run; at < n; at += count * run) {
            size_t length = n - at < run ? n - at : run;
            HANDLE_ERROR(cudaMemcpy(d, a + at, length * sizeof(float), cudaMemcpyDefault));
            HANDLE_ERROR(cudaMemcpy(d + run, b + at, length * sizeof(float), cudaMemcpyDefault));
            dot<<<(run < 4096 ? 1 : 32), 96>>>(d, d + run, length, d + 2 * run);
        }
        HANDLE_ERROR(cudaMemcpy(&sum, d + 2 * run, sizeof sum, cudaMemcpyDefault));
        HANDLE_ERROR(cudaFree(d));
        std::lock_guard<std::mutex> held(lock);
        total += sum;
    };
    for (int entry = 0; entry < count; entry++)
        threads.emplace_back(work, entry);
    for (std::thread &thread : threads)
        thread.join();
    return total;
}
