#include "scalar.h"

void scalar_add(float *sum, const float *a, const float *b, int n)
{
    for (int i = 0; i < n; i++)
        sum[i] = a[i] + b[i];
}

void scalar_dot(float *total, const float *a, const float *b, int n)
{
    float sum = 0;

    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    *total = sum;
}

void scalar_matmul(float *product, const float *a, const float *b, int n)
{
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            float sum = 0;

            for (int k = 0; k < n; k++)
                sum += a[row * n + k] * b[k * n + column];
            product[row * n + column] = sum;
        }
    }
}
