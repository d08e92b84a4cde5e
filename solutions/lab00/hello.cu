/* Lab 0: a whole program, with its steps done. */
#include <stdio.h>
#include <stdlib.h>

/* A runtime call reports failure only through its return value, so look at every one.
 * The later labs get the same check from book.h, as HANDLE_ERROR. */
#define CHECK(call) check(call, __LINE__)

static void check(cudaError_t status, int line)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "hello.cu:%d: %s\n", line, cudaGetErrorString(status));
        exit(EXIT_FAILURE);
    }
}

__global__ void hello(void)
{
    /* Count the threads in the blocks before this one, then those before it in its own block. */
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;

    printf("Hello from thread %u of block %u, number %u overall\n", threadIdx.x, blockIdx.x, index);
}

int main(void)
{
    /* Blocks run in any order. A block holds at most 1024 threads: with more, the launch is
     * refused, and only cudaGetLastError says so. */
    const int blocks = 3, threads = 4;
    cudaEvent_t start, stop;
    float ms;

    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));

    CHECK(cudaEventRecord(start));
    hello<<<blocks, threads>>>();
    CHECK(cudaGetLastError()); /* A launch returns nothing: ask whether it was accepted. */
    CHECK(cudaEventRecord(stop));

    /* The launch only queued the kernel. Wait for it, or its output is lost. */
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaEventElapsedTime(&ms, start, stop));
    printf("%d threads said hello in %.3f ms\n", blocks * threads, ms);

    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    return 0;
}
