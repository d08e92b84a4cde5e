#include "../answer.h"

static __global__ void add_pairs(const float2 *a, const float2 *b, float2 *c, size_t pairs)
{
    size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    if (i < pairs)
        c[i] = make_float2(a[i].x + b[i].x, a[i].y + b[i].y);
}

static __global__ void add_quads(const float4 *a, const float4 *b, float4 *c, size_t quads)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < quads; i += blockDim.x * gridDim.x) {
        float4 x = __ldg(a + i), y = __ldg(b + i);
        c[i] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
    }
}

template <int EACH>
static __global__ void add_adjacent(const float *__restrict__ a, const float *__restrict__ b,
                                    float *__restrict__ c, unsigned n)
{
    unsigned first = (blockIdx.x * blockDim.x + threadIdx.x) * EACH;
    for (int j = 0; j < EACH; j++)
        if (first + j < n)
            c[first + j] = a[first + j] + b[first + j];
}

static __global__ void add_slices(const float *a, const float *b, float *c, size_t n)
{
    size_t slice = (n + gridDim.x - 1) / gridDim.x, start = blockIdx.x * slice;
    for (size_t i = threadIdx.x; i < slice && start + i < n; i += blockDim.x)
        c[start + i] = a[start + i] + b[start + i];
}

static __global__ void add_plane(const float *a, const float *b, float *c, size_t n)
{
    size_t block = blockIdx.y * gridDim.x + blockIdx.x;
    size_t i = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = double(a[i]) + double(b[i]);
}

static __global__ void add_backwards(const float *a, const float *b, float *c, int n)
{
    int i = n - 1 - int(blockIdx.x * blockDim.x + threadIdx.x);
    if (i >= 0)
        c[i] = a[i] + b[i];
}

static __global__ void add_every_other(const float *a, const float *b, float *c, int parity)
{
    int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + parity;
    c[i] = a[i] + b[i];
}

#define QUADS(blocks, threads)                                                                    \
    ANSWER(VECTOR_ADD, quads_##blocks##x##threads)                                                \
    {                                                                                             \
        add_quads<<<blocks, threads>>>((const float4 *)a, (const float4 *)b, (float4 *)c, n / 4); \
    }
#define ADJACENT(each)                                                      \
    ANSWER(VECTOR_ADD, guarded_##each##_adjacent)                           \
    {                                                                       \
        add_adjacent<each><<<blocks_for(n, each * 256), 256>>>(a, b, c, n); \
    }
#define SLICES(blocks, threads)                      \
    ANSWER(VECTOR_ADD, slices_##blocks##x##threads)  \
    {                                                \
        add_slices<<<blocks, threads>>>(a, b, c, n); \
    }

QUADS(80, 256);
QUADS(264, 256);
QUADS(2112, 128);
ADJACENT(3);
ADJACENT(6);
SLICES(400, 256);
SLICES(600, 256);
SLICES(65535, 32);

ANSWER(VECTOR_ADD, pairs_in_blocks_of_64)
{
    add_pairs<<<blocks_for(n / 2, 64), 64>>>((const float2 *)a, (const float2 *)b, (float2 *)c,
                                             n / 2);
}

ANSWER(VECTOR_ADD, square_grid)
{
    add_plane<<<dim3(600, 600), dim3(16, 16)>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, backwards_in_blocks_of_96)
{
    add_backwards<<<blocks_for(n, 96), 96>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, cleared_first)
{
    cudaMemset(c, 0, n * sizeof(float));
    add_backwards<<<blocks_for(n, 768), 768>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, evens_then_odds)
{
    for (int parity : {0, 1})
        add_every_other<<<n / 2 / 256, 256>>>(a, b, c, parity);
}

ANSWER(VECTOR_ADD, eight_streams)
{
    cudaStream_t streams[8];
    for (size_t i = 0, at = 0; i < 8; i++, at += n / 8) {
        cudaStreamCreate(&streams[i]);
        add_slices<<<64, 512, 0, streams[i]>>>(a + at, b + at, c + at, n / 8);
    }
    for (cudaStream_t stream : streams)
        cudaStreamDestroy(stream);
}
