/* Lab 5, tuned: dot product in one launch. It differs from dot.cu in four ways:
 *
 *   - loads are float4, so that enough bytes are on their way to keep memory busy;
 *   - the grid is just what the card holds at once, so that no block runs late and alone;
 *   - warps add up with shuffles, which leaves one barrier in place of nine;
 *   - the last block to finish adds up the partial sums, which saves the second launch.
 *
 * The order of the additions is fixed, so a card gives the same bits on every run. */
#include "book.h"
#include "lab.h"

#define THREADS 1024 /* 32 warps of 32, so that one warp can add up all the warps' sums */

/* The last block of each launch leaves it at 0 for the next. */
__device__ unsigned blocks_finished;

/* Lane 0 gets the sum of its warp's values. */
__device__ float warp_sum(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

/* Thread 0 gets the sum of its block's values. */
__device__ float block_sum(float value)
{
    __shared__ float warp_sums[THREADS / 32];

    value = warp_sum(value);
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = value;
    __syncthreads(); /* Warp 0 reads what the other warps have stored. */
    return threadIdx.x < 32 ? warp_sum(warp_sums[threadIdx.x]) : 0;
}

/* This thread's share of the products. cudaMalloc's pointers are aligned for float4. */
__device__ float thread_sum(const float *a, const float *b, size_t n)
{
    size_t thread = (size_t)blockIdx.x * THREADS + threadIdx.x;
    size_t fours = n / 4, spare = 4 * fours + thread;
    float sum = spare < n ? a[spare] * b[spare] : 0;

#pragma unroll 1
    for (size_t i = thread; i < fours; i += (size_t)gridDim.x * THREADS) {
        float4 x = __ldg((const float4 *)a + i), y = __ldg((const float4 *)b + i);

        sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
    }
    return sum;
}

/* Launched with at most THREADS blocks, so that a thread has at most one partial sum to fetch. */
__global__ void __launch_bounds__(THREADS)
    dot_kernel(const float *a, const float *b, size_t n, float *partial, float *result)
{
    float sum = block_sum(thread_sum(a, b, n));
    bool last = false;

    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence(); /* Whoever sees this block counted must see its sum too. */
        last = atomicInc(&blocks_finished, gridDim.x - 1) == gridDim.x - 1;
        __threadfence(); /* And the sums must not be read before the count. */
    }
    /* Tells the whole block, and keeps the second block_sum from overtaking the first. */
    if (!__syncthreads_or(last))
        return;

    sum = block_sum(threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0)
        *result = sum;
}

static int resident_blocks(void)
{
    int device, sms, threads;

    HANDLE_ERROR(cudaGetDevice(&device));
    HANDLE_ERROR(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
    HANDLE_ERROR(cudaDeviceGetAttribute(&threads, cudaDevAttrMaxThreadsPerMultiProcessor, device));
    return sms * (threads / THREADS);
}

void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)
{
    size_t most = min(resident_blocks(), THREADS);

    dot_kernel<<<min(book_ceil_div(n, 4 * THREADS), most), THREADS>>>(a, b, n, partial, result);
    BOOK_CHECK_LAUNCH();
}
