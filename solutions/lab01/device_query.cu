/* Lab 1: ask the runtime what cards this machine has. */
#include "book.h"
#include "lab.h"

/* The fp32 lanes ("CUDA cores") in one SM. The runtime does not report this: it goes with the
 * compute capability, major.minor. */
static int cores_per_sm(int major, int minor)
{
    switch (major) {
    case 3: /* Kepler */
        return 192;
    case 5: /* Maxwell */
        return 128;
    case 6: /* Pascal */
        return minor == 0 ? 64 : 128;
    case 7: /* Volta, Turing */
        return 64;
    case 8: /* Ampere, Ada */
        return minor == 0 ? 64 : 128;
    default: /* Hopper, Blackwell */
        return 128;
    }
}

/* The memory's clock is an attribute: CUDA 13 took the clocks out of cudaDeviceProp. */
static double peak_bandwidth_gbs(int device)
{
    int clock_khz, bus_bits;

    HANDLE_ERROR(cudaDeviceGetAttribute(&clock_khz, cudaDevAttrMemoryClockRate, device));
    HANDLE_ERROR(cudaDeviceGetAttribute(&bus_bits, cudaDevAttrGlobalMemoryBusWidth, device));

    /* Data moves on both edges of the clock. Work in double: these products overflow an int. */
    double transfers_a_second = 2.0 * clock_khz * 1e3;
    double bytes_a_transfer = bus_bits / 8.0;
    return transfers_a_second * bytes_a_transfer / 1e9;
}

int count_devices(void)
{
    int count;

    HANDLE_ERROR(cudaGetDeviceCount(&count));
    return count;
}

void describe_device(int device, DeviceInfo *info)
{
    cudaDeviceProp prop;

    HANDLE_ERROR(cudaGetDeviceProperties(&prop, device));
    snprintf(info->name, sizeof info->name, "%s", prop.name);
    info->major = prop.major;
    info->minor = prop.minor;
    info->sm_count = prop.multiProcessorCount;
    info->cuda_cores = prop.multiProcessorCount * cores_per_sm(prop.major, prop.minor);
    info->warp_size = prop.warpSize;
    info->max_threads_per_block = prop.maxThreadsPerBlock;
    info->global_mem_bytes = prop.totalGlobalMem;
    info->shared_mem_per_block = prop.sharedMemPerBlock;
    info->integrated = prop.integrated;
    info->can_map_host_memory = prop.canMapHostMemory;
    info->peak_bandwidth_gbs = peak_bandwidth_gbs(device);
}
