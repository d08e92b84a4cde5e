#include "sum.h"

#include <cstdio>
#include <cuda_runtime_api.h>

void print_first(const int *v)
{
    int first;

    cudaMemcpy(&first, v, sizeof first, cudaMemcpyDeviceToHost);
    printf("sum %d\n", first);
}
