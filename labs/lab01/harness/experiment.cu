/* Lab 1's experiment: this machine's cards, as your functions describe them. */
#include "experiment.h"
#include "lab.h"

#include <string.h>

static DeviceInfo described(int device)
{
    DeviceInfo info = {};
    cudaDeviceProp prop;

    HANDLE_ERROR(cudaGetDeviceProperties(&prop, device));
    describe_device(device, &info);
    experiment_require(strncmp(info.name, prop.name, sizeof info.name) == 0 &&
                           info.sm_count == prop.multiProcessorCount && info.cuda_cores > 0 &&
                           info.peak_bandwidth_gbs > 0,
                       "describe_device");
    return info;
}

int main(void)
{
    DeviceInfo largest = {};
    int count;

    HANDLE_ERROR(cudaGetDeviceCount(&count));
    experiment_require(count_devices() == count, "count_devices");

    printf("The cards of %s\n\n", experiment_simulated() ? "a simulated machine" : "this machine");
    printf("%2s  %-26s %5s %4s %6s %8s %7s %10s %8s\n", "", "name", "cc", "SMs", "cores", "GiB",
           "GB/s", "integrated", "can map");
    for (int device = 0; device < count; device++) {
        DeviceInfo info = described(device);

        printf("%2d  %-26s %3d.%d %4d %6d %8.1f %7.0f %10s %8s\n", device, info.name, info.major,
               info.minor, info.sm_count, info.cuda_cores,
               info.global_mem_bytes / (double)(1 << 30), info.peak_bandwidth_gbs,
               info.integrated ? "yes" : "no", info.can_map_host_memory ? "yes" : "no");
        if (info.cuda_cores > largest.cuda_cores)
            largest = info;
    }
    printf("\n%s has %d cores, %d an SM; the old rule of 192 an SM would say %d.\n", largest.name,
           largest.cuda_cores, largest.cuda_cores / largest.sm_count, 192 * largest.sm_count);
    return 0;
}
