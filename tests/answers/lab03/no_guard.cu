// about: Threads outside C load and store all the same.
// expect: safety=short speed=none
// finding: out-of-bounds
#include "book.h"
#include "lab.h"

__global__ void multiply(const float *a, const float *b, float *c, int m, int k, int n)
{
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;

    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col]; // BLAME
    c[row * n + col] = sum;                     // BLAME
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    multiply<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, k, n);
}
