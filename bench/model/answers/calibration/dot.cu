#include "../answer.h"
#include "../reduce.h"

template <class T>
static __global__ void tree(const float *a, const float *b, size_t n, float *partial)
{
    T sum = tree_sum(strided_products<T>(a, b, n));
    if (threadIdx.x == 0)
        partial[blockIdx.x] = sum;
}

static __global__ void finish(const float *partial, int count, float *result)
{
    float sum = 0;
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        sum += partial[i];
    sum = tree_sum(sum);
    if (threadIdx.x == 0)
        *result = sum;
}

static __global__ void finish_alone(const float *partial, int count, float *result)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += partial[i];
    *result = sum;
}

static __global__ void atomic_an_element(const float *a, const float *b, float *result)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(result, a[i] * b[i]);
}

static __global__ void atomic_a_thread(const float *a, const float *b, size_t n, float *result)
{
    atomicAdd(result, strided_products(a, b, n));
}

static __global__ void atomic_a_warp(const float *a, const float *b, size_t n, float *result)
{
    float sum = warp_sum(strided_products(a, b, n));
    if (threadIdx.x % 32 == 0)
        atomicAdd(result, sum);
}

static __global__ void atomic_a_block(const float *a, const float *b, size_t n, float *result)
{
    float sum = tree_sum(strided_products(a, b, n));
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void shared_atomics(const float *a, const float *b, size_t n, float *result)
{
    __shared__ float sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, strided_products(a, b, n));
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void chunked(const float *a, const float *b, size_t n, float *result)
{
    size_t chunk = (n - 1) / (gridDim.x * blockDim.x) + 1;
    size_t start = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
    float sum = 0;
    for (size_t i = start; i < min(start + chunk, n); i++)
        sum += a[i] * b[i];
    sum = shuffle_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void wide(const float *a, const float *b, size_t n, float *result)
{
    float sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n / 4; i += gridDim.x * blockDim.x) {
        float4 x = ((const float4 *)a)[i], y = ((const float4 *)b)[i];
        sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
    }
    sum = shuffle_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

#define TREE(type, blocks, threads)                        \
    ANSWER(DOT, type##_tree_##blocks##x##threads)          \
    {                                                      \
        tree<type><<<blocks, threads>>>(a, b, n, partial); \
        finish<<<1, 256>>>(partial, blocks, c);            \
    }
#define ADDING(name, kernel, blocks, threads)    \
    ANSWER(DOT, name)                            \
    {                                            \
        cudaMemsetAsync(c, 0, sizeof(float));    \
        kernel<<<blocks, threads>>>(a, b, n, c); \
    }

TREE(float, 1, 1024);
TREE(float, 32, 256);
TREE(float, 256, 256);
TREE(float, 512, 256);
TREE(float, 1024, 256);
TREE(float, 4096, 32);
TREE(float, 4096, 1024);
TREE(double, 1024, 256);
ADDING(atomic_a_thread, atomic_a_thread, 1024, 256);
ADDING(atomic_a_warp, atomic_a_warp, 1024, 256);
ADDING(atomic_a_warp_uncapped, atomic_a_warp, n / 256, 256);
ADDING(atomic_a_block_uncapped, atomic_a_block, n / 256, 256);
ADDING(atomic_a_big_block_uncapped, atomic_a_block, n / 1024, 1024);
ADDING(shared_atomic_a_thread, shared_atomics, 1024, 256);
ADDING(shared_atomic_an_element, shared_atomics, n / 256, 256);
ADDING(chunked, chunked, 1024, 256);
ADDING(chunked_64_blocks, chunked, 64, 256);
ADDING(float4, wide, 1056, 256);

ANSWER(DOT, atomic_an_element)
{
    cudaMemsetAsync(c, 0, sizeof(float));
    atomic_an_element<<<n / 256, 256>>>(a, b, c);
}

ANSWER(DOT, finished_by_one_thread)
{
    tree<float><<<4096, 256>>>(a, b, n, partial);
    finish_alone<<<1, 1>>>(partial, 4096, c);
}

ANSWER(DOT, finished_on_the_host)
{
    float sums[1024], sum = 0;
    tree<float><<<1024, 256>>>(a, b, n, partial);
    cudaMemcpy(sums, partial, sizeof sums, cudaMemcpyDeviceToHost);
    for (float value : sums)
        sum += value;
    cudaMemcpy(c, &sum, sizeof sum, cudaMemcpyHostToDevice);
}

ANSWER(DOT, own_scratch)
{
    float *scratch;
    cudaMalloc(&scratch, 1024 * sizeof(float));
    tree<float><<<1024, 256>>>(a, b, n, scratch);
    finish<<<1, 256>>>(scratch, 1024, c);
    cudaFree(scratch);
}
