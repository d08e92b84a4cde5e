// about: Asks for one attribute at a time, and works in float.
// expect: score=100
#include "book.h"
#include "lab.h"

static int ask(cudaDeviceAttr what, int device)
{
    int value;
    HANDLE_ERROR(cudaDeviceGetAttribute(&value, what, device));
    return value;
}

int count_devices(void)
{
    int count;
    return cudaGetDeviceCount(&count) == cudaSuccess ? count : 0;
}

void describe_device(int d, DeviceInfo *out)
{
    cudaDeviceProp prop;
    size_t unused;

    HANDLE_ERROR(cudaGetDeviceProperties(&prop, d));
    memcpy(out->name, prop.name, sizeof out->name);
    HANDLE_ERROR(cudaSetDevice(d));
    HANDLE_ERROR(cudaMemGetInfo(&unused, &out->global_mem_bytes));
    out->major = ask(cudaDevAttrComputeCapabilityMajor, d);
    out->minor = ask(cudaDevAttrComputeCapabilityMinor, d);
    out->sm_count = ask(cudaDevAttrMultiProcessorCount, d);
    out->warp_size = ask(cudaDevAttrWarpSize, d);
    out->max_threads_per_block = ask(cudaDevAttrMaxThreadsPerBlock, d);
    out->shared_mem_per_block = ask(cudaDevAttrMaxSharedMemoryPerBlock, d);
    out->integrated = ask(cudaDevAttrIntegrated, d);
    out->can_map_host_memory = ask(cudaDevAttrCanMapHostMemory, d);

    int cc = 10 * out->major + out->minor;
    out->cuda_cores = out->sm_count * (cc < 50                              ? 192
                                       : cc == 60 || (cc >= 70 && cc <= 80) ? 64
                                                                            : 128);
    out->peak_bandwidth_gbs =
        ask(cudaDevAttrMemoryClockRate, d) * 1e-6f * ask(cudaDevAttrGlobalMemoryBusWidth, d) / 4;
}
