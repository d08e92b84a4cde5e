// about: The host adds the shares into a variable that it never set.
// expect: output=none
// says: a variable that was never set
#include "book.h"
#include "lab.h"

__global__ void dot(const float *a, const float *b, size_t n, float *total)
{
    float sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i] * b[i];
    if (sum != 0)
        atomicAdd(total, sum);
}

float dot_multi_gpu(const float *a, const float *b, size_t n, const int *devices, int count)
{
    size_t each = book_ceil_div(n, count);
    int used = book_ceil_div(n, each);
    float *d[8];
    double sum;

    for (int i = 0; i < used; i++) {
        size_t at = i * each, length = n - at < each ? n - at : each;
        HANDLE_ERROR(cudaSetDevice(devices[i]));
        HANDLE_ERROR(cudaMalloc(&d[i], (2 * length + 1) * sizeof(float)));
        HANDLE_ERROR(cudaMemset(d[i], 0, sizeof(float)));
        HANDLE_ERROR(cudaMemcpy(d[i] + 1, a + at, length * sizeof(float), cudaMemcpyDefault));
        HANDLE_ERROR(
            cudaMemcpy(d[i] + 1 + length, b + at, length * sizeof(float), cudaMemcpyDefault));
        dot<<<64, 128>>>(d[i] + 1, d[i] + 1 + length, length, d[i]);
    }
    for (int i = 0; i < used; i++) {
        float part;
        HANDLE_ERROR(cudaSetDevice(devices[i]));
        HANDLE_ERROR(cudaMemcpy(&part, d[i], sizeof part, cudaMemcpyDeviceToHost));
        HANDLE_ERROR(cudaFree(d[i]));
        sum += part;
    }
    return sum;
}
