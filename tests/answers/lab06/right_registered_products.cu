// about: Registers aligned memory, stores every product, and adds them on the CPU.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

#include <numeric>
#include <vector>

__global__ void multiply(const float *a, const float *b, size_t n, float *products)
{
    size_t i = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    if (i < n)
        products[i] = a[i] * b[i];
}

float *mapped_alloc(size_t n)
{
    size_t bytes = book_ceil_div(n * sizeof(float), 4096) * 4096;
    void *p = aligned_alloc(4096, bytes);
    HANDLE_ERROR(cudaHostRegister(p, bytes, cudaHostRegisterMapped));
    return (float *)p;
}

void mapped_free(float *p)
{
    HANDLE_ERROR(cudaHostUnregister(p));
    free(p);
}

static float sum_of_products(const float *a, const float *b, size_t n)
{
    std::vector<float> products(n);
    float *d;
    HANDLE_ERROR(cudaMalloc(&d, n * sizeof(float)));
    multiply<<<book_ceil_div(n, 100), 100>>>(a, b, n, d);
    HANDLE_ERROR(cudaMemcpy(products.data(), d, n * sizeof(float), cudaMemcpyDefault));
    HANDLE_ERROR(cudaFree(d));
    return std::accumulate(products.begin(), products.end(), 0.0);
}

float dot_copy(const float *a, const float *b, size_t n)
{
    float *d;
    HANDLE_ERROR(cudaMalloc(&d, 2 * n * sizeof(float)));
    HANDLE_ERROR(cudaMemcpy(d, a, n * sizeof(float), cudaMemcpyDefault));
    HANDLE_ERROR(cudaMemcpy(d + n, b, n * sizeof(float), cudaMemcpyDefault));
    float sum = sum_of_products(d, d + n, n);
    HANDLE_ERROR(cudaFree(d));
    return sum;
}

float dot_zero_copy(const float *a, const float *b, size_t n)
{
    float *x, *y;
    HANDLE_ERROR(cudaHostGetDevicePointer(&x, (void *)a, 0));
    HANDLE_ERROR(cudaHostGetDevicePointer(&y, (void *)b, 0));
    return sum_of_products(x, y, n);
}
