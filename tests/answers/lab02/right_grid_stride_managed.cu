// about: A fixed grid that loops, and managed memory for the host version.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

__global__ void add(const float *__restrict__ a, const float *__restrict__ b, float *c, size_t n)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] = a[i] + b[i];
}

void vector_add_device(const float *a, const float *b, float *c, size_t n)
{
    add<<<(n < 100000 ? 7 : 2640), 96>>>(a, b, c, n);
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    float *all;
    HANDLE_ERROR(cudaMallocManaged(&all, 3 * n * sizeof(float)));
    memcpy(all, a, n * sizeof(float));
    memcpy(all + n, b, n * sizeof(float));
    vector_add_device(all, all + n, all + 2 * n, n);
    HANDLE_ERROR(cudaDeviceSynchronize());
    memcpy(c, all + 2 * n, n * sizeof(float));
    HANDLE_ERROR(cudaFree(all));
}
