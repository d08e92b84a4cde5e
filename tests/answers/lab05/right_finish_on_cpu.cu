// about: Uses dynamic shared memory, and adds the blocks' sums on the CPU as the textbook does.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

__global__ void dot(const float *a, const float *b, size_t n, float *partial)
{
    extern __shared__ double cache[];
    unsigned t = threadIdx.x;

    cache[t] = 0;
    for (size_t i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        cache[t] += a[i] * b[i];
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        if (t % (2 * step) == 0 && t + step < blockDim.x)
            cache[t] += cache[t + step];
    }
    if (t == 0)
        partial[blockIdx.x] = (float)cache[0];
}

void dot_device(const float *a, const float *b, size_t n, float *partial, float *result)
{
    float sums[2000], total = 0;
    int blocks = n < 2000 * 96 ? (n + 95) / 96 : 2000;

    dot<<<blocks, 96, 96 * sizeof(double)>>>(a, b, n, partial);
    cudaMemcpy(sums, partial, blocks * sizeof(float), cudaMemcpyDeviceToHost);
    for (int i = 0; i < blocks; i++)
        total += sums[i];
    cudaMemcpy(result, &total, sizeof total, cudaMemcpyHostToDevice);
}
