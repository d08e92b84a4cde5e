#include "../pipeline.h"

#include <thread>

static __global__ void add_dot_chunked(const float *a, const float *b, size_t n, float *result)
{
    size_t chunk = n / (gridDim.x * blockDim.x),
           start = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
    float sum = 0;
    for (size_t i = start; i < start + chunk; i++)
        sum += a[i] * b[i];
    sum = tree_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

ANSWER(DOT_COPY, whole)
{
    *c = dot_copied(a, b, n, n, 1024);
}

ANSWER(DOT_COPY, pieces_of_16_kib)
{
    *c = dot_copied(a, b, n, 4096, 1024);
}

ANSWER(DOT_COPY, two_threads)
{
    float other = 0;
    std::thread worker([&] { other = dot_copied(a, b, n / 2, n, 1024); });
    float own = dot_copied(a + n / 2, b + n / 2, n / 2, n, 1024);
    worker.join();
    *c = own + other;
}

ANSWER(DOT_COPY, registered)
{
    cudaHostRegister((void *)a, n * sizeof(float), cudaHostRegisterDefault);
    cudaHostRegister((void *)b, n * sizeof(float), cudaHostRegisterDefault);
    *c = dot_copied(a, b, n, n, 1024);
    cudaHostUnregister((void *)a);
    cudaHostUnregister((void *)b);
}

ANSWER(DOT_MAPPED, grid_1024x256)
{
    *c = dot_in_place(a, b, n, 1024, 256);
}

ANSWER(DOT_MAPPED, grid_32x256)
{
    *c = dot_in_place(a, b, n, 32, 256);
}

ANSWER(DOT_MAPPED, grid_1x256)
{
    *c = dot_in_place(a, b, n, 1, 256);
}

ANSWER(DOT_MAPPED, chunked)
{
    *c = dot_in_place(a, b, n, 1024, 256, add_dot_chunked);
}

ANSWER(DOT_MAPPED, copied)
{
    *c = dot_copied(a, b, n, n, 1024);
}

ANSWER(STREAMED, one_stream)
{
    add_in_streams(a, b, c, n, 1 << 22, 1);
}

ANSWER(STREAMED, three_streams)
{
    add_in_streams(a, b, c, n, 1 << 20, 3);
}

ANSWER(STREAMED, chunks_of_64_kib)
{
    add_in_streams(a, b, c, n, 1 << 14, 4);
}

ANSWER(STREAMED, in_place)
{
    add_vectors<<<1024, 256>>>(a, b, c, n);
}
