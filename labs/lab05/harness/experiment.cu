/* Lab 5's experiment: the textbook's 32 blocks against a grid that fills the card, and against an
 * atomic for every element. */
#include "experiment_dot.h"
#include "lab.h"

#include <initializer_list>

static __global__ void atomic_per_element(const float *a, const float *b, size_t n, float *total)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        atomicAdd(total, a[i] * b[i]);
}

/* The time of dot(), which must leave `expected` in *total. */
template <typename Dot>
static double time_dot(const char *name, float *total, float expected, Dot dot)
{
    float got;
    double ms = experiment_time_ms([&] {
        HANDLE_ERROR(cudaMemsetAsync(total, 0, sizeof(float)));
        dot();
    });

    HANDLE_ERROR(cudaMemcpy(&got, total, sizeof got, cudaMemcpyDeviceToHost));
    experiment_require(got == expected, name);
    return ms;
}

static void print_row(const char *name, size_t n, double ms)
{
    printf("%-30s%9.4f%9.1f\n", name, ms, experiment_gbs(2.0 * n * sizeof(float), ms));
}

int main(void)
{
    size_t n = experiment_dot_length();
    float *host_a = experiment_vector(n), *host_b = experiment_vector(n);
    float *a = experiment_upload(host_a, n), *b = experiment_upload(host_b, n);
    float expected = (float)experiment_cpu_dot(host_a, host_b, n);
    float *partial, *total;
    cudaDeviceProp prop;

    HANDLE_ERROR(cudaGetDeviceProperties(&prop, 0));
    HANDLE_ERROR(cudaMalloc(&partial, 4096 * sizeof(float)));
    HANDLE_ERROR(cudaMalloc(&total, sizeof(float)));

    double yours =
        time_dot("dot_device", total, expected, [&] { dot_device(a, b, n, partial, total); });
    double few = time_dot("The small grid", total, expected,
                          [&] { experiment_dot_kernel<<<32, 256>>>(a, b, n, total); });
    double many = time_dot("The full grid", total, expected,
                           [&] { experiment_dot_kernel<<<1024, 256>>>(a, b, n, total); });
    double atomics = time_dot("An atomic for every element", total, expected, [&] {
        atomic_per_element<<<book_ceil_div(n, 256), 256>>>(a, b, n, total);
    });

    printf("A dot product of %zu floats. Times are %s, which has %d SMs.\n\n", n,
           experiment_label(), prop.multiProcessorCount);
    printf("%-30s%9s%9s\n", "", "ms", "GB/s");
    print_row("32 blocks of 256 threads", n, few);
    print_row("1024 blocks of 256 threads", n, many);
    print_row("an atomic for every element", n, atomics);
    print_row("your dot_device", n, yours);
    printf(
        "\nAgainst 1024 blocks, 32 take %.1f times as long, and an atomic for every element %.0f "
        "times.\n",
        few / many, atomics / many);

    for (float *on_device : {a, b, partial, total})
        HANDLE_ERROR(cudaFree(on_device));
    free(host_a);
    free(host_b);
    return 0;
}
