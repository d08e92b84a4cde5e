/* The checker of wrong devices. A kernel's use of another device's memory is the executor's. */
#include "sim/host/devices.h"

cudaError_t check_device_exists(const Host *host, int device, int count)
{
    if (device >= 0 && device < count)
        return cudaSuccess;
    findings_add(host->findings, FINDING_WRONG_DEVICE, host_site(host, NULL),
                 "Devices are numbered from 0, and cudaGetDeviceCount says how many there are. "
                 "cudalab run --gpus N simulates more.",
                 "%s asks for device %d, but this machine has %d device%s", host->call, device,
                 count, count == 1 ? "" : "s");
    return cudaErrorInvalidDevice;
}

cudaError_t check_same_device(const Host *host, Owned owned, const char *user, int device)
{
    if (owned.device == device)
        return cudaSuccess;

    g_autofree char *created = at_line(owned.created_at);

    findings_add(host->findings, FINDING_WRONG_DEVICE, host_site(host, NULL),
                 "A stream or an event belongs to the device that was current when it was created. "
                 "Call cudaSetDevice before creating it, and again before using it.",
                 "%s is on device %d, but the %s belongs to device %d\nthe %s was created%s, while "
                 "device %d was current",
                 user, device, owned.kind, owned.device, owned.kind, created, owned.device);
    return cudaErrorInvalidResourceHandle;
}
