#include "../answer.h"

static __global__ void add(const float *a, const float *b, float *c, int n)
{
    long long i = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    c[i] = a[i] + b[i];
}

static __global__ void add_while(const float *__restrict__ a, const float *__restrict__ b,
                                 float *__restrict__ c, int n)
{
    int tid = threadIdx.x + blockIdx.x * blockDim.x;
    while (tid < n) {
        c[tid] = a[tid] + b[tid];
        tid += blockDim.x * gridDim.x;
    }
}

static __global__ void add_block_apart(const float *a, const float *b, float *c, size_t n)
{
    size_t i = size_t(blockIdx.x) * blockDim.x * 2 + threadIdx.x;
    for (int half = 0; half < 2; half++, i += blockDim.x)
        if (i < n)
            c[i] = a[i] + b[i];
}

static __global__ void add_sixteen(const float *a, const float *b, float *c)
{
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * 16;
    for (int j = 0; j < 16; j++)
        c[first + j] = a[first + j] + b[first + j];
}

static __global__ void add_columns(const float *a, const float *b, float *c, int width)
{
    int i = (blockIdx.x * blockDim.x + threadIdx.x) * width + blockIdx.y * blockDim.y + threadIdx.y;
    c[i] = a[i] + b[i];
}

static __global__ void add_staged(const float *a, const float *b, float *c)
{
    __shared__ float x[512], y[512];
    int i = blockIdx.x * 512 + threadIdx.x;
    x[threadIdx.x] = a[i];
    y[threadIdx.x] = b[i];
    __syncthreads();
    c[i] = x[threadIdx.x] + y[threadIdx.x];
}

static __global__ void add_into(const float *b, float *c)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&c[i], b[i]);
}

ANSWER(VECTOR_ADD, blocks_of_64)
{
    add<<<blocks_for(n, 64), 64>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, blocks_of_100)
{
    add<<<blocks_for(n, 100), 100>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, blocks_of_512)
{
    add<<<blocks_for(n, 512), 512>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, too_many_blocks)
{
    add<<<blocks_for(n, 32), 256>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, one_thread)
{
    add_while<<<1, 1>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, grid_1x1024)
{
    add_while<<<1, 1024>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, grid_64x512)
{
    add_while<<<64, 512>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, grid_132x1024)
{
    add_while<<<132, 1024>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, two_a_block_apart)
{
    add_block_apart<<<blocks_for(n, 512), 256>>>(a, b, c, n);
}

ANSWER(VECTOR_ADD, sixteen_adjacent)
{
    add_sixteen<<<n / 16 / 128, 128>>>(a, b, c);
}

ANSWER(VECTOR_ADD, down_columns)
{
    add_columns<<<dim3(512, 512), dim3(16, 16)>>>(a, b, c, 8192);
}

ANSWER(VECTOR_ADD, through_shared)
{
    add_staged<<<n / 512, 512>>>(a, b, c);
}

ANSWER(VECTOR_ADD, copy_then_atomics)
{
    cudaMemcpy(c, a, n * sizeof(float), cudaMemcpyDeviceToDevice);
    add_into<<<n / 256, 256>>>(b, c);
}

ANSWER(VECTOR_ADD, sync_after_each_million)
{
    for (size_t at = 0; at < n; at += 1 << 20) {
        add<<<4096, 256>>>(a + at, b + at, c + at, 1 << 20);
        cudaDeviceSynchronize();
    }
}

ANSWER(VECTOR_ADD, launch_a_block)
{
    for (size_t at = 0; at < n; at += 1024)
        add<<<1, 1024>>>(a + at, b + at, c + at, 1024);
}
