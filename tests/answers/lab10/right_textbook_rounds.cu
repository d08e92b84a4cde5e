// about: Queues two chunks breadth first, as the textbook does, and waits each round.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

#include <initializer_list>

__global__ void add(const float *a, const float *b, float *c, size_t n)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

void vector_add_streamed(const float *a, const float *b, float *c, size_t n, size_t device_bytes)
{
    const size_t chunk = device_bytes / 24;
    cudaStream_t s[2];
    float *x[2], *y[2], *z[2];

    for (int k = 0; k < 2; k++) {
        HANDLE_ERROR(cudaStreamCreate(&s[k]));
        for (float **buffer : {&x[k], &y[k], &z[k]})
            HANDLE_ERROR(cudaMalloc(buffer, 4 * chunk));
    }
    for (size_t at = 0; at < n; at += 2 * chunk) {
        size_t left = n - at < 2 * chunk ? n - at : 2 * chunk;
        size_t start[2] = {at, at + left / 2}, length[2] = {left / 2, left - left / 2};

        for (int k = 0; k < 2; k++)
            cudaMemcpyAsync(x[k], a + start[k], 4 * length[k], cudaMemcpyHostToDevice, s[k]);
        for (int k = 0; k < 2; k++)
            cudaMemcpyAsync(y[k], b + start[k], 4 * length[k], cudaMemcpyHostToDevice, s[k]);
        for (int k = 0; k < 2; k++)
            add<<<length[k] / 128 + 1, 128, 0, s[k]>>>(x[k], y[k], z[k], length[k]);
        for (int k = 0; k < 2; k++)
            cudaMemcpyAsync(c + start[k], z[k], 4 * length[k], cudaMemcpyDeviceToHost, s[k]);
        HANDLE_ERROR(cudaDeviceSynchronize());
    }
    for (int k = 0; k < 2; k++) {
        HANDLE_ERROR(cudaStreamDestroy(s[k]));
        for (float *buffer : {x[k], y[k], z[k]})
            HANDLE_ERROR(cudaFree(buffer));
    }
}
