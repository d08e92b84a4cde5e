// about: A one-dimensional grid, with the row and column found by division.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

static __global__ void cell_by_cell(const float *__restrict__ A, const float *__restrict__ B,
                                    float *C, long cells, int K, int N)
{
    const long cell = threadIdx.x + (long)blockDim.x * blockIdx.x;

    if (cell < cells) {
        const float *across = A + cell / N * K, *down = B + cell % N;
        float total = 0.f;

        for (const float *end = across + K; across != end; ++across, down += N)
            total = fmaf(*across, *down, total);
        C[cell] = total;
    }
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    const long cells = (long)m * n;

    cell_by_cell<<<(cells - 1) / 256 + 1, 256>>>(a, b, c, cells, k, n);
    HANDLE_ERROR(cudaDeviceSynchronize());
}
