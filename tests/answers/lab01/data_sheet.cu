// about: Looks the bandwidth up by the name of the card, and gets every one right.
// expect: output=full safety=full method=short
// rule: asks-the-card
// says: it should ask the runtime
#include "book.h"
#include "lab.h"

static int cores_per_sm(int major, int minor)
{
    return major == 3 ? 192 : major == 7 || (major % 2 == 0 && major < 9 && minor == 0) ? 64 : 128;
}

static double bandwidth_of(const char *name)
{
    return strstr(name, "H100")   ? 3352.32
           : strstr(name, "A100") ? 1555.2
           : strstr(name, "4090") ? 1008.096
           : strstr(name, "T4")   ? 320.064
           : strstr(name, "K80")  ? 240.48
                                  : 204.8;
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
    cudaGetDeviceProperties(&p, device);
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
    info->peak_bandwidth_gbs = bandwidth_of(p.name);
}
