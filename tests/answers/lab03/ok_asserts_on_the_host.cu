// about: Copies A, B and C back, and asserts that the CPU agrees about the first row.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

#include <cassert>
#include <vector>

__global__ void naive(const float *a, const float *b, float *c, int m, int k, int n)
{
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    if (row >= m || col >= n)
        return;

    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[row * k + i] * b[i * n + col];
    c[row * n + col] = sum;
}

void matmul_device(const float *a, const float *b, float *c, int m, int k, int n)
{
    std::vector<float> a_row(k), all_b(k * n), c_row(n);

    naive<<<dim3(book_ceil_div(n, 16), book_ceil_div(m, 16)), dim3(16, 16)>>>(a, b, c, m, k, n);
    cudaMemcpy(a_row.data(), a, k * sizeof(float), cudaMemcpyDeviceToHost);
    cudaMemcpy(all_b.data(), b, k * n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaMemcpy(c_row.data(), c, n * sizeof(float), cudaMemcpyDeviceToHost);
    for (int col = 0; col < n; col++) {
        double sum = 0, magnitude = 0;
        for (int i = 0; i < k; i++) {
            sum += (double)a_row[i] * all_b[i * n + col];
            magnitude += fabs((double)a_row[i] * all_b[i * n + col]);
        }
        assert(fabs(c_row[col] - sum) <= 1e-4 * magnitude);
    }
}
