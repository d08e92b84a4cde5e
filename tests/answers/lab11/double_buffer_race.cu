// about: The next tiles are stored before the barrier that ends the reads of their buffer.
// expect: safety=short speed=none
// finding: race
#include "book.h"
#include "lab.h"

#define TILE 16

__global__ void multiply(const float *a, const float *b, float *c, int m, int k, int n)
{
    __shared__ float as[2][TILE][TILE], bs[2][TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, now = 0;
    int col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    auto fetch = [&](int buffer, int t) {
        as[buffer][y][x] = row < m && t + x < k ? a[row * k + t + x] : 0;   // BLAME
        bs[buffer][y][x] = t + y < k && col < n ? b[(t + y) * n + col] : 0; // BLAME
    };

    fetch(0, 0);
    for (int t = 0; t < k; t += TILE, now ^= 1) {
        if (t + TILE < k)
            fetch(now ^ 1, t + TILE);
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum += as[now][y][i] * bs[now][i][x]; // BLAME
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    multiply<<<dim3((n + TILE - 1) / TILE, (m + TILE - 1) / TILE), dim3(TILE, TILE)>>>(a, b, c, m,
                                                                                       k, n);
}
