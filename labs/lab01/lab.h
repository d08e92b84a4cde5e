/* Lab 1: what device_query.cu must define. */
#pragma once

#include <stddef.h>

typedef struct {
    char name[256];
    int major, minor, sm_count, cuda_cores, warp_size, max_threads_per_block;
    size_t global_mem_bytes, shared_mem_per_block;
    int integrated, can_map_host_memory;
    double peak_bandwidth_gbs; /* 10^9 bytes a second */
} DeviceInfo;

/* The number of CUDA devices in this machine. */
int count_devices(void);

/* Fills in every field of *info for one of them, numbered from 0. */
void describe_device(int device, DeviceInfo *info);
