// Plays a lab's driver: calls between the hooks, for test_record.sh to read the record of.
#include "driver/sim_hooks.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <string>
#include <sys/resource.h>
#include <thread>

__global__ void copy(const float *from, float *to, size_t n)
{
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;

    if (i < n)
        to[i] = from[i];
}

__global__ void forever(volatile float *flag)
{
    while (*flag != 1)
        continue;
}

static size_t n;
static float *in, *out;

static void round_trip()
{
    size_t bytes = n * sizeof(float);
    float *from, *to;

    cudaMalloc(&from, bytes);
    cudaMalloc(&to, bytes);
    cudaMemcpy(from, in, bytes, cudaMemcpyHostToDevice);
    copy<<<(n + 255) / 256, 256>>>(from, to, n);
    cudaMemcpy(out, to, bytes, cudaMemcpyDeviceToHost);
    cudaFree(from);
    cudaFree(to);
}

// Both threads take a lock as they start and end, which orders nothing of their work.
static void in_threads(int second_device, bool lock_throughout)
{
    static std::mutex mutex;
    auto work = [=](int device, int dawdle) {
        std::unique_lock<std::mutex> lock(mutex);
        float *scratch;

        if (!lock_throughout)
            lock.unlock();
        for (volatile int i = 0; i < dawdle; i = i + 1)
            continue;
        cudaSetDevice(device);
        cudaMalloc(&scratch, n * sizeof(float));
        cudaMemcpy(scratch, in, n * sizeof(float), cudaMemcpyHostToDevice);
        cudaFree(scratch);
        if (!lock_throughout)
            lock.lock();
    };
    int dawdle = atoi(getenv("DAWDLE") ?: "0");
    std::thread first(work, 0, dawdle), second(work, second_device, -dawdle);

    first.join();
    second.join();
}

static void run(const std::string &what)
{
    if (what == "round-trip") {
        round_trip();
    } else if (what == "two-devices" || what == "one-device" || what == "locked") {
        in_threads(what != "one-device", what == "locked");
    } else if (what == "staged") {
        memcpy(out, in, n * sizeof(float));
    } else if (what == "no-wait") {
        cudaMemsetAsync(out, 0, n * sizeof(float));
    } else if (what == "carved") {
        cudalabSimLabel(in + 16, 40, "a", 0);
        cudalabSimLabel(in + 32, 80, "b", 0);
        copy<<<1, 40>>>(in, out, 40);
        cudaDeviceSynchronize();
    } else if (what == "many") {
        for (int i = 0; i < 5000; i++)
            copy<<<1, 1>>>(in, out, 1);
        cudaDeviceSynchronize();
    } else if (what == "forever") {
        forever<<<1, 1>>>(out);
    }
}

int main(int, char **argv)
{
    rusage usage;

    n = atol(argv[2]);
    if (cudaMallocHost(&in, n * sizeof(float)) || cudaMallocHost(&out, n * sizeof(float)))
        return 3;
    for (size_t i = 0; i < n && i < 1000; i++)
        in[i] = 2;
    out[0] = 0;
    cudalabSimLabel(in, n * sizeof(float), "in", 0);
    cudalabSimLabel(out, n * sizeof(float), "out", 0);
    cudalabSimBegin();
    run(argv[1]);
    cudalabSimEnd();
    getrusage(RUSAGE_SELF, &usage);
    printf("{\"first\": %g, \"stores\": %.0f, \"peak_mb\": %ld}\n", out[0],
           cudalabSimCounter("global_stores"), usage.ru_maxrss >> 10);
    cudaFreeHost(in);
    cudaFreeHost(out);
    return 0;
}
