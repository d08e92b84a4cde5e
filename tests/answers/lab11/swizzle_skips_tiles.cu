// about: Blocks are regrouped in pairs of rows, which loses tiles when the rows are odd in number.
// expect: output=some speed=none
// says: never written
#include "book.h"
#include "lab.h"

__global__ void multiply(const float *a, const float *b, float *c, int m, int k, int n)
{
    int id = blockIdx.y * gridDim.x + blockIdx.x, group = min(2, gridDim.y);
    int col = id / group % gridDim.x * 16 + threadIdx.x;
    int row = (id / (group * gridDim.x) * group + id % group) * 16 + threadIdx.y;
    float sum = 0;

    if (row >= m || col >= n)
        return;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    multiply<<<dim3((n + 15) / 16, (m + 15) / 16), dim3(16, 16)>>>(a, b, c, m, k, n);
}
