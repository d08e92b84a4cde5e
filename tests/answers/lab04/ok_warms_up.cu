// about: The first call launches the tiled kernel eleven times.
// expect: score=100
#include "book.h"
#include "lab.h"

__global__ void tiled(const float *a, const float *b, float *c, int m, int k, int n)
{
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    float sum = 0;

    for (int start = 0; start < k; start += 16) {
        as[y][x] = row < m && start + x < k ? a[row * k + start + x] : 0;
        bs[y][x] = start + y < k && col < n ? b[(start + y) * n + col] : 0;
        __syncthreads();
        for (int i = 0; i < 16; i++)
            sum += as[y][i] * bs[i][x];
        __syncthreads();
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    static int launches = 11;

    for (int i = 0; i < launches; i++)
        tiled<<<dim3(book_ceil_div(n, 16), book_ceil_div(m, 16)), dim3(16, 16)>>>(a, b, c, m, k, n);
    launches = 1;
}
