/* Lab 4: multiply two matrices through tiles in shared memory. */
#include "book.h"
#include "lab.h"

#define TILE 32

/* A block computes one tile of C. Each float that it loads is used by TILE of its threads, so it
 * loads 1 / TILE as much from global memory as the naive kernel does. */
__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int k, int n)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;

    /* A thread outside C stays: the others need the floats that it loads. */
    for (int k0 = 0; k0 < k; k0 += TILE) {
        /* Zeros stand in for what lies over an edge, so the inner loop needs no guard. */
        a_tile[y][x] = row < m && k0 + x < k ? a[(size_t)row * k + k0 + x] : 0;
        b_tile[y][x] = k0 + y < k && col < n ? b[(size_t)(k0 + y) * n + col] : 0;
        __syncthreads(); /* Other threads fill the row and the column that this one reads. */

        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads(); /* Slower threads still read what this one overwrites next. */
    }
    if (row < m && col < n)
        c[(size_t)row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    const int band = 65535 * TILE; /* A grid is at most 65535 blocks high. */

    /* One launch, unless C has more rows than one grid can cover. */
    for (size_t top = 0; top < (size_t)m; top += band) {
        int rows = min(band, (int)(m - top));
        dim3 grid(book_ceil_div(n, TILE), book_ceil_div(rows, TILE));

        matmul_kernel<<<grid, dim3(TILE, TILE)>>>(a + top * k, b, c + top * n, rows, k, n);
        BOOK_CHECK_LAUNCH();
    }
}
