/* Kernels and steps that the answers with host memory are put together from. */
#pragma once

#include "answer.h"
#include "reduce.h"

#include <algorithm>
#include <vector>

static __global__ void add_dot(const float *a, const float *b, size_t n, float *result)
{
    float sum = tree_sum(strided_products(a, b, n));
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void add_vectors(const float *a, const float *b, float *c, size_t n)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] = a[i] + b[i];
}

using DotKernel = void (*)(const float *, const float *, size_t, float *);

/* Of vectors that the device can read. */
inline float dot_in_place(const float *a, const float *b, size_t n, int blocks, int threads,
                          DotKernel kernel = add_dot)
{
    float *sum, result = 0;
    cudaMalloc(&sum, sizeof(float));
    cudaMemset(sum, 0, sizeof(float));
    kernel<<<blocks, threads>>>(a, b, n, sum);
    cudaMemcpy(&result, sum, sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(sum);
    return result;
}

/* Uploads `chunk` elements at a time. */
inline float dot_copied(const float *a, const float *b, size_t n, size_t chunk, int blocks)
{
    float *x, *y;
    cudaMalloc(&x, n * sizeof(float));
    cudaMalloc(&y, n * sizeof(float));
    for (size_t at = 0; at < n; at += chunk) {
        size_t bytes = std::min(chunk, n - at) * sizeof(float);
        cudaMemcpy(x + at, a + at, bytes, cudaMemcpyHostToDevice);
        cudaMemcpy(y + at, b + at, bytes, cudaMemcpyHostToDevice);
    }
    float result = dot_in_place(x, y, n, blocks, 256);
    cudaFree(x);
    cudaFree(y);
    return result;
}

/* Chunks go round the streams. With `wait`, the host waits for each before queueing the next. */
inline void add_in_streams(const float *a, const float *b, float *c, size_t n, size_t chunk,
                           int count, bool wait = false)
{
    std::vector<cudaStream_t> streams(count);
    size_t bytes = chunk * sizeof(float);
    float *space;

    cudaMalloc(&space, 3 * count * bytes);
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    for (size_t at = 0; at < n; at += chunk) {
        size_t slot = at / chunk % count;
        float *x = space + 3 * slot * chunk, *y = x + chunk, *z = y + chunk;
        cudaMemcpyAsync(x, a + at, bytes, cudaMemcpyHostToDevice, streams[slot]);
        cudaMemcpyAsync(y, b + at, bytes, cudaMemcpyHostToDevice, streams[slot]);
        add_vectors<<<blocks_for(chunk, 256), 256, 0, streams[slot]>>>(x, y, z, chunk);
        cudaMemcpyAsync(c + at, z, bytes, cudaMemcpyDeviceToHost, streams[slot]);
        if (wait)
            cudaStreamSynchronize(streams[slot]);
    }
    cudaDeviceSynchronize();
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
    cudaFree(space);
}
