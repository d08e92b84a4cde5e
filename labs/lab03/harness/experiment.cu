/* Lab 3's experiment: the CPU against the GPU, and x picking the column against x picking the row.
 */
#include "experiment_matmul.h"
#include "lab.h"

/* For square matrices whose size is a multiple of the block's, only. */
__global__ static void square_product(const float *a, const float *b, float *c, int size,
                                      bool x_picks_row)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int cell = x_picks_row ? x * size + y : y * size + x;
    const float *along = a + cell / size * size, *down = b + cell % size;
    float total = 0;

    for (int term = 0; term < size; term++)
        total += along[term] * down[term * size];
    c[cell] = total;
}

static double time_mapping(const Matrices &p, dim3 block, bool x_picks_row)
{
    dim3 grid(p.n / block.x, p.n / block.y);

    return matrices_time_ms(p, "square_product", [&] {
        square_product<<<grid, block>>>(p.a, p.b, p.c, p.n, x_picks_row);
    });
}

/* The plain three loops on one core. They would take a minute, so a few rows stand for them all. */
static double time_cpu(const Matrices &p)
{
    const int rows = 8;
    volatile float cell; /* Or the compiler would drop the loops. */
    double ms = experiment_cpu_ms([&] {
        for (int row = 0; row < rows; row++)
            for (int col = 0; col < p.n; col++) {
                float sum = 0;

                for (int i = 0; i < p.k; i++)
                    sum += p.host_a[row * p.k + i] * p.host_b[i * p.n + col];
                cell = sum;
            }
    });

    return ms * p.m / rows;
}

static void print_row(const Matrices &p, const char *name, double ms)
{
    printf("%-38s %12.4f %10.1f\n", name, ms, matrices_gflops(p, ms));
}

int main(void)
{
    int size = (int)experiment_size(2048, 256);
    Matrices p = matrices_make(size, size, size);
    double yours =
        matrices_time_ms(p, "matmul_device", [&] { matmul_device(p.a, p.b, p.c, p.m, p.k, p.n); });
    double cpu = time_cpu(p);
    double by_column = time_mapping(p, dim3(32, 8), false);
    double by_row = time_mapping(p, dim3(32, 8), true);

    printf("Two %d x %d matrices. GPU times are %s.\n\n", size, size, experiment_label());
    printf("%-38s %12s %10s\n", "", "ms", "GFLOP/s");
    print_row(p, "one CPU core (scaled up from 8 rows)", cpu);
    print_row(p, "x picks the row,    32 x 8 threads", by_row);
    print_row(p, "x picks the row,    16 x 16 threads", time_mapping(p, dim3(16, 16), true));
    print_row(p, "x picks the column, 16 x 16 threads", time_mapping(p, dim3(16, 16), false));
    print_row(p, "x picks the column, 32 x 8 threads", by_column);
    print_row(p, "your matmul_device", yours);
    printf("\nThe same arithmetic takes %.1f times as long when x picks the row: a warp's loads "
           "then lie %zu bytes apart.\n",
           by_row / by_column, size * sizeof(float));
    matrices_free(p);
    return 0;
}
