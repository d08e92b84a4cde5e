/* Runtime calls and copies, by the host's clock. */
#include "micro.h"

#include <numeric>
#include <thread>
#include <vector>

constexpr size_t SIZES[] = {4, 16 << 10, 1 << 20, 4 << 20, 16 << 20, 128 << 20};

/* Times a call that takes a resource and the call that gives it back, apart. */
template <class Take, class Give>
static void pair(const char *name, size_t bytes, Take take, Give give)
{
    row(median_of([&] {
            double ms = once_ms(take);
            give();
            return ms;
        }) * 1e3,
        "us", "%s, %zu bytes", name, bytes);
    row(median_of([&] {
            take();
            return once_ms(give);
        }) * 1e3,
        "us", "undoing %s, %zu bytes", name, bytes);
}

static __global__ void touch(volatile char *page)
{
    *page = 1;
}

static void visit_managed_page()
{
    char *page;
    HANDLE_ERROR(cudaMallocManaged(&page, 4096));
    touch<<<1, 1>>>(page);
    HANDLE_ERROR(cudaDeviceSynchronize());
    *(volatile char *)page = 2;
    HANDLE_ERROR(cudaFree(page));
}

static void allocations(char *pageable)
{
    void *p = nullptr;
    for (size_t bytes : SIZES) {
        pair(
            "cudaMalloc", bytes, [&] { HANDLE_ERROR(cudaMalloc(&p, bytes)); },
            [&] { HANDLE_ERROR(cudaFree(p)); });
        pair(
            "cudaHostAlloc", bytes, [&] { HANDLE_ERROR(cudaHostAlloc(&p, bytes, 0)); },
            [&] { HANDLE_ERROR(cudaFreeHost(p)); });
        pair(
            "cudaHostRegister", bytes, [&] { HANDLE_ERROR(cudaHostRegister(pageable, bytes, 0)); },
            [&] { HANDLE_ERROR(cudaHostUnregister(pageable)); });
    }

    row(host_ms(visit_managed_page) * 1e3, "us", "a managed page, to a kernel and back");

    /* Small allocations are cut from a larger piece, which these keep alive. */
    void *device = nullptr, *pinned = nullptr;
    HANDLE_ERROR(cudaMalloc(&device, 4));
    HANDLE_ERROR(cudaHostAlloc(&pinned, 4, 0));
    pair(
        "a second cudaMalloc", 4096, [&] { HANDLE_ERROR(cudaMalloc(&p, 4096)); },
        [&] { HANDLE_ERROR(cudaFree(p)); });
    pair(
        "a second cudaHostAlloc", 4096, [&] { HANDLE_ERROR(cudaHostAlloc(&p, 4096, 0)); },
        [&] { HANDLE_ERROR(cudaFreeHost(p)); });
    HANDLE_ERROR(cudaFree(device));
    HANDLE_ERROR(cudaFreeHost(pinned));
}

