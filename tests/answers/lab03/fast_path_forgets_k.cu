// about: Takes the path for whole tiles without asking whether k is round.
// expect: output=some speed=none
// says: only the first 32 of its 36 terms
#include "book.h"
#include "lab.h"

__global__ void naive(const float *a, const float *b, float *c, int m, int k, int n)
{
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row >= m || col >= n)
        return;

    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

__global__ void whole_tiles(const float *a, const float *b, float *c, int k, int n)
{
    __shared__ float as[32][32], bs[32][32];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * 32 + x, row = blockIdx.y * 32 + y;
    float sum = 0;

    for (int step = 0; step < k / 32; step++) {
        as[y][x] = a[row * k + step * 32 + x];
        bs[y][x] = b[(step * 32 + y) * n + col];
        __syncthreads();
        for (int i = 0; i < 32; i++)
            sum += as[y][i] * bs[i][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    if (m % 32 == 0 && n % 32 == 0)
        whole_tiles<<<dim3(n / 32, m / 32), dim3(32, 32)>>>(a, b, c, k, n);
    else
        naive<<<dim3(book_ceil_div(n, 16), book_ceil_div(m, 16)), dim3(16, 16)>>>(a, b, c, m, k, n);
}
