/* Lab 9's experiment, with a[i] = b[i] = i: where an int overflows and a float rounds, what an
 * index that uses only x does to a sum, and how atomic float sums change from run to run. */
#include "experiment.h"
#include "lab.h"

#include <math.h>

enum { LONGEST = 1000000, RUNS = 6 };

static int ramp[LONGEST];
static float float_ramp[LONGEST];

static long long cpu_sum(size_t n)
{
    long long sum = 0;

    for (size_t i = 0; i < n; i++)
        sum += (long long)ramp[i] * ramp[i];
    return sum;
}

/* Each thread adds its sum of i * i to the total, in the type Number. It looks only at x, which is
 * right as long as the launch has one dimension. */
template <typename Number> static __global__ void add_squares(size_t n, Number *total)
{
    Number sum = 0;

    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += (Number)i * (Number)i;
    atomicAdd(total, sum);
}

template <typename Number> static Number gpu_sum(size_t n, dim3 grid, dim3 block)
{
    Number total, *dev_total;

    HANDLE_ERROR(cudaMalloc(&dev_total, sizeof total));
    HANDLE_ERROR(cudaMemset(dev_total, 0, sizeof total));
    add_squares<<<grid, block>>>(n, dev_total);
    BOOK_CHECK_LAUNCH();
    HANDLE_ERROR(cudaMemcpy(&total, dev_total, sizeof total, cudaMemcpyDeviceToHost));
    HANDLE_ERROR(cudaFree(dev_total));
    return total;
}

/* The 32-bit sum is unsigned, whose wrapping is defined, and is shown as the int of the same bits.
 */
static void print_types(void)
{
    static const struct {
        size_t n;
        const char *text;
    } lengths[] = {{100, "100"}, {1000, "1,000"}, {10000, "10,000"}, {LONGEST, "1,000,000"}};

    printf("%9s  %18s  %11s  %18s\n", "n", "exact", "32-bit int", "float, one thread");
    for (auto length : lengths) {
        long long exact = dot_exact(ramp, ramp, length.n, 64, 256);

        experiment_require(exact == cpu_sum(length.n), "dot_exact");
        printf("%9s  %18lld  %11d  %18.0f\n", length.text, exact,
               (int)gpu_sum<unsigned>(length.n, 64, 256), gpu_sum<float>(length.n, 1, 1));
    }
}

static void print_shapes(size_t n)
{
    static const dim3 shapes[][2] = {
        {{1}, {1}},       {{4}, {64}},     {{1}, {2, 2}},
        {{2, 2}, {2, 2}}, {{3}, {16, 16}}, {{3, 2, 2}, {7, 3, 5}},
    };
    double expected = (double)cpu_sum(n);

    printf("\nAgainst the CPU's sum, for n = %zu:\n", n);
    printf("%12s  %12s  %14s  %14s  %21s\n", "blocks", "threads", "index by x only",
           "your dot_exact", "your dot_reproducible");
    for (const dim3 *shape : shapes) {
        dim3 grid = shape[0], block = shape[1];
        bool exact = dot_exact(ramp, ramp, n, grid, block) == cpu_sum(n);
        double real = dot_reproducible(float_ramp, float_ramp, n, grid, block);

        printf("%3u x %2u x %u  %3u x %2u x %u  %9.0f times  %14s  %14s %.0e\n", grid.x, grid.y,
               grid.z, block.x, block.y, block.z,
               gpu_sum<unsigned long long>(n, grid, block) / expected, exact ? "agrees" : "DIFFERS",
               "off by", fabs(real / expected - 1));
    }
}

static int count_distinct(const float *values)
{
    int distinct = 0;

    for (int i = 0; i < RUNS; i++) {
        int first = 0;

        while (values[first] != values[i] && first < i)
            first++;
        distinct += first == i;
    }
    return distinct;
}

static void print_runs(void)
{
    float atomic[RUNS], yours[RUNS];

    printf("\nThe same float sum, %d times, for n = %d on 256 blocks of 256 threads:\n", RUNS,
           LONGEST);
    printf("%9s  %18s  %21s\n", "run", "atomicAdd", "your dot_reproducible");
    for (int run = 0; run < RUNS; run++) {
        atomic[run] = gpu_sum<float>(LONGEST, 256, 256);
        yours[run] = dot_reproducible(float_ramp, float_ramp, LONGEST, 256, 256);
        printf("%9d  %18.0f  %21.0f\n", run + 1, atomic[run], yours[run]);
    }
    printf("\nIn %d runs, atomicAdd gave %d different sum(s), and your dot_reproducible gave %d.\n",
           RUNS, count_distinct(atomic), count_distinct(yours));
}

int main(void)
{
    for (int i = 0; i < LONGEST; i++) {
        ramp[i] = i;
        float_ramp[i] = (float)i;
    }
    experiment_require(dot_exact(ramp, ramp, 100, 1, 32) == cpu_sum(100), "dot_exact");
    experiment_require(dot_reproducible(float_ramp, float_ramp, 100, 1, 32) == cpu_sum(100),
                       "dot_reproducible");

    printf("The sum of i * i for every i below n, on %s.\n\n",
           experiment_simulated() ? "the simulated GPU" : "this machine's GPU");
    print_types();
    print_shapes(10000);
    print_runs();
    return 0;
}