static __global__ void touch(float *values)
{
    values[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

/* Managed pages move to whoever touches them. */
static void managed_and_pooled()
{
    float *p = nullptr;
    for (size_t bytes : {4 << 10, 1 << 20, 16 << 20}) {
        auto on_device = [&] { touch<<<bytes / 1024, 256>>>(p), cudaDeviceSynchronize(); };
        auto take = [&] { HANDLE_ERROR(cudaMallocManaged(&p, bytes)); };
        auto give = [&] { HANDLE_ERROR(cudaFree(p)); };

        pair("cudaMallocManaged", bytes, take, give);
        row(host_ms([&] { take(), on_device(), give(); }) * 1e3, "us",
            "managed: made, used by the device, freed, %zu bytes", bytes);
        row(host_ms([&] { take(), on_device(), memset(p, 0, bytes), give(); }) * 1e3, "us",
            "managed: made, used by the device and the host, freed, %zu bytes", bytes);
        row(host_ms([&] { take(), memset(p, 0, bytes), on_device(), give(); }) * 1e3, "us",
            "managed: made, used by the host and the device, freed, %zu bytes", bytes);
        row(host_ms([&] { cudaMallocAsync(&p, bytes, 0), cudaFreeAsync(p, 0); }) * 1e3, "us",
            "cudaMallocAsync, cudaFreeAsync and sync, %zu bytes", bytes);
    }
}

/* What one core gets through. */
static void host_loops(const float *values, size_t count)
{
    double bytes = count * sizeof(float);
    volatile float sink;

    row(bytes / host_ms([&] { sink = std::accumulate(values, values + count, 0.0f); }) / 1e6,
        "GB/s", "host loop that adds floats");
    row(bytes / host_ms([&] { sink = std::vector<float>(count, float(sink))[count / 2]; }) / 1e6,
        "GB/s", "host loop that fills new memory");
}

static void handles()
{
    cudaStream_t stream;
    cudaEvent_t event;
    cudaDeviceProp properties;
    int value;

    pair(
        "cudaStreamCreate", 0, [&] { cudaStreamCreate(&stream); },
        [&] { cudaStreamDestroy(stream); });
    pair(
        "cudaEventCreate", 0, [&] { cudaEventCreate(&event); }, [&] { cudaEventDestroy(event); });
    row(host_ms([&] { cudaGetDeviceProperties(&properties, 0); }) * 1e3, "us",
        "cudaGetDeviceProperties and sync");
    row(host_ms([&] { cudaDeviceGetAttribute(&value, cudaDevAttrMultiProcessorCount, 0); }) * 1e3,
        "us", "cudaDeviceGetAttribute and sync");
    row(host_ms([] { std::thread([] { cudaSetDevice(0); }).join(); }) * 1e3, "us",
        "a thread that sets its device");
}

static void copies(char *device, char *pageable, char *pinned)
{
    cudaStream_t up, down;

    HANDLE_ERROR(cudaStreamCreate(&up));
    HANDLE_ERROR(cudaStreamCreate(&down));
    for (size_t bytes : SIZES) {
        auto copy = [&](const char *name, void *to, const void *from) {
            row(host_ms([&] { HANDLE_ERROR(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); }) *
                    1e3,
                "us", "%s, %zu bytes", name, bytes);
        };
        copy("pageable upload", device, pageable), copy("pageable download", pageable, device);
        copy("pinned upload", device, pinned), copy("pinned download", pinned, device);
        copy("device copy", device + (512 << 20), device);
        row(host_ms([&] { memcpy(pinned, pageable, bytes); }) * 1e3, "us", "memcpy, %zu bytes",
            bytes);
        row(host_ms([&] { cudaMemset(device, 0, bytes); }) * 1e3, "us", "set, %zu bytes", bytes);
        auto queued = [&](const char *name, bool both) {
            row(host_ms([&] {
                    for (int i = 0; i < 8; i++) {
                        cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyDefault, up);
                        if (both)
                            cudaMemcpyAsync(pinned + bytes, device + bytes, bytes,
                                            cudaMemcpyDefault, down);
                    }
                }) * 1e3 /
                    8,
                "us", "%s, %zu bytes", name, bytes);
        };
        queued("queued upload", false), queued("queued upload and download", true);
    }
    HANDLE_ERROR(cudaStreamDestroy(up));
    HANDLE_ERROR(cudaStreamDestroy(down));
}

void measure_host(const Bench &bench)
{
    std::vector<char> pageable(128 << 20, 0x3f);
    char *pinned = nullptr;

    allocations(pageable.data());
    managed_and_pooled();
    host_loops(reinterpret_cast<float *>(pageable.data()), pageable.size() / sizeof(float));
    handles();
    HANDLE_ERROR(cudaHostAlloc(&pinned, 256 << 20, 0));
    copies(reinterpret_cast<char *>(bench.data), pageable.data(), pinned);
    HANDLE_ERROR(cudaFreeHost(pinned));
}
