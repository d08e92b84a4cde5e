// about: Multiplies the SMs by 192, which is right only for Kepler.
// expect: output=some safety=full
// says: that is 192 cores an SM
#include "book.h"
#include "lab.h"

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
    info->cuda_cores = p.multiProcessorCount * 192;
    info->peak_bandwidth_gbs = 2.0 * khz * (p.memoryBusWidth / 8) / 1e6;
}
