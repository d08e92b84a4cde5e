#include "../answer.h"
#include "../reduce.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

/* Two elements a turn, a tree unrolled at compile time, and shuffles for its last warp. */
template <int THREADS>
static __global__ void unrolled_tree(const float *a, const float *b, unsigned n, float *partial)
{
    __shared__ float sums[THREADS];
    unsigned t = threadIdx.x;
    float sum = 0;
    for (unsigned i = blockIdx.x * THREADS * 2 + t; i < n; i += gridDim.x * THREADS * 2) {
        sum += a[i] * b[i];
        if (i + THREADS < n)
            sum += a[i + THREADS] * b[i + THREADS];
    }
    sums[t] = sum;
    __syncthreads();
#pragma unroll
    for (int half = THREADS / 2; half >= 32; half /= 2) {
        if (t < half)
            sums[t] = sum = sum + sums[t + half];
        __syncthreads();
    }
    if (t < 32 && (sum = warp_sum(sum), t == 0))
        partial[blockIdx.x] = sum;
}

static __global__ void one_warp_finishes(const float *partial, int count, float *result)
{
    float sum = 0;
    for (int i = threadIdx.x; i < count; i += 32)
        sum += partial[i];
    sum = warp_sum(sum);
    if (threadIdx.x == 0)
        *result = sum;
}

static __global__ void compensated(const float *a, const float *b, size_t n, float *result)
{
    float sum = 0, lost = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float term = a[i] * b[i] - lost, next = sum + term;
        lost = next - sum - term;
        sum = next;
    }
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    sum = cg::reduce(warp, sum, cg::plus<float>());
    if (warp.thread_rank() == 0)
        atomicAdd(result, sum);
}

static __global__ void warp_slices(const float *a, const float *b, size_t n, float *result)
{
    size_t warps = gridDim.x * blockDim.x / 32, slice = (n + warps - 1) / warps;
    size_t start = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * slice;
    float sum = 0;
    for (size_t i = start + threadIdx.x % 32; i < min(n, start + slice); i += 32)
        sum += a[i] * b[i];
    sum = shuffle_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void into_slots(const float *a, const float *b, float *partial, int slots)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = shuffle_sum(a[i] * b[i]);
    if (threadIdx.x == 0)
        atomicAdd(&partial[blockIdx.x % slots], sum);
}

static __global__ void every_thread_into_slots(const float *a, const float *b, float *partial)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&partial[i % 4096], a[i] * b[i]);
}

static __device__ int lock;

static __global__ void under_a_lock(const float *a, const float *b, size_t n,
                                    volatile float *result)
{
    float sum = tree_sum(strided_products(a, b, n));
    if (threadIdx.x != 0)
        return;
    while (atomicCAS(&lock, 0, 1))
        ;
    *result = *result + sum;
    __threadfence();
    atomicExch(&lock, 0);
}

static __device__ unsigned finished;

static __global__ void last_block_finishes(const float *a, const float *b, size_t n,
                                           volatile float *partial, float *result)
{
    __shared__ bool last;
    float sum = tree_sum(strided_products(a, b, n));
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        last = atomicInc(&finished, gridDim.x - 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (!last)
        return;
    sum = 0;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x)
        sum += partial[i];
    sum = tree_sum(sum);
    if (threadIdx.x == 0)
        *result = sum;
}

#define UNROLLED(blocks, threads)                                      \
    ANSWER(DOT, unrolled_tree_##blocks##x##threads)                    \
    {                                                                  \
        unrolled_tree<threads><<<blocks, threads>>>(a, b, n, partial); \
        one_warp_finishes<<<1, 32>>>(partial, blocks, c);              \
    }
#define ADDING(kernel, blocks, threads)          \
    ANSWER(DOT, kernel##_##blocks##x##threads)   \
    {                                            \
        cudaMemsetAsync(c, 0, sizeof(float));    \
        kernel<<<blocks, threads>>>(a, b, n, c); \
    }

UNROLLED(64, 512);
UNROLLED(300, 256);
UNROLLED(4096, 128);
ADDING(compensated, 396, 256);
ADDING(compensated, 4096, 1024);
ADDING(compensated, 1100, 256);
ADDING(warp_slices, 128, 256);
ADDING(warp_slices, 2000, 64);
ADDING(under_a_lock, 512, 512);

ANSWER(DOT, blocks_into_slots)
{
    cudaMemsetAsync(partial, 0, 4096 * sizeof(float));
    into_slots<<<n / 1024, 1024>>>(a, b, partial, 256);
    one_warp_finishes<<<1, 32>>>(partial, 256, c);
}

ANSWER(DOT, threads_into_slots)
{
    cudaMemsetAsync(partial, 0, 4096 * sizeof(float));
    every_thread_into_slots<<<n / 512, 512>>>(a, b, partial);
    one_warp_finishes<<<1, 32>>>(partial, 4096, c);
}

ANSWER(DOT, last_block_finishes)
{
    last_block_finishes<<<792, 256>>>(a, b, n, partial, c);
}

ANSWER(DOT, asks_for_properties)
{
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    last_block_finishes<<<properties.multiProcessorCount * 4, 512>>>(a, b, n, partial, c);
}
