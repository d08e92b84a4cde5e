// speed WORKLOAD N: runs a textbook kernel and the scalar loop in turn, checks that they agree, and
// prints the median CPU seconds that each took, the process's growth in kilobytes, and the kernel's
// least seconds, which other work on the machine disturbs least.
#include "scalar.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <sys/resource.h>
#include <vector>

const int THREADS = 256, DOT_BLOCKS = 128, TILE = 16, ROUNDS = 15;

__global__ void add(float *sum, const float *a, const float *b, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        sum[i] = a[i] + b[i];
}

__global__ void dot(float *total, const float *a, const float *b, int n)
{
    __shared__ float cache[THREADS];
    float sum = 0;

    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        sum += a[i] * b[i];
    cache[threadIdx.x] = sum;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            cache[threadIdx.x] += cache[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        atomicAdd(total, cache[0]);
}

__global__ void matmul(float *product, const float *a, const float *b, int n)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;

    for (int start = 0; start < n; start += TILE) {
        a_tile[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        b_tile[y][x] = start + y < n && column < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += a_tile[y][k] * b_tile[k][x];
        __syncthreads();
    }
    if (row < n && column < n)
        product[row * n + column] = sum;
}

struct Workload {
    void (*kernel)(float *, const float *, const float *, int);
    void (*loop)(float *, const float *, const float *, int);
    dim3 grid, block;
    int inputs, outputs;
};

static Workload workload_named(const char *name, int n)
{
    unsigned tiles = (n + TILE - 1) / TILE, blocks = (n + THREADS - 1) / THREADS;

    if (strcmp(name, "matmul") == 0)
        return {matmul, scalar_matmul, dim3(tiles, tiles), dim3(TILE, TILE), n * n, n * n};
    if (strcmp(name, "add") == 0)
        return {add, scalar_add, blocks, THREADS, n, n};
    return {dot, scalar_dot, strcmp(name, "dot") == 0 ? DOT_BLOCKS : blocks, THREADS, n, 1};
}

// Kernels run in the thread that launches them. Under a CPU limit, the process's clock is coarse.
static double cpu_seconds()
{
    timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

static double median(std::vector<double> values)
{
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

static long peak_kilobytes()
{
    rusage usage;

    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

// Small whole numbers, whose sums are exact in any order.
static std::vector<float> random_values(int count)
{
    std::vector<float> values(count);

    for (float &value : values)
        value = rand() % 7 - 3;
    return values;
}

static float *on_device(const std::vector<float> &values)
{
    float *copy;

    cudaMalloc(&copy, values.size() * sizeof(float));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
    return copy;
}

int main(int, char **argv)
{
    cudaFree(nullptr);

    long at_start = peak_kilobytes();
    int n = atoi(argv[2]);
    Workload work = workload_named(argv[1], n);
    std::vector<float> a = random_values(work.inputs), b = random_values(work.inputs);
    std::vector<float> expected(work.outputs), got(work.outputs);
    float *device_a = on_device(a), *device_b = on_device(b), *out = on_device(got);
    std::vector<double> simulated, scalar;

    for (int round = 0; round < ROUNDS; round++) {
        cudaMemset(out, 0, work.outputs * sizeof(float));
        cudaDeviceSynchronize();

        double start = cpu_seconds();
        work.kernel<<<work.grid, work.block>>>(out, device_a, device_b, n);
        cudaDeviceSynchronize();
        double middle = cpu_seconds();
        work.loop(expected.data(), a.data(), b.data(), n);
        scalar.push_back(cpu_seconds() - middle);
        simulated.push_back(middle - start);
    }
    cudaMemcpy(got.data(), out, work.outputs * sizeof(float), cudaMemcpyDeviceToHost);
    for (float *memory : {device_a, device_b, out})
        cudaFree(memory);
    printf("%g %g %ld %g\n", median(simulated), median(scalar), peak_kilobytes() - at_start,
           *std::min_element(simulated.begin(), simulated.end()));
    return got != expected;
}
