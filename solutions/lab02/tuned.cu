/* Lab 2, tuned: add two vectors, four elements a thread.
 *
 * Memory delivers at its full rate only while enough bytes are on their way: the rate times the
 * latency. Even a card full of threads falls short if each asks for 8 bytes; with 32, it does not.
 * Giving a thread more than that gains nothing. */
#include "book.h"
#include "lab.h"

#define THREADS 768 /* measured best on an H100, by less than 1% */

/* cudaMalloc's pointers are aligned for float4. */
__global__ void add_fours(const float *__restrict__ a, const float *__restrict__ b,
                          float *__restrict__ c, size_t n)
{
    size_t first = 4 * ((size_t)blockIdx.x * blockDim.x + threadIdx.x);

    if (first + 4 <= n) {
        float4 x = *(const float4 *)&a[first], y = *(const float4 *)&b[first];

        *(float4 *)&c[first] = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
        for (size_t i = first; i < n; i++) /* One thread has the last 1 to 3 elements. */
            c[i] = a[i] + b[i];
    }
}

void vector_add_device(const float *a, const float *b, float *c, size_t n)
{
    add_fours<<<book_ceil_div(n, 4 * THREADS), THREADS>>>(a, b, c, n);
    BOOK_CHECK_LAUNCH();
}

/* One allocation holds all three vectors, since each cudaMalloc and cudaFree is a slow call. */
void vector_add(const float *a, const float *b, float *c, size_t n)
{
    size_t bytes = n * sizeof(float);
    size_t stride = book_ceil_div(n, 64) * 64; /* Keeps each vector on a 256-byte boundary. */
    float *vectors;

    HANDLE_ERROR(cudaMalloc(&vectors, 3 * stride * sizeof(float)));
    HANDLE_ERROR(cudaMemcpy(vectors, a, bytes, cudaMemcpyHostToDevice));
    HANDLE_ERROR(cudaMemcpy(vectors + stride, b, bytes, cudaMemcpyHostToDevice));
    vector_add_device(vectors, vectors + stride, vectors + 2 * stride, n);
    HANDLE_ERROR(cudaMemcpy(c, vectors + 2 * stride, bytes, cudaMemcpyDeviceToHost));
    HANDLE_ERROR(cudaFree(vectors));
}
