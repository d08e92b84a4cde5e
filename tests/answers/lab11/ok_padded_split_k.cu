// about: The matrices are copied into padded ones, and two halves of k meet through atomics.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

#include <initializer_list>

constexpr int PAD = 32;

__global__ void half_product(const float4 *a, const float *b, float *c, int k, int n)
{
    const int row = blockIdx.y * blockDim.y + threadIdx.y, col = blockIdx.x * PAD + threadIdx.x;
    float sum = 0;

    for (int i = blockIdx.z * k / 2; i < (blockIdx.z + 1) * k / 2; i += 4) {
        const float4 v = a[(row * k + i) / 4];

        sum += v.x * b[i * n + col] + v.y * b[(i + 1) * n + col] + v.z * b[(i + 2) * n + col] +
               v.w * b[(i + 3) * n + col];
    }
    atomicAdd(&c[row * n + col], sum);
}

static float *zeros(int rows, int cols)
{
    float *matrix;

    HANDLE_ERROR(cudaMalloc(&matrix, sizeof(float) * rows * cols));
    HANDLE_ERROR(cudaMemset(matrix, 0, sizeof(float) * rows * cols));
    return matrix;
}

static void copy_rows(float *to, int to_cols, const float *from, int from_cols, int rows)
{
    HANDLE_ERROR(cudaMemcpy2D(to, to_cols * sizeof(float), from, from_cols * sizeof(float),
                              min(to_cols, from_cols) * sizeof(float), rows,
                              cudaMemcpyDeviceToDevice));
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    const int M = (m + 3) / 4 * 4, K = (k + 7) / 8 * 8, N = (n + PAD - 1) / PAD * PAD;
    float *A = zeros(M, K), *B = zeros(K, N), *C = zeros(M, N);

    copy_rows(A, K, a, k, m);
    copy_rows(B, N, b, n, k);
    half_product<<<dim3(N / PAD, M / 4, 2), dim3(PAD, 4)>>>((float4 *)A, B, C, K, N);
    copy_rows(c, n, C, N, m);
    for (float *matrix : {A, B, C})
        HANDLE_ERROR(cudaFree(matrix));
}
