// about: A's rows are read as float4 even when k does not divide by 4.
// expect: output=some safety=short speed=none
// finding: misaligned
#include "book.h"
#include "lab.h"

__global__ void multiply(const float *a, const float *b, float *c, int m, int k, int n)
{
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;

    if (row >= m || col >= n)
        return;
    for (int i = 0; i + 4 <= k; i += 4) {
        float4 four = *(const float4 *)&a[row * k + i]; // BLAME
        const float *down = b + i * n + col;

        sum += four.x * down[0] + four.y * down[n] + four.z * down[2 * n] + four.w * down[3 * n];
    }
    for (int i = k / 4 * 4; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    multiply<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, k, n);
}
