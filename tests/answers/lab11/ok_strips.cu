// about: Each thread keeps a column of 8 cells, which earns a middle rung of the ladder.
// expect: output=full safety=full method=full speed=some
#include "book.h"
#include "lab.h"

enum { BM = 64, BN = 64, BK = 8, TM = 8 };

__global__ void strips(int M, int N, int K, const float *A, const float *B, float *C)
{
    __shared__ float As[BM * BK], Bs[BK * BN];
    const int t = threadIdx.x, strip = t / BN * TM;
    const int top = blockIdx.y * BM, x = blockIdx.x * BN + t % BN;
    float results[TM] = {0};

    for (int p = 0; p < K; p += BK) {
        As[t] = top + t / BK < M && p + t % BK < K ? A[(top + t / BK) * K + p + t % BK] : 0.f;
        Bs[t] = p + t / BN < K && x < N ? B[(p + t / BN) * N + x] : 0.f;
        __syncthreads();
        for (int q = 0; q < BK; ++q)
            for (int i = 0; i < TM; ++i)
                results[i] += As[(strip + i) * BK + q] * Bs[q * BN + t % BN];
        __syncthreads();
    }
    for (int i = 0; i < TM; ++i)
        if (top + strip + i < M && x < N)
            C[(top + strip + i) * N + x] = results[i];
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    strips<<<dim3((n + BN - 1) / BN, (m + BM - 1) / BM), BM * BN / TM>>>(m, n, k, a, b, c);
}
