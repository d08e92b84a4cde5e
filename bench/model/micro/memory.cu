/* The latency and the bandwidth of each level of memory. */
#include "micro.h"

constexpr int HOPS = 1 << 13;

/* The data are zeros, but each address waits for the load before it. */
static __global__ void chase(const int *data, size_t start, unsigned mask, unsigned step,
                             float *sink)
{
    unsigned at = 0;
    for (int i = 0; i < HOPS; i++)
        at = (at + step + data[start + at]) & mask;
    keep(sink, at == 1 ? 0.123f : 0);
}

static __global__ void chase_shared(float *sink)
{
    __shared__ volatile int cells[32];
    int at = cells[threadIdx.x] = threadIdx.x;
    for (int i = 0; i < HOPS; i++)
        at = cells[at];
    keep(sink, at == 33 ? 0.123f : 0);
}

static __device__ float total(float value)
{
    return value;
}

static __device__ float total(float4 value)
{
    return value.x + value.y + value.z + value.w;
}

/* Reads `count` elements `stride` apart, past L1, wrapping at `span`; LOADS at a time. */
template <class T, int LOADS>
static __global__ void read_strided(const T *data, unsigned count, unsigned stride, unsigned span,
                                    float *sink)
{
    unsigned threads = gridDim.x * blockDim.x;
    float sum = 0;
#pragma unroll 1
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += LOADS * threads) {
        T values[LOADS];
        for (int j = 0; j < LOADS; j++)
            values[j] = __ldcg(&data[(i + j * threads) * stride & (span - 1)]);
        for (T value : values)
            sum += total(value);
    }
    keep(sink, sum);
}

template <class T>
static __global__ void write_strided(T *data, unsigned count, unsigned stride, unsigned span)
{
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        data[i * stride & (span - 1)] = T();
}

static __global__ void copy(const float4 *from, float4 *to)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    to[i] = from[i];
}

static __global__ void reread(const float4 *data, unsigned count, int passes, float *sink)
{
    float sum = 0;
    for (int pass = 0; pass < passes; pass++)
        for (unsigned i = (blockIdx.x + pass * 37) % gridDim.x * blockDim.x + threadIdx.x;
             i < count; i += gridDim.x * blockDim.x)
            sum += total(__ldcg(&data[i]));
    keep(sink, sum);
}

static void latencies(const Bench &bench, const int *mapped)
{
    const int *data = reinterpret_cast<const int *>(bench.data);
    double per_hop = bench.cycles_per_ms / HOPS;
    size_t fresh = 0;

    row(device_ms([&] { chase_shared<<<1, 32>>>(bench.data); }) * per_hop, "cycles",
        "latency of shared memory");
    row(device_ms([&] { chase<<<1, 1>>>(data, 0, 255, 32, bench.data); }) * per_hop, "cycles",
        "latency of L1");
    row(device_ms([&] { chase<<<1, 1>>>(data, 0, ~0u, 32, bench.data); }) * per_hop, "cycles",
        "latency of L2");
    for (unsigned step : {8, 16, 32, 1024})
        row(device_ms([&] { chase<<<1, 1>>>(data, fresh += HOPS * 1024, ~0u, step, bench.data); }) *
                per_hop,
            "cycles", "latency of DRAM, %u bytes a hop", step * 4);
    row(device_ms([&] { chase<<<1, 1>>>(mapped, 0, ~0u, 1024, bench.data); }) * per_hop, "cycles",
        "latency of mapped memory");
    row(device_ms([&] { chase<<<1, 1>>>(mapped, 0, 255, 32, bench.data); }) * per_hop, "cycles",
        "latency of mapped memory, read again");
    for (unsigned lines : {1024, 2048, 4096})
        row(device_ms([&] { chase<<<1, 1>>>(data, 0, lines * 32 - 1, 32, bench.data); }) * per_hop,
            "cycles", "latency round %u lines", lines);
}

template <class T, int LOADS> static void in_flight(const Bench &bench, int blocks, int threads)
{
    const T *data = reinterpret_cast<T *>(bench.data);
    unsigned span = DATA_FLOATS * sizeof(float) / sizeof(T);
    unsigned count = std::min<size_t>(span, size_t(blocks) * threads * LOADS * 4096);
    double ms = median_of([&] {
        /* Reading everything leaves the start of the data out of L2. */
        read_strided<T, 8><<<2 * bench.sms, 1024>>>(data, span / 8 * 7, 1, span, bench.data);
        BookTimer timer = book_timer_start();
        read_strided<T, LOADS><<<blocks, threads>>>(data, count, 1, span, bench.data);
        return book_timer_stop(timer);
    });
    row(double(count) * sizeof(T) / ms / 1e6, "GB/s",
        "DRAM read, %d blocks of %d, %d loads of %zu bytes", blocks, threads, LOADS, sizeof(T));
}

/* Cycles that an SM takes over each warp's request, with `blocks` blocks of 1024 threads. */
static void strides(const Bench &bench, const char *level, float *data, unsigned span, int blocks,
                    unsigned most)
{
    for (unsigned stride : {1, 2, 8, 16, 32, 64, 1025}) {
        unsigned count = span > (1 << 22) ? std::min(most, span / std::min(stride, 64u)) : most;
        double scale = bench.cycles_per_ms * std::min(blocks, bench.sms) / (count / 32);
        double reading = device_ms([&] {
            read_strided<float, 8><<<blocks, 1024>>>(data, count, stride, span, bench.data);
        });
        double writing =
            device_ms([&] { write_strided<<<blocks, 1024>>>(data, count, stride, span); });
        row(reading * scale, "cycles a warp an SM", "%s read, %d blocks, stride %u", level, blocks,
            stride);
        row(writing * scale, "cycles a warp an SM", "%s write, %d blocks, stride %u", level, blocks,
            stride);
    }
}

void measure_memory(const Bench &bench)
{
    float4 *wide = reinterpret_cast<float4 *>(bench.data);
    float *mapped = nullptr;

    HANDLE_ERROR(cudaHostAlloc(&mapped, 64 << 20, cudaHostAllocMapped));
    memset(mapped, 0, 64 << 20);
    latencies(bench, reinterpret_cast<int *>(mapped));
    for (int blocks : {1, bench.sms, 2 * bench.sms})
        for (int threads : {32, 256, 512, 1024}) {
            in_flight<float, 1>(bench, blocks, threads),
                in_flight<float, 2>(bench, blocks, threads);
            in_flight<float, 8>(bench, blocks, threads),
                in_flight<float4, 2>(bench, blocks, threads);
        }
    row(DATA_FLOATS * 4 / device_ms([&] {
            copy<<<DATA_FLOATS / 8 / 256, 256>>>(wide, wide + DATA_FLOATS / 8);
        }) / 1e6,
        "GB/s", "DRAM copy");
    for (unsigned megabytes : {8, 16, 24, 32, 40, 48, 64, 96}) {
        double ms = device_ms(
            [&] { reread<<<2 * bench.sms, 1024>>>(wide, megabytes << 16, 32, bench.data); });
        row(32.0 * (megabytes << 20) / ms / 1e6, "GB/s", "rereading %u MiB", megabytes);
    }
    strides(bench, "L2", bench.data, 1 << 21, 2 * bench.sms, 1 << 27);
    strides(bench, "L2", bench.data, 1 << 21, 1, 1 << 21);
    strides(bench, "DRAM", bench.data, DATA_FLOATS, 2 * bench.sms, DATA_FLOATS);
    strides(bench, "mapped", mapped, 1 << 24, 32, 1 << 22);
    HANDLE_ERROR(cudaFreeHost(mapped));
}
