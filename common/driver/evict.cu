/* Empties the card's L2 cache before a timed call, so that every answer starts from memory. */
#include <cuda_runtime.h>

/* Reading, unlike writing, leaves no dirty lines for the timed call to flush. */
static __global__ void read_all(const int4 *data, size_t count, int *never)
{
    size_t step = (size_t)gridDim.x * blockDim.x;

    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step)
        if (data[i].x != 0)
            *never = data[i].y;
}

extern "C" void call_evict_cache(void)
{
    static int4 *data;
    static size_t bytes;
    cudaPointerAttributes attributes = {};

    /* The buffer is gone if the last call reset the device. */
    cudaSetDevice(0);
    if (data)
        cudaPointerGetAttributes(&attributes, data);
    if (attributes.type != cudaMemoryTypeDevice) {
        int l2_bytes = 0;

        cudaDeviceGetAttribute(&l2_bytes, cudaDevAttrL2CacheSize, 0);
        bytes = 4 * (size_t)l2_bytes;
        if (cudaMalloc(&data, bytes) != cudaSuccess)
            return;
        cudaMemset(data, 0, bytes);
    }
    /* Many passes, since they also bring an idle card up to its working clock. */
    for (int pass = 0; pass < 50; pass++)
        read_all<<<1024, 256>>>(data, bytes / sizeof(int4), &data->x);
}
