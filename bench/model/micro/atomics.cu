/* Atomic additions, by how many threads want the same place. */
#include "micro.h"

constexpr int TURNS = 64;

/* The first `lanes` of each warp add to one of `places` elements, `gap` apart. */
template <class T>
static __global__ void add_global(T *data, int lanes, unsigned places, unsigned gap)
{
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    T *place = data + (id / 32 * lanes + id % 32) % places * gap;
    if (id % 32 < lanes)
        for (int i = 0; i < TURNS; i++)
            atomicAdd(place, T(id));
}

template <class T> static __global__ void add_shared(float *sink, int lanes, unsigned places)
{
    __shared__ T cells[1024];
    cells[threadIdx.x] = 0;
    __syncthreads();
    if (threadIdx.x % 32 < lanes)
        for (int i = 0; i < TURNS; i++)
            atomicAdd(&cells[threadIdx.x % places], T(threadIdx.x + 1));
    __syncthreads();
    keep(sink, cells[0] == T(1) ? 0.123f : 0);
}

static __global__ void add_by_swapping(int *sum)
{
    for (int seen = *sum, guess = seen + 1; guess != seen;) {
        guess = seen;
        seen = atomicCAS(sum, guess, guess + 1);
    }
}

static __global__ void add_under_lock(int *lock, volatile float *sum)
{
    while (atomicCAS(lock, 0, 1))
        ;
    *sum = *sum + 1;
    __threadfence();
    atomicExch(lock, 0);
}

/* Each block waits for the one before it. */
static __global__ void pass_along(volatile unsigned *turn)
{
    while (*turn != blockIdx.x)
        ;
    __threadfence();
    *turn = (blockIdx.x + 1) % gridDim.x;
}

template <class T>
static void global_adds(const Bench &bench, const char *type, int lanes, unsigned places,
                        unsigned gap)
{
    double ms = device_ms([&] { add_global<<<1024, 256>>>((T *)bench.data, lanes, places, gap); });
    row(ms * bench.cycles_per_ms / (1024 * 8 * TURNS), "cycles a warp",
        "global %s add, %d lanes, %u places %u apart", type, lanes, places, gap);
}

template <class T> static void shared_adds(const Bench &bench, const char *type)
{
    for (int threads : {32, 256, 1024})
        for (int lanes : {1, 32})
            for (unsigned places : {1, 32, 1024}) {
                int blocks = 4096 / threads;
                double ms = device_ms([&] {
                    add_shared<T><<<blocks * bench.sms, threads>>>(bench.data, lanes, places);
                });
                row(ms * bench.cycles_per_ms / (128 * TURNS), "cycles a warp an SM",
                    "shared %s add, blocks of %d, %d lanes, %u places", type, threads, lanes,
                    places);
            }
}

void measure_atomics(const Bench &bench)
{
    int *word = reinterpret_cast<int *>(bench.data) + (1 << 26);

    for (int lanes : {1, 32}) {
        for (unsigned places : {1, 4, 8, 32, 256, 4096, 262144})
            global_adds<float>(bench, "float", lanes, places, 1);
        for (unsigned places : {32, 4096})
            global_adds<float>(bench, "float", lanes, places, 32);
        global_adds<double>(bench, "double", lanes, 1, 1);
        global_adds<int>(bench, "int", lanes, 1, 1);
        global_adds<unsigned long long>(bench, "64-bit", lanes, 1, 1);
    }
    shared_adds<float>(bench, "float");
    shared_adds<int>(bench, "int");
    for (int blocks : {32, 256, 1024, 4096}) {
        double scale = bench.cycles_per_ms / blocks;
        row(device_ms([&] { add_by_swapping<<<blocks, 1>>>(word); }) * scale, "cycles a thread",
            "add by compare-and-swap, %d threads", blocks);
        row(device_ms([&] { add_under_lock<<<blocks, 1>>>(word + 64, bench.data); }) * scale,
            "cycles a thread", "add under a lock, %d threads", blocks);
        row(device_ms([&] { pass_along<<<blocks, 1>>>((unsigned *)word + 128); }) * scale,
            "cycles a thread", "passing a turn along, %d threads", blocks);
    }
}
