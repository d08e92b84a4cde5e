/* Launches for the sampling and loop-skipping tests. Usage: scale CASE N. */
#include "driver/sim_hooks.h"

#include <cstdlib>
#include <cstring>

#define ID (size_t(blockIdx.x) * blockDim.x + threadIdx.x)

__global__ void one_each(const float *in, float *out, size_t n)
{
    if (ID < n)
        out[ID] = in[ID];
}

__global__ void striding(const float *in, float *out, size_t n)
{
    for (size_t i = ID; i < n; i += gridDim.x * blockDim.x)
        out[i] = in[i]; // overruns
}

__global__ void counting_down(const float *in, float *out, int n)
{
    for (int i = n - 1 - threadIdx.x; i >= 0; i -= blockDim.x)
        out[i] = in[i];
}

__global__ void row_each(const float *in, float *out, int side)
{
    for (int col = 0; col < side; col++) {
        float sum = 0;
        for (int k = 0; k < side; k++)
            sum += in[ID * side + k] * in[k * side + col];
        out[ID * side + col] = sum;
    }
}

/* Barriers in the loop, a guard that changes before its end, and a counter that wraps. */
__global__ void through_a_ring(const float *in, float *out, int n)
{
    __shared__ float ring[8][256];
    int slot = 0;

    for (int base = 0; base < n + 9000; base += 256, slot = (slot + 1) % 8) {
        int i = base + threadIdx.x;
        ring[slot][threadIdx.x] = i < n ? in[i] : 0;
        __syncthreads();
        if (i < n)
            out[i] = ring[slot][255 - threadIdx.x];
    }
}

/* No counter says when this ends. */
__global__ void wandering(const float *in, float *out, unsigned goal)
{
    for (unsigned at = 1; at != goal; at = at * 1664525 + 1013904223)
        out[at % 1024] = in[at % 1024];
}

static bool launch(const char *name, const float *in, float *out, size_t n)
{
    auto is = [name](const char *other) { return strcmp(name, other) == 0; };
    unsigned side = 1 << __builtin_ctzll(n) / 2;

    if (is("one-each"))
        one_each<<<(n + 255) / 256, 256>>>(in, out, n);
    else if (is("spare-blocks"))
        one_each<<<n / 20, 256>>>(in, out, n);
    else if (is("last-block-overruns"))
        one_each<<<n / 256 + 1, 256>>>(in, out, n + 1);
    else if (is("one-thread"))
        striding<<<1, 1>>>(in, out, n);
    else if (is("few-blocks"))
        striding<<<3, 96>>>(in, out, n);
    else if (is("last-turn-overruns"))
        striding<<<1, 32>>>(in, out, n + 1);
    else if (is("counting-down"))
        counting_down<<<1, 100>>>(in, out, n);
    else if (is("row-each"))
        row_each<<<side / 64, 64>>>(in, out, side);
    else if (is("ring"))
        through_a_ring<<<1, 256>>>(in, out, n);
    else if (is("wandering"))
        wandering<<<1, 1>>>(in, out, 0);
    else if (is("many-launches"))
        for (size_t at = 0; at < n; at += 64)
            one_each<<<1, 64>>>(in + at, out + at, n - at);
    else
        return false;
    return true;
}

int main(int argc, char **argv)
{
    size_t n = argc == 3 ? strtoull(argv[2], nullptr, 10) : 0;
    float *in, *out;

    if (n == 0)
        return 2;
    cudaMalloc(&in, n * sizeof(float));
    cudaMalloc(&out, n * sizeof(float));
    cudaMemset(in, 0, n * sizeof(float));
    cudalabSimBegin();
    bool known = launch(argv[1], in, out, n);
    cudalabSimEnd();
    cudaFree(in);
    cudaFree(out);
    return known ? 0 : 2;
}
