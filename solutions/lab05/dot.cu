/* Lab 5: dot product, as a reduction in two launches. */
#include "book.h"
#include "lab.h"

#define THREADS 256     /* in a block; a power of two, so that the tree halves evenly */
#define MAX_BLOCKS 1024 /* about eight for each SM of a large card, and partial has room */

/* Every thread of the block calls this with its own value. Returns the sum of all their values. */
__device__ float block_sum(float value)
{
    __shared__ float sums[THREADS];
    int t = threadIdx.x;

    sums[t] = value;
    __syncthreads(); /* The first round reads what other warps have stored. */
    for (int stride = THREADS / 2; stride > 0; stride /= 2) {
        if (t < stride)
            sums[t] += sums[t + stride];
        __syncthreads(); /* Outside the if: every thread must arrive, busy or not. */
    }
    return sums[0];
}

/* Leaves in partial[blockIdx.x] this block's share of the dot product. */
__global__ void multiply_and_sum(const float *a, const float *b, size_t n, float *partial)
{
    size_t first = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    size_t grid_size = (size_t)gridDim.x * blockDim.x;
    float sum = 0;

    /* Stepping by the whole grid keeps a warp on neighbouring floats. A thread with
     * no element skips the loop, and still brings its zero to the tree. */
    for (size_t i = first; i < n; i += grid_size)
        sum += a[i] * b[i];

    float total = block_sum(sum);
    if (threadIdx.x == 0)
        partial[blockIdx.x] = total;
}

/* Launched with one block. Sets *result to the sum of the first count floats of partial. */
__global__ void sum_partials(const float *partial, int count, float *result)
{
    float sum = 0;

    for (int i = threadIdx.x; i < count; i += blockDim.x)
        sum += partial[i];

    float total = block_sum(sum);
    if (threadIdx.x == 0)
        *result = total;
}

void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)
{
    size_t needed = book_ceil_div(n, THREADS);
    int blocks = needed < MAX_BLOCKS ? (int)needed : MAX_BLOCKS;

    /* Blocks cannot wait for each other, but the second launch waits for all of the first. */
    multiply_and_sum<<<blocks, THREADS>>>(a, b, n, partial);
    BOOK_CHECK_LAUNCH();
    sum_partials<<<1, THREADS>>>(partial, blocks, result);
    BOOK_CHECK_LAUNCH();
}
