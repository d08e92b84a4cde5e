/* The call that the matrix labs' drivers share. */
#pragma once

#include "driver/driver.h"

typedef void Matmul(const float *a, const float *b, float *c, int m, int k, int n);

static inline void drive_matmul(Call *call, Matmul *matmul)
{
    const float *a = (const float *)call_on_device(call, "a");
    const float *b = (const float *)call_on_device(call, "b");
    float *c = (float *)call_on_device(call, "c");
    int m = (int)call_size(call, "m");
    int k = (int)call_size(call, "k");
    int n = (int)call_size(call, "n");

    call_begin(call);
    matmul(a, b, c, m, k, n);
    call_end(call);
}
