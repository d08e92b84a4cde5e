/* Checks that work goes to the device that it is meant for. Each returns the hardware's answer. */
#pragma once

#include "sim/host/host.h"

#include <driver_types.h>

cudaError_t check_device_exists(const Host *host, int device, int count);

/* A stream or an event. */
typedef struct {
    const char *kind;
    int device;
    Site created_at;
} Owned;

/* `user` says what is on `device`: "the launch". */
cudaError_t check_same_device(const Host *host, Owned owned, const char *user, int device);
