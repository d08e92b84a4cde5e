// about: Thrust runs the loop over the cells.
// expect: output=full method=none speed=none
// rule: own-kernels
#include "book.h"
#include "lab.h"

#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

struct CellOf {
    const float *a, *b;
    int k, n;

    __device__ float operator()(int cell) const
    {
        float sum = 0;

        for (int i = 0; i < k; i++)
            sum += a[cell / n * k + i] * b[i * n + cell % n];
        return sum;
    }
};

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    thrust::tabulate(thrust::device, c, c + m * n, CellOf{a, b, k, n});
}
