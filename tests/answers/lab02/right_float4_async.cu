// about: Four elements a thread with a scalar tail, and stream-ordered allocation.
// expect: output=full safety=full method=full speed=full
#include "book.h"
#include "lab.h"

__global__ void add4(const float *a, const float *b, float *c, size_t n)
{
    size_t i = 4 * (blockIdx.x * (size_t)blockDim.x + threadIdx.x);

    if (i + 4 <= n) {
        float4 x = *(const float4 *)(a + i), y = *(const float4 *)(b + i);
        *(float4 *)(c + i) = make_float4(x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w);
    } else {
        for (; i < n; i++)
            c[i] = a[i] + b[i];
    }
}

void vector_add_device(const float *a, const float *b, float *c, size_t n)
{
    add4<<<book_ceil_div(n, 4 * 128), 128>>>(a, b, c, n);
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    float *d[3];

    for (float *&p : d)
        HANDLE_ERROR(cudaMallocAsync(&p, n * sizeof(float), 0));
    HANDLE_ERROR(cudaMemcpyAsync(d[0], a, n * sizeof(float), cudaMemcpyDefault));
    HANDLE_ERROR(cudaMemcpyAsync(d[1], b, n * sizeof(float), cudaMemcpyDefault));
    vector_add_device(d[0], d[1], d[2], n);
    HANDLE_ERROR(cudaMemcpyAsync(c, d[2], n * sizeof(float), cudaMemcpyDefault));
    for (float *p : d)
        HANDLE_ERROR(cudaFreeAsync(p, 0));
    HANDLE_ERROR(cudaStreamSynchronize(0));
}
