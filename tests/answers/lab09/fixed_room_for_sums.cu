// about: Has room for the sums of 65536 threads, however many there are.
// expect: output=some safety=none
// finding: out-of-bounds
#include "book.h"
#include "lab.h"

/* Each thread leaves its own sum, and the CPU adds them by index. */
template <typename In, typename Sum>
__global__ void sums(const In *a, const In *b, size_t n, Sum *out)
{
    size_t threads = blockDim.x * blockDim.y * blockDim.z;
    size_t block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    size_t me =
        block * threads + threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    Sum sum = 0;
    for (size_t i = me; i < n; i += threads * gridDim.x * gridDim.y * gridDim.z)
        sum += (Sum)a[i] * b[i];
    out[me] = sum; // BLAME
}

template <typename Sum, typename In>
static Sum dot(const In *a, const In *b, size_t n, dim3 grid, dim3 block)
{
    size_t count = grid.x * grid.y * grid.z * block.x * block.y * block.z;
    In *in;
    Sum *out, total = 0;
    cudaMalloc(&in, 2 * n * sizeof(In));
    cudaMallocHost(&out, 65536 * sizeof(Sum));
    cudaMemcpy(in, a, n * sizeof(In), cudaMemcpyHostToDevice);
    cudaMemcpy(in + n, b, n * sizeof(In), cudaMemcpyHostToDevice);
    sums<<<grid, block>>>(in, in + n, n, out);
    cudaDeviceSynchronize();
    for (size_t i = 0; i < count && i < 65536; i++)
        total += out[i];
    cudaFree(in);
    cudaFreeHost(out);
    return total;
}

long long dot_exact(const int *a, const int *b, size_t n, dim3 grid, dim3 block)
{
    return dot<long long>(a, b, n, grid, block);
}

float dot_reproducible(const float *a, const float *b, size_t n, dim3 grid, dim3 block)
{
    return dot<float>(a, b, n, grid, block);
}
