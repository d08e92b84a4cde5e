// Each family of runtime calls does what its manual says.
#include "sim/host/scenario.h"

#include <cooperative_groups.h>
#include <thread>

#define OK(...) EXPECT((__VA_ARGS__) == cudaSuccess)

__device__ int counter = 7;
__constant__ int weights[4];
__managed__ int shared_total = 3;

__global__ void weigh()
{
    atomicAdd(&counter, weights[threadIdx.x]);
    atomicAdd(&shared_total, 1);
}

SCENARIO(symbols)
{
    int values[] = {1, 2, 3, 4}, got = 0, *address;
    size_t size;

    OK(cudaMemcpyToSymbol(weights, values, sizeof values));
    OK(cudaMemcpyToSymbolAsync(weights, values, sizeof(int), 3 * sizeof(int), H2D, one));
    weigh<<<1, 4>>>();
    OK(cudaMemcpyFromSymbol(&got, counter, sizeof got));
    EXPECT(got == 7 + 1 + 2 + 3 + 1);
    OK(cudaGetSymbolSize(&size, weights));
    OK(cudaGetSymbolAddress((void **)&address, counter));
    OK(cudaMemset(address, 0, sizeof(int)));
    OK(cudaMemcpyFromSymbol(&got, counter, sizeof got));
    EXPECT(size == sizeof values && got == 0);
}

SCENARIO(each_device_has_its_variables_but_shares_managed_ones)
{
    int got = 0;

    shared_total += 10;
    OK(cudaMemcpyToSymbol(counter, &got, sizeof got));
    for (int i = 0; i < 2; i++) {
        OK(cudaSetDevice(i));
        weigh<<<1, 4>>>();
        OK(cudaMemcpyFromSymbol(&got, counter, sizeof got));
        EXPECT(got == (i == 0 ? 0 : 7));
    }
    OK(cudaMemcpyFromSymbol(&got, shared_total, sizeof got));
    EXPECT(shared_total == 21 && got == 21);
}

SCENARIO(reset_starts_variables_afresh)
{
    int got = 0;

    OK(cudaMemcpyToSymbol(counter, &got, sizeof got));
    OK(cudaDeviceReset());
    OK(cudaMemcpyFromSymbol(&got, counter, sizeof got));
    EXPECT(got == 7);
}

SCENARIO(pitched_rows)
{
    char text[3][5] = {"abcd", "efgh", "ijkl"}, *rows;
    size_t pitch;

    OK(cudaMallocPitch(&rows, &pitch, 4, 3));
    OK(cudaMemcpy2D(rows, pitch, text, 5, 4, 3, H2D));
    OK(cudaMemset2DAsync(rows + 1, pitch, '-', 2, 2));
    OK(cudaMemcpy2D(text, 5, rows, pitch, 4, 3, D2H));
    EXPECT(!strcmp(text[0], "a--d") && !strcmp(text[1], "e--h") && !strcmp(text[2], "ijkl"));
}

SCENARIO(boxes)
{
    char in[2][2][2] = {1, 2, 3, 4, 5, 6, 7, 8}, out[3][3][3];
    cudaMemcpy3DParms up = {}, down = {};

    OK(cudaMalloc3D(&up.dstPtr, make_cudaExtent(3, 3, 3)));
    OK(cudaMemset3D(up.dstPtr, 9, make_cudaExtent(3, 3, 3)));
    up.srcPtr = make_cudaPitchedPtr(in, 2, 2, 2);
    up.dstPos = make_cudaPos(1, 1, 1);
    up.extent = make_cudaExtent(2, 2, 2);
    up.kind = H2D;
    OK(cudaMemcpy3D(&up));
    down.srcPtr = up.dstPtr;
    down.dstPtr = make_cudaPitchedPtr(out, 3, 3, 3);
    down.extent = make_cudaExtent(3, 3, 3);
    down.kind = D2H;
    OK(cudaMemcpy3D(&down));
    EXPECT(out[0][0][0] == 9 && out[1][1][0] == 9 && out[1][1][1] == 1 && out[2][1][2] == 6);
}

