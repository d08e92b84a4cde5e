// Sums the numbers on standard input, with code from a .c, a .cpp and a second .cu file. Its
// argument says how it ends.
#include "book.h"
#include "sum.h"

#include <cstring>
#include <omp.h>
#include <unistd.h>

static __device__ int own = 1; // kernels.cu has one of the same name

__global__ void total(int *v, int n)
{
    for (int i = 1; i < n; i++)
        v[0] += v[i];
    v[0] = scaled(v[0]) + offset + own;
    printf("main's kernel\n");
}

__global__ void endless(int *v)
{
    for (unsigned long long i = 0; i != v[0] - 1ULL; i++)
        atomicAdd(v + 1, 1);
}

static void print_machine()
{
    cudaDeviceProp card;
    int count, threads = 0;

    cudaGetDeviceCount(&count);
    cudaGetDeviceProperties(&card, count - 1);
#pragma omp parallel num_threads(2) reduction(+ : threads)
    threads++;
    printf("%d x %s, %d threads\n", count, card.name, threads);
}

int main(int argc, char **argv)
{
    const char *ending = argc > 1 ? argv[1] : "0";
    int numbers[MOST], n = read_numbers(numbers), *v;

    print_machine();
    HANDLE_ERROR(cudaMalloc(&v, sizeof numbers));
    HANDLE_ERROR(cudaMemcpy(v, numbers, n * sizeof(int), cudaMemcpyHostToDevice));
    total<<<1, 1>>>(v, n);
    print_first(v);
    if (strstr(ending, "overrun"))
        overrun(v);
    if (strstr(ending, "kernel")) {
        cudaMemset(v, 0, sizeof numbers);
        endless<<<1, 32>>>(v);
    }
    for (volatile bool spin = strstr(ending, "spin"); spin;)
        continue;
    if (strstr(ending, "interrupt") && system("kill -INT $CUDALAB_PID") == 0)
        pause();
    if (!strstr(ending, "leak"))
        cudaFree(v);
    return atoi(ending);
}
