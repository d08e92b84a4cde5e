// about: Takes runs of elements, and adds floats as fixed-point integers with atomics.
// expect: score=100
#include "book.h"
#include "lab.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

static const double SCALE = 1ll << 40;

static __device__ long long term(int a, int b)
{
    return 1ll * a * b;
}

static __device__ long long term(float a, float b)
{
    return llrint((double)a * b * SCALE);
}

template <typename T> __global__ void add_run(const T *in, size_t n, unsigned long long *total)
{
    __shared__ unsigned long long block_sum;
    cg::thread_block block = cg::this_thread_block();
    size_t number = (blockIdx.x * gridDim.y + blockIdx.y) * gridDim.z + blockIdx.z;
    size_t run = book_ceil_div(n, gridDim.x * gridDim.y * gridDim.z * block.size());
    size_t first = (number * block.size() + block.thread_rank()) * run;

    if (block.thread_rank() == 0)
        block_sum = 0;
    block.sync();
    for (size_t i = first; i < first + run && i < n; i++)
        atomicAdd(&block_sum, term(in[i], in[n + i]));
    block.sync();
    if (block.thread_rank() == 0)
        atomicAdd(total, block_sum);
}

template <typename T>
static long long total_of(const T *a, const T *b, size_t n, dim3 grid, dim3 block)
{
    unsigned long long *total;
    HANDLE_ERROR(cudaMallocManaged(&total, sizeof *total + 2 * n * sizeof(T)));
    T *in = (T *)(total + 1);
    *total = 0;
    memcpy(in, a, n * sizeof(T));
    memcpy(in + n, b, n * sizeof(T));
    add_run<<<grid, block>>>(in, n, total);
    HANDLE_ERROR(cudaDeviceSynchronize());
    long long sum = *total;
    HANDLE_ERROR(cudaFree(total));
    return sum;
}

long long dot_exact(const int *a, const int *b, size_t n, dim3 grid, dim3 block)
{
    return total_of(a, b, n, grid, block);
}

float dot_reproducible(const float *a, const float *b, size_t n, dim3 grid, dim3 block)
{
    return total_of(a, b, n, grid, block) / SCALE;
}
