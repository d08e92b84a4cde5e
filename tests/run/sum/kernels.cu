#include "sum.h"

#include <cstdio>

__device__ int offset = 100;
static __device__ int own = 20;

__device__ int scaled(int x)
{
    printf("the other file's function\n");
    return SCALE * x + own;
}

static __global__ void clear(int *v)
{
    v[threadIdx.x] = 0; // BLAME
}

void overrun(int *v)
{
    clear<<<1, MOST + 1>>>(v);
}
