// about: Tiles of 12 in dynamic shared memory, with a short last step in place of zeros.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

extern __shared__ float pool[];

__global__ void staged(const float *lhs, const float *rhs, float *out, int3 size, int side)
{
    float *left = pool, *right = pool + side * side;
    const int i = threadIdx.x / side, j = threadIdx.x % side;
    const int y = blockIdx.x * side + i, x = blockIdx.y * side + j;
    const bool mine = y < size.x && x < size.z;
    float dot = 0;

    for (int done = 0; done < size.y; done += side) {
        const int count = min(side, size.y - done);

        __syncthreads();
        if (y < size.x && j < count)
            left[threadIdx.x] = lhs[y * size.y + done + j];
        if (x < size.z && i < count)
            right[threadIdx.x] = rhs[(done + i) * size.z + x];
        __syncthreads();
        for (int p = 0; mine && p < count; ++p)
            dot += left[i * side + p] * right[p * side + j];
    }
    if (mine)
        out[y * size.z + x] = dot;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    const int side = 12;
    const dim3 grid(book_ceil_div(m, side), book_ceil_div(n, side));

    staged<<<grid, side * side, 2 * side * side * sizeof(float)>>>(a, b, c, make_int3(m, k, n),
                                                                   side);
}
