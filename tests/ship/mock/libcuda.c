/* A stand-in for NVIDIA's driver, which describes whatever card the MOCK_ variables do. Without
 * them it is an H100. */
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);

    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

CUresult cuInit(unsigned Flags)
{
    if (Flags || setting("MOCK_CRASH", 0))
        abort();
    return (CUresult)setting("MOCK_STATUS", CUDA_SUCCESS);
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    *driverVersion = setting("MOCK_DRIVER", 13000);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    *count = setting("MOCK_COUNT", 1);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    snprintf(name, (size_t)len, "Mock %d", dev);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    int capability = setting("MOCK_CAPABILITY", 90);

    *pi = attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR   ? capability / 10
          : attrib == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR ? capability % 10
          : attrib == CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT     ? 132
          : attrib == CU_DEVICE_ATTRIBUTE_CLOCK_RATE               ? 1980000
          : attrib == CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE        ? 2619000
          : attrib == CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH  ? 5120
                                                                   : 0;
    return dev == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}
