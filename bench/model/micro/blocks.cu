/* Starting kernels and blocks. */
#include "micro.h"

static __global__ void nothing()
{
}

/* Holds the stream while the host fills the queue behind it. */
static __global__ void hold(long long cycles)
{
    for (long long start = clock64(); clock64() - start < cycles;)
        ;
}

template <class Work> static double queued_us(Work work)
{
    return median_of([&] {
        hold<<<1, 1>>>(10000000);
        BookTimer timer = book_timer_start();
        for (int i = 0; i < 500; i++)
            work();
        return book_timer_stop(timer) * 1e3 / 500;
    });
}

void measure_blocks(const Bench &bench)
{
    const int blocks = 1 << 20;

    row(host_ms([] {}) * 1e3, "us", "sync of an idle device");
    row(host_ms([] { nothing<<<1, 32>>>(); }) * 1e3, "us", "launch and sync");
    row(host_ms([] {
            for (int i = 0; i < 5000; i++)
                nothing<<<1, 32>>>();
        }) / 5,
        "us", "launch, back to back");
    row(queued_us([] { nothing<<<1, 32>>>(); }), "us", "launch, already queued");
    row(queued_us([&] { cudaMemsetAsync(bench.data, 0, 4); }), "us", "set, already queued");
    for (int threads = 32; threads <= 1024; threads *= 2) {
        double ms = device_ms([&] { nothing<<<blocks, threads>>>(); });
        row(ms * bench.cycles_per_ms * bench.sms / blocks, "cycles a block an SM",
            "empty blocks of %d", threads);
    }

    /* So much shared memory that an SM holds one block, and the gap between two shows. */
    int most = 0;
    HANDLE_ERROR(cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
    HANDLE_ERROR(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, most));
    for (int threads : {32, 256, 1024}) {
        double ms = device_ms([&] { nothing<<<blocks, threads, most>>>(); });
        row(ms * bench.cycles_per_ms * bench.sms / blocks, "cycles", "turnover of a block of %d",
            threads);
    }
}
