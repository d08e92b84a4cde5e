/* Lab 2: add two vectors, one element a thread. */
#include "book.h"
#include "lab.h"

#define THREADS 256

/* Neighbouring threads take neighbouring elements, so a warp reads whole runs of memory. */
__global__ void add_kernel(const float *a, const float *b, float *c, size_t n)
{
    /* Widen before multiplying: the indices are 32 bits, and n need not fit in that. */
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n) /* The last block may reach past the end. */
        c[i] = a[i] + b[i];
}

void vector_add_device(const float *a, const float *b, float *c, size_t n)
{
    /* Round up. n / THREADS would drop the last, partly filled block. */
    add_kernel<<<book_ceil_div(n, THREADS), THREADS>>>(a, b, c, n);
    BOOK_CHECK_LAUNCH();
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    size_t bytes = n * sizeof(float);
    float *dev_a, *dev_b, *dev_c;

    HANDLE_ERROR(cudaMalloc(&dev_a, bytes));
    HANDLE_ERROR(cudaMalloc(&dev_b, bytes));
    HANDLE_ERROR(cudaMalloc(&dev_c, bytes));

    /* The destination comes first, as in memcpy. */
    HANDLE_ERROR(cudaMemcpy(dev_a, a, bytes, cudaMemcpyHostToDevice));
    HANDLE_ERROR(cudaMemcpy(dev_b, b, bytes, cudaMemcpyHostToDevice));
    vector_add_device(dev_a, dev_b, dev_c, n);
    /* This copy queues behind the kernel, and returns only when c has arrived. */
    HANDLE_ERROR(cudaMemcpy(c, dev_c, bytes, cudaMemcpyDeviceToHost));

    HANDLE_ERROR(cudaFree(dev_a));
    HANDLE_ERROR(cudaFree(dev_b));
    HANDLE_ERROR(cudaFree(dev_c));
}
