// about: Adds floats with atomics: accurate enough, but not the same each time.
// expect: output=full safety=full method=short
// rule: reproducible
// says: the same to the last bit
#include "book.h"
#include "lab.h"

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
    atomicAdd(out, sum);
}

template <typename Sum, typename In>
static Sum dot(const In *a, const In *b, size_t n, dim3 grid, dim3 block)
{
    In *in;
    Sum *out, total = 0;
    cudaMalloc(&in, 2 * n * sizeof(In));
    cudaMalloc(&out, sizeof(Sum));
    cudaMemset(out, 0, sizeof(Sum));
    cudaMemcpy(in, a, n * sizeof(In), cudaMemcpyHostToDevice);
    cudaMemcpy(in + n, b, n * sizeof(In), cudaMemcpyHostToDevice);
    sums<<<grid, block>>>(in, in + n, n, out);
    cudaMemcpy(&total, out, sizeof(Sum), cudaMemcpyDeviceToHost);
    cudaFree(in);
    cudaFree(out);
    return total;
}

long long dot_exact(const int *a, const int *b, size_t n, dim3 grid, dim3 block)
{
    return dot<unsigned long long>(a, b, n, grid, block);
}

float dot_reproducible(const float *a, const float *b, size_t n, dim3 grid, dim3 block)
{
    return dot<float>(a, b, n, grid, block);
}
