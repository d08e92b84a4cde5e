#include "../pipeline.h"

static __global__ void add_dot_wide(const float *a, const float *b, size_t n, float *result)
{
    float sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n / 2; i += gridDim.x * blockDim.x) {
        float2 x = ((const float2 *)a)[i], y = ((const float2 *)b)[i];
        sum += x.x * y.x + x.y * y.y;
    }
    sum = shuffle_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

static __global__ void add_dot_fours(const float *a, const float *b, size_t n, float *result)
{
    float sum = 0;
    for (size_t i = (blockIdx.x * blockDim.x + threadIdx.x) * 4; i < n;
         i += gridDim.x * blockDim.x * 4)
        for (int j = 0; j < 4 && i + j < n; j++)
            sum += a[i + j] * b[i + j];
    sum = tree_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

ANSWER(DOT_COPY, pieces_of_256_kib)
{
    *c = dot_copied(a, b, n, 1 << 16, 32);
}

ANSWER(DOT_COPY, four_parts_in_turn)
{
    *c = 0;
    for (size_t at = 0; at < n; at += n / 4)
        *c += dot_copied(a + at, b + at, n / 4, n, 128);
}

ANSWER(DOT_MAPPED, pairs_16x256)
{
    *c = dot_in_place(a, b, n, 16, 256, add_dot_wide);
}

ANSWER(DOT_MAPPED, four_adjacent)
{
    *c = dot_in_place(a, b, n, 256, 256, add_dot_fours);
}

ANSWER(DOT_MAPPED, grid_32x128)
{
    *c = dot_in_place(a, b, n, 32, 128);
}

ANSWER(DOT_MAPPED, grid_64x256)
{
    *c = dot_in_place(a, b, n, 64, 256);
}

ANSWER(DOT_MAPPED, in_64_calls)
{
    *c = 0;
    for (size_t at = 0; at < n; at += n / 64)
        *c += dot_in_place(a + at, b + at, n / 64, 264, 512);
}

ANSWER(STREAMED, four_streams)
{
    add_in_streams(a, b, c, n, 1 << 21, 4);
}

ANSWER(STREAMED, chunks_of_256_kib)
{
    add_in_streams(a, b, c, n, 1 << 16, 3);
}

ANSWER(STREAMED, one_stream_of_128_kib)
{
    add_in_streams(a, b, c, n, 1 << 15, 1);
}
