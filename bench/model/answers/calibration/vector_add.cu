#include "../answer.h"

static __global__ void one_each(const float *a, const float *b, float *c, size_t n)
{
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

static __global__ void strided(const float *a, const float *b, float *c, size_t n)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] = a[i] + b[i];
}

static __global__ void wide(const float4 *a, const float4 *b, float4 *c)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 x = a[i], y = b[i];
    c[i] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
}

static __global__ void chunked(const float *a, const float *b, float *c, size_t n, int chunk)
{
    size_t start = (size_t(blockIdx.x) * blockDim.x + threadIdx.x) * chunk;
    for (size_t i = start; i < start + chunk && i < n; i++)
        c[i] = a[i] + b[i];
}

static __global__ void transposed(const float *a, const float *b, float *c)
{
    unsigned i = threadIdx.x * gridDim.x + blockIdx.x;
    c[i] = a[i] + b[i];
}

#define ONE_EACH(threads)                                          \
    ANSWER(VECTOR_ADD, blocks_of_##threads)                        \
    {                                                              \
        one_each<<<blocks_for(n, threads), threads>>>(a, b, c, n); \
    }
#define STRIDED(blocks, threads)                  \
    ANSWER(VECTOR_ADD, grid_##blocks##x##threads) \
    {                                             \
        strided<<<blocks, threads>>>(a, b, c, n); \
    }
#define CHUNKED(chunk)                                                   \
    ANSWER(VECTOR_ADD, chunks_of_##chunk)                                \
    {                                                                    \
        chunked<<<blocks_for(n, chunk * 256), 256>>>(a, b, c, n, chunk); \
    }

ONE_EACH(1);
ONE_EACH(32);
ONE_EACH(128);
ONE_EACH(256);
ONE_EACH(1024);
STRIDED(1, 256);
STRIDED(128, 128);
STRIDED(256, 256);
STRIDED(1024, 256);
STRIDED(4096, 256);
CHUNKED(2);
CHUNKED(4);
CHUNKED(8);
CHUNKED(32);
CHUNKED(1024);

ANSWER(VECTOR_ADD, float4)
{
    wide<<<n / 4 / 256, 256>>>((const float4 *)a, (const float4 *)b, (float4 *)c);
}

ANSWER(VECTOR_ADD, transposed_index)
{
    transposed<<<n / 256, 256>>>(a, b, c);
}

ANSWER(VECTOR_ADD, launches_of_65536)
{
    for (size_t at = 0; at < n; at += 65536)
        one_each<<<256, 256>>>(a + at, b + at, c + at, 65536);
}

ANSWER(VECTOR_ADD, through_scratch)
{
    float *scratch;
    cudaMalloc(&scratch, n * sizeof(float));
    one_each<<<blocks_for(n, 256), 256>>>(a, b, scratch, n);
    cudaMemcpy(c, scratch, n * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}
