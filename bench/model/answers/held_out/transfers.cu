#include "../pipeline.h"

#include <thread>

static __global__ void block_sums(const float *a, const float *b, size_t n, float *sums)
{
    float sum = shuffle_sum(strided_products(a, b, n));
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

static __global__ void add_each_product(const float *a, const float *b, size_t n, float *result)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(result, a[i] * b[i]);
}

ANSWER(DOT_COPY, one_block)
{
    *c = dot_copied(a, b, n, n, 1);
}

ANSWER(DOT_COPY, pieces_of_1_mib)
{
    *c = dot_copied(a, b, n, 1 << 18, 256);
}

ANSWER(DOT_COPY, pinned_first)
{
    float *both;
    cudaHostAlloc(&both, 2 * n * sizeof(float), cudaHostAllocDefault);
    cudaMemcpy(both, a, n * sizeof(float), cudaMemcpyHostToHost);
    cudaMemcpy(both + n, b, n * sizeof(float), cudaMemcpyHostToHost);
    *c = dot_in_place(both, both + n, n, 512, 256);
    cudaFreeHost(both);
}

ANSWER(DOT_MAPPED, mapped_sums)
{
    float *sums;
    cudaHostAlloc(&sums, 256 * sizeof(float), cudaHostAllocMapped);
    block_sums<<<256, 256>>>(a, b, n, sums);
    cudaDeviceSynchronize();
    *c = 0;
    for (int i = 0; i < 256; i++)
        *c += sums[i];
    cudaFreeHost(sums);
}

ANSWER(DOT_MAPPED, grid_8x256)
{
    *c = dot_in_place(a, b, n, 8, 256);
}

ANSWER(DOT_MAPPED, uncapped)
{
    *c = dot_in_place(a, b, n, n / 128, 128);
}

ANSWER(DOT_MAPPED, atomic_an_element)
{
    *c = dot_in_place(a, b, n, 512, 256, add_each_product);
}

ANSWER(DOT_MAPPED, two_threads)
{
    float halves[2];
    auto half = [&](int i) {
        halves[i] = dot_in_place(a + i * n / 2, b + i * n / 2, n / 2, 256, 256);
    };
    std::thread first(half, 0), second(half, 1);
    first.join();
    second.join();
    *c = halves[0] + halves[1];
}

ANSWER(STREAMED, two_streams)
{
    add_in_streams(a, b, c, n, 1 << 22, 2);
}

ANSWER(STREAMED, eight_streams)
{
    add_in_streams(a, b, c, n, 1 << 18, 8);
}

ANSWER(STREAMED, waiting_for_each)
{
    add_in_streams(a, b, c, n, 1 << 18, 2, true);
}

ANSWER(STREAMED, chunks_of_16_kib)
{
    add_in_streams(a, b, c, n, 1 << 12, 2);
}
