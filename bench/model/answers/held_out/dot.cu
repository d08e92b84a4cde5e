#include "../answer.h"
#include "../reduce.h"

/* The first two reductions of the classic tutorial: divergent, then with bank conflicts. */
template <bool MODULO>
static __global__ void interleaved(const float *a, const float *b, int n, float *result)
{
    extern __shared__ float cache[];
    unsigned t = threadIdx.x;
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += blockDim.x * gridDim.x)
        sum += a[i] * b[i];
    cache[t] = sum;
    __syncthreads();
    for (unsigned s = 1; s < blockDim.x; s *= 2) {
        unsigned at = MODULO ? t : 2 * s * t;
        if (MODULO ? t % (2 * s) == 0 : at < blockDim.x)
            cache[at] += cache[at + s];
        __syncthreads();
    }
    if (t == 0)
        atomicAdd(result, cache[0]);
}

static __global__ void first_thread_adds(const float *a, const float *b, int n, float *result)
{
    extern __shared__ float cache[];
    cache[threadIdx.x] = strided_products(a, b, n);
    __syncthreads();
    if (threadIdx.x == 0) {
        float sum = 0;
        for (unsigned i = 0; i < blockDim.x; i++)
            sum += cache[i];
        atomicAdd(result, sum);
    }
}

static __global__ void block_slices(const float *a, const float *b, int n, float *result)
{
    int slice = (n + gridDim.x - 1) / gridDim.x, end = min(n, int(blockIdx.x + 1) * slice);
    double sum = 0;
    for (int i = blockIdx.x * slice + threadIdx.x; i < end; i += blockDim.x)
        sum += a[i] * b[i];
    sum = shuffle_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, float(sum));
}

static __global__ void sums_in_shared(const float *a, const float *b, int n, float *result)
{
    extern __shared__ float cache[];
    cache[threadIdx.x] = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        cache[threadIdx.x] += a[i] * b[i];
    float sum = shuffle_sum(cache[threadIdx.x]);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void tree_every_turn(const float *a, const float *b, int n, float *result)
{
    float sum = 0;
    for (int base = blockIdx.x * blockDim.x; base < n; base += blockDim.x * gridDim.x) {
        int i = base + threadIdx.x;
        sum += tree_sum(i < n ? a[i] * b[i] : 0);
        __syncthreads();
    }
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void eight_adjacent(const float *a, const float *b, int n, float *result)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 8;
    float sum = 0;
    for (int j = 0; j < 8; j++)
        if (first + j < n)
            sum += a[first + j] * b[first + j];
    sum = shuffle_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void multiply(const float *a, const float *b, float *products)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    products[i] = a[i] * b[i];
}

static __global__ void fold(const float *values, int n, float *sums)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = tree_sum(i < n ? values[i] : 0);
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

static __global__ void halve(float *values, int kept, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + kept < n)
        values[i] += values[i + kept];
}

#define ADDING(name, kernel, blocks, threads)                             \
    ANSWER(DOT, name)                                                     \
    {                                                                     \
        cudaMemset(c, 0, sizeof(float));                                  \
        kernel<<<blocks, threads, threads * sizeof(float)>>>(a, b, n, c); \
    }

ADDING(modulo_tree, interleaved<true>, 2048, 512);
ADDING(modulo_tree_uncapped, interleaved<true>, n / 512, 512);
ADDING(conflicting_tree_uncapped, interleaved<false>, n / 512, 512);
ADDING(conflicting_tree_128x128, interleaved<false>, 128, 128);
ADDING(first_thread_adds, first_thread_adds, 4096, 256);
ADDING(first_thread_adds_uncapped, first_thread_adds, n / 512, 512);
ADDING(one_thread, first_thread_adds, 1, 1);
ADDING(block_slices_132, block_slices, 132, 512);
ADDING(block_slices_1200, block_slices, 1200, 256);
ADDING(sums_in_shared, sums_in_shared, 264, 1024);
ADDING(tree_every_turn, tree_every_turn, 1024, 256);
ADDING(eight_adjacent, eight_adjacent, n / 8 / 256, 256);

ANSWER(DOT, products_then_folds)
{
    float *products, *sums;
    cudaMalloc(&products, n * sizeof(float));
    cudaMalloc(&sums, n / 512 * sizeof(float));
    multiply<<<n / 512, 512>>>(a, b, products);
    fold<<<n / 512, 512>>>(products, n, sums);
    fold<<<n / 512 / 512, 512>>>(sums, n / 512, partial);
    fold<<<1, 512>>>(partial, n / 512 / 512, c);
    cudaFree(sums);
    cudaFree(products);
}

ANSWER(DOT, a_launch_a_level)
{
    float *products;
    cudaMalloc(&products, n * sizeof(float));
    multiply<<<n / 256, 256>>>(a, b, products);
    for (int live = n; live > 1; live = (live + 1) / 2)
        halve<<<blocks_for(live / 2, 256), 256>>>(products, (live + 1) / 2, live);
    cudaMemcpy(c, products, sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(products);
}