SCENARIO(peer_access)
{
    int can = 0;

    OK(cudaSetDevice(1));
    OK(cudaDeviceCanAccessPeer(&can, 1, 0));
    OK(cudaDeviceEnablePeerAccess(0, 0));
    EXPECT(can && cudaDeviceEnablePeerAccess(0, 0) == cudaErrorPeerAccessAlreadyEnabled);
    fill<<<1, N>>>(device, 4);
    OK(cudaMemcpy(pinned, device, BYTES, D2H));
    EXPECT(pinned[N - 1] == 4);
    OK(cudaDeviceDisablePeerAccess(0));
}

SCENARIO(each_thread_has_its_device_and_error)
{
    OK(cudaSetDevice(1));
    EXPECT(cudaMalloc(&device, 1ULL << 40) == cudaErrorMemoryAllocation);
    std::thread([] {
        int current = -1;

        OK(cudaGetDevice(&current));
        EXPECT(current == 0 && cudaGetLastError() == cudaSuccess);
    }).join();
    EXPECT(cudaGetLastError() == cudaErrorMemoryAllocation);
}

SCENARIO(allocating_in_a_stream)
{
    int *scratch;

    OK(cudaMallocAsync(&scratch, BYTES, one));
    fill<<<1, N, 0, one>>>(scratch, 2);
    OK(cudaMemcpyAsync(pinned, scratch, BYTES, D2H, one));
    OK(cudaFreeAsync(scratch, one));
    OK(cudaStreamSynchronize(one));
    EXPECT(pinned[0] == 2);
}

SCENARIO(most_of_the_card_can_be_allocated)
{
    const size_t size = 60ULL << 30;
    size_t before, after, total;
    char *big;

    OK(cudaMemGetInfo(&before, &total));
    OK(cudaMalloc(&big, size));
    OK(cudaMemGetInfo(&after, &total));
    fill<<<1, N>>>((int *)(big + size - BYTES), 6);
    OK(cudaMemcpy(pinned, big + size - BYTES, BYTES, D2H));
    EXPECT(pinned[0] == 6 && before - after == size);
    EXPECT(cudaMalloc(&big, size) == cudaErrorMemoryAllocation);
}

__global__ void rotate(int *v)
{
    int mine = v[blockIdx.x];

    cooperative_groups::this_grid().sync();
    v[(blockIdx.x + 1) % gridDim.x] = mine + blockIdx.x;
}

SCENARIO(other_ways_to_launch)
{
    cudaLaunchConfig_t config = {1, N};
    void *arguments[] = {&managed};

    OK(cudaLaunchKernelEx(&config, fill, managed, 5));
    OK(cudaLaunchCooperativeKernel((void *)rotate, 4, 1, arguments));
    OK(cudaDeviceSynchronize());
    EXPECT(managed[0] == 8 && managed[1] == 5 && managed[4] == 5);
}

SCENARIO(occupancy_and_attributes)
{
    cudaFuncAttributes attributes;
    int blocks, threads;

    OK(cudaFuncGetAttributes(&attributes, add));
    EXPECT(attributes.numRegs >= 4 && attributes.numRegs <= 32 && attributes.ptxVersion == 80);
    OK(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, add));
    EXPECT(blocks == 2 * 132 && threads == 1024);
}

// The time that 16 MiB takes to go up in one stream while 16 MiB comes down in another.
static float both_ways(cudaStream_t up, cudaStream_t down)
{
    const size_t size = 16 << 20;
    char *on_host, *on_device;
    cudaEvent_t start, stop;
    float ms = 0;

    cudaMallocHost(&on_host, 2 * size);
    cudaMalloc(&on_device, 2 * size);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    cudaMemcpyAsync(on_device, on_host, size, H2D, up);
    cudaMemcpyAsync(on_host + size, on_device + size, size, D2H, down);
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    OK(cudaEventElapsedTime(&ms, start, stop));
    return ms;
}

SCENARIO(event_times_show_overlap)
{
    float serial = both_ways(one, one), overlapped = both_ways(one, two);

    EXPECT(serial > 0.5 && serial < 0.9 && overlapped < 0.7 * serial);
}
