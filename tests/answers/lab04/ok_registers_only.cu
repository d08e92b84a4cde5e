// about: Each thread keeps 4 x 4 cells in registers, with no shared memory at all.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

template <int R>
__global__ void outer_products(const float *A, const float *B, float *C, int M, int K, int N)
{
    const int r0 = R * (blockIdx.y * blockDim.y + threadIdx.y);
    const int c0 = R * blockIdx.x * blockDim.x + threadIdx.x;
    float acc[R][R] = {};

    if (r0 >= M || c0 >= N)
        return;
    for (int p = 0; p < K; ++p) {
        float x[R], y[R];

        for (int i = 0; i < R; ++i) {
            x[i] = A[min(r0 + i, M - 1) * K + p];
            y[i] = B[p * N + min(c0 + 32 * i, N - 1)];
        }
        for (int i = 0; i < R * R; ++i)
            acc[i / R][i % R] += x[i / R] * y[i % R];
    }
    for (int i = 0; i < R * R; ++i)
        if (r0 + i / R < M && c0 + i % R * 32 < N)
            C[(r0 + i / R) * N + c0 + i % R * 32] = acc[i / R][i % R];
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    outer_products<4><<<dim3((n + 127) / 128, (m + 15) / 16), dim3(32, 4)>>>(a, b, c, m, k, n);
}
