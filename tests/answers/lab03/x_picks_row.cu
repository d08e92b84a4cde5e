// about: Right, but x picks the row, so a warp's loads lie a whole row apart.
// expect: output=full safety=full method=full speed=short
#include "book.h"
#include "lab.h"

__global__ void multiply(const float *a, const float *b, float *c, int m, int k, int n)
{
    int row = blockIdx.x * 16 + threadIdx.x, col = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;

    if (row >= m || col >= n)
        return;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    multiply<<<dim3((m + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(a, b, c, m, k, n);
}
