/* What lab 11 is timed against on a real card: cuBLAS, in plain fp32. */
#include "book.h"
#include "lab.h"

#include <cublas_v2.h>

static void require(cublasStatus_t status)
{
    if (status == CUBLAS_STATUS_SUCCESS)
        return;
    fprintf(stderr, "cuBLAS failed: %s\n", cublasGetStatusString(status));
    exit(EXIT_FAILURE);
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    static cublasHandle_t handle; /* Made by the first call, which is a warm-up. */
    const float one = 1, zero = 0;

    if (!handle)
        require(cublasCreate(&handle));
    /* cuBLAS is column-major, so it sees each matrix transposed: ask it for C' = B' A'. */
    require(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
}
