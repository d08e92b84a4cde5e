/* Answers whose work depends on what they read: counters, flags, and sizes kept in memory. */
#include "../answer.h"
#include "../reduce.h"

#include <cooperative_groups.h>

static __device__ unsigned counter;
static __device__ volatile unsigned turn;

/* Blocks take pieces from a queue until it is empty. */
static __global__ void add_from_queue(const float *a, const float *b, float *c, unsigned n,
                                      unsigned piece, unsigned *next)
{
    __shared__ unsigned start;
    for (;;) {
        if (threadIdx.x == 0)
            start = atomicAdd(next, piece);
        __syncthreads();
        unsigned first = start;
        __syncthreads();
        if (first >= n)
            return;
        for (unsigned i = first + threadIdx.x; i < min(n, first + piece); i += blockDim.x)
            c[i] = a[i] + b[i];
    }
}

static __global__ void dot_from_warp_queue(const float *a, const float *b, unsigned n,
                                           unsigned piece, float *result)
{
    float sum = 0;
    for (;;) {
        unsigned first = threadIdx.x % 32 ? 0 : atomicAdd(&counter, piece);
        first = __shfl_sync(0xffffffff, first, 0);
        if (first >= n)
            break;
        for (unsigned i = first + threadIdx.x % 32; i < min(n, first + piece); i += 32)
            sum += a[i] * b[i];
    }
    sum = shuffle_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void tiles_from_queue(const float *a, const float *b, float *c, int n)
{
    __shared__ float as[32][32], bs[32][32];
    __shared__ unsigned tile;
    int x = threadIdx.x, y = threadIdx.y, across = n / 32;
    for (;;) {
        if (x == 0 && y == 0)
            tile = atomicAdd(&counter, 1);
        __syncthreads();
        if (tile >= across * across)
            return;
        int row = tile / across * 32 + y, col = tile % across * 32 + x;
        float sum = 0;
        for (int base = 0; base < n; base += 32) {
            as[y][x] = a[row * n + base + x];
            bs[y][x] = b[(base + y) * n + col];
            __syncthreads();
            for (int i = 0; i < 32; i++)
                sum += as[y][i] * bs[i][x];
            __syncthreads();
        }
        c[row * n + col] = sum;
    }
}

static __global__ void last_thread_adds(const float *a, const float *b, size_t n,
                                        volatile float *partial, float *result)
{
    float sum = tree_sum(strided_products(a, b, n));
    if (threadIdx.x != 0)
        return;
    partial[blockIdx.x] = sum;
    __threadfence();
    if (atomicAdd(&counter, 1) != gridDim.x - 1)
        return;
    sum = 0;
    for (unsigned i = 0; i < gridDim.x; i++)
        sum += partial[i];
    *result = sum;
}

/* For the same bits on every run, each block waits for the one before it. */
static __global__ void in_turn(const float *a, const float *b, size_t n, volatile float *result)
{
    float sum = tree_sum(strided_products(a, b, n));
    if (threadIdx.x != 0)
        return;
    while (turn != blockIdx.x)
        ;
    __threadfence();
    *result = blockIdx.x ? *result + sum : sum;
    __threadfence();
    turn = (blockIdx.x + 1) % gridDim.x;
}

static __global__ void across_a_grid_barrier(const float *a, const float *b, size_t n,
                                             float *partial, float *result)
{
    float sum = shuffle_sum(strided_products(a, b, n));
    if (threadIdx.x == 0)
        partial[blockIdx.x] = sum;
    cooperative_groups::this_grid().sync();
    if (blockIdx.x != 0)
        return;
    sum = tree_sum(threadIdx.x < gridDim.x ? partial[threadIdx.x] : 0);
    if (threadIdx.x == 0)
        *result = sum;
}

struct Job {
    const float *a, *b;
    float *c;
    size_t n;
};

static __global__ void add_job(const Job *job)
{
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < job->n)
        job->c[i] = job->a[i] + job->b[i];
}

static __global__ void skipping_zeros(const float *a, const float *b, float *c, const int *side)
{
    int n = *side, col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0;
    for (int i = 0; i < n; i++)
        if (a[row * n + i] != 0)
            sum += a[row * n + i] * b[i * n + col];
    c[row * n + col] = sum;
}

static void clear_counter()
{
    void *address;
    cudaGetSymbolAddress(&address, counter);
    cudaMemsetAsync(address, 0, sizeof(unsigned));
}

#define BLOCK_QUEUE(piece)                                                     \
    ANSWER(VECTOR_ADD, queue_of_##piece)                                       \
    {                                                                          \
        cudaMemsetAsync(partial, 0, sizeof(unsigned));                         \
        add_from_queue<<<1056, 256>>>(a, b, c, n, piece, (unsigned *)partial); \
    }
#define WARP_QUEUE(piece)                                      \
    ANSWER(DOT, warp_queue_of_##piece)                         \
    {                                                          \
        clear_counter();                                       \
        cudaMemsetAsync(c, 0, sizeof(float));                  \
        dot_from_warp_queue<<<1056, 256>>>(a, b, n, piece, c); \
    }
#define IN_TURN(blocks)                       \
    ANSWER(DOT, in_turn_##blocks)             \
    {                                         \
        in_turn<<<blocks, 512>>>(a, b, n, c); \
    }

BLOCK_QUEUE(256);
BLOCK_QUEUE(8192);
WARP_QUEUE(32);
WARP_QUEUE(1024);
IN_TURN(132);
IN_TURN(528);

ANSWER(MATMUL, tiles_from_queue)
{
    clear_counter();
    tiles_from_queue<<<264, dim3(32, 32)>>>(a, b, c, n);
}

ANSWER(DOT, last_thread_adds)
{
    clear_counter();
    last_thread_adds<<<4096, 256>>>(a, b, n, partial, c);
}

ANSWER(DOT, grid_barrier)
{
    void *arguments[] = {&a, &b, &n, &partial, &c};
    cudaLaunchCooperativeKernel((void *)across_a_grid_barrier, 264, 1024, arguments);
}

ANSWER(VECTOR_ADD, arguments_in_memory)
{
    Job job = {a, b, c, n};
    cudaMemcpy(partial, &job, sizeof job, cudaMemcpyHostToDevice);
    add_job<<<blocks_for(n, 256), 256>>>((const Job *)partial);
}

ANSWER(MATMUL, skipping_zeros)
{
    int side = n;
    cudaMemcpy(partial, &side, sizeof side, cudaMemcpyHostToDevice);
    skipping_zeros<<<dim3(n / 32, n / 8), dim3(32, 8)>>>(a, b, c, (const int *)partial);
}
