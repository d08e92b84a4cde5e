/* Lab 3: multiply two matrices, with one thread for each cell of the result. */
#include "book.h"
#include "lab.h"

/* A warp is 32 threads in a row along x, so a block this wide gives each warp one row of C. */
enum { BLOCK_COLUMNS = 32, BLOCK_ROWS = 8 };

/* x picks the column. On each turn of the loop a warp then reads one float of A, which its threads
 * share, and 32 neighbouring floats of B, which arrive together. If x picked the row, it would
 * read 32 floats of A that lie a whole row apart. */
__global__ void matmul_kernel(const float *a, const float *b, float *c, int m, int k, int n)
{
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;

    if (row >= m || col >= n)
        return;

    float sum = 0; /* In a register: c is written once. */
    for (int i = 0; i < k; i++)
        sum += a[(size_t)row * k + i] * b[(size_t)i * n + col];
    c[(size_t)row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    const int band = 65535 * BLOCK_ROWS; /* A grid is at most 65535 blocks high. */
    dim3 block(BLOCK_COLUMNS, BLOCK_ROWS);

    /* One launch, unless C has more rows than one grid can cover. */
    for (size_t top = 0; top < (size_t)m; top += band) {
        int rows = min(band, (int)(m - top));
        /* Rounded up, or the last rows and columns would get no threads. */
        dim3 grid(book_ceil_div(n, block.x), book_ceil_div(rows, block.y));

        matmul_kernel<<<grid, block>>>(a + top * k, b, c + top * n, rows, k, n);
        BOOK_CHECK_LAUNCH();
    }
}
