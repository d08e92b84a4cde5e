/* A program in the textbook's manner: its own imin and N, and calls that CUDA 13 removed. */
#include "../common/book.h"

#define imin(a, b) (a < b ? a : b)
const int N = 1000;

extern "C" int same_as_rand(void);
extern "C" int threads_ran(void);
void fail_in_cuda(void);

__global__ void square(int *values)
{
    values[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main(int argc, char **argv)
{
    int *values, last;
    cudaDeviceProp prop;

    if (argc > 1 && argv[1][0] == 'c')
        fail_in_cuda();
    HANDLE_NULL(argv[argc > 1 ? argc : 0]);

    HANDLE_ERROR(cudaGetDeviceProperties(&prop, 0));
    HANDLE_ERROR(cudaMalloc((void **)&values, N * sizeof(int)));
    square<<<1, imin(32, N)>>>(values);
    HANDLE_ERROR(cudaThreadSynchronize());
    HANDLE_ERROR(cudaMemcpy(&last, values + 31, sizeof last, cudaMemcpyDeviceToHost));
    HANDLE_ERROR(cudaFree(values));
    printf("square %d, overlap %d, random %d, threads %d\n", last, prop.deviceOverlap,
           same_as_rand(), threads_ran());
    return 0;
}
