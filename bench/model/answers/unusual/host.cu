/* Answers in which the host computes, or keeps something from one call to the next. */
#include "../pipeline.h"

static __global__ void multiply(const float *a, const float *b, float *products)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    products[i] = a[i] * b[i];
}

static __global__ void block_sums(const float *a, const float *b, size_t n, float *sums)
{
    float sum = shuffle_sum(strided_products(a, b, n));
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

static float add_up(const float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum;
}

ANSWER(DOT, remembers_properties)
{
    static cudaDeviceProp properties;
    if (!properties.multiProcessorCount)
        cudaGetDeviceProperties(&properties, 0);
    cudaMemsetAsync(c, 0, sizeof(float));
    add_dot<<<properties.multiProcessorCount * 8, 256>>>(a, b, n, c);
}

ANSWER(DOT, pooled_scratch)
{
    float *sum;
    cudaMallocAsync(&sum, sizeof(float), 0);
    cudaMemsetAsync(sum, 0, sizeof(float));
    add_dot<<<1024, 256>>>(a, b, n, sum);
    cudaMemcpyAsync(c, sum, sizeof(float), cudaMemcpyDeviceToDevice);
    cudaFreeAsync(sum, 0);
}

ANSWER(DOT, managed_scratch)
{
    float *sums;
    cudaMallocManaged(&sums, 1024 * sizeof(float));
    block_sums<<<1024, 256>>>(a, b, n, sums);
    cudaDeviceSynchronize();
    float sum = add_up(sums, 1024);
    cudaMemcpy(c, &sum, sizeof sum, cudaMemcpyHostToDevice);
    cudaFree(sums);
}

ANSWER(DOT, host_adds_a_million)
{
    std::vector<float> sums(n / 32);
    float *on_device;
    cudaMalloc(&on_device, sums.size() * sizeof(float));
    block_sums<<<sums.size(), 32>>>(a, b, n, on_device);
    cudaMemcpy(sums.data(), on_device, sums.size() * sizeof(float), cudaMemcpyDeviceToHost);
    float sum = add_up(sums.data(), sums.size());
    cudaMemcpy(c, &sum, sizeof sum, cudaMemcpyHostToDevice);
    cudaFree(on_device);
}

ANSWER(DOT_MAPPED, host_adds_products)
{
    static float *products;
    if (!products)
        cudaHostAlloc(&products, n * sizeof(float), cudaHostAllocMapped);
    multiply<<<n / 256, 256>>>(a, b, products);
    cudaDeviceSynchronize();
    *c = add_up(products, n);
}

ANSWER(DOT_MAPPED, host_checks_the_result)
{
    double expected = 0;
    for (size_t i = 0; i < n; i++)
        expected += a[i] * b[i];
    *c = dot_in_place(a, b, n, 1024, 256);
    c[1] = *c - expected;
}

ANSWER(DOT_COPY, through_vectors)
{
    std::vector<float> x(a, a + n), y(b, b + n);
    *c = dot_copied(x.data(), y.data(), n, n, 1024);
}
