// about: Forgets that memory moves data on both edges of its clock.
// expect: output=some safety=full
// says: that is half
#include "book.h"
#include "lab.h"

static int cores_per_sm(int major, int minor)
{
    return major == 3 ? 192 : major == 7 || (major % 2 == 0 && major < 9 && minor == 0) ? 64 : 128;
}

int count_devices(void)
{
    int count = 0;
    cudaGetDeviceCount(&count);
    return count;
}

void describe_device(int device, DeviceInfo *info)
{
    cudaDeviceProp p;
    int khz;
    cudaGetDeviceProperties(&p, device);
    cudaDeviceGetAttribute(&khz, cudaDevAttrMemoryClockRate, device);
    *info = {"",
             p.major,
             p.minor,
             p.multiProcessorCount,
             0,
             p.warpSize,
             p.maxThreadsPerBlock,
             p.totalGlobalMem,
             p.sharedMemPerBlock,
             p.integrated,
             p.canMapHostMemory};
    strcpy(info->name, p.name);
    info->cuda_cores = p.multiProcessorCount * cores_per_sm(p.major, p.minor);
    info->peak_bandwidth_gbs = 1.0 * khz * (p.memoryBusWidth / 8) / 1e6;
}
