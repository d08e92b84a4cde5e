// about: Describes every card on the first call, and answers from that list.
// expect: score=100
#include "book.h"
#include "lab.h"

#include <map>
#include <vector>

static const std::map<int, int> lanes = {{37, 192}, {60, 64}, {70, 64}, {75, 64}, {80, 64}};

static std::vector<DeviceInfo> survey()
{
    int count;
    HANDLE_ERROR(cudaGetDeviceCount(&count));
    std::vector<DeviceInfo> cards(count);

    for (DeviceInfo &card : cards) {
        int device = &card - cards.data(), clock;
        cudaDeviceProp p;
        HANDLE_ERROR(cudaGetDeviceProperties(&p, device));
        HANDLE_ERROR(cudaDeviceGetAttribute(&clock, cudaDevAttrMemoryClockRate, device));
        auto known = lanes.find(10 * p.major + p.minor);
        card = {{},
                p.major,
                p.minor,
                p.multiProcessorCount,
                p.multiProcessorCount * (known == lanes.end() ? 128 : known->second),
                p.warpSize,
                p.maxThreadsPerBlock,
                p.totalGlobalMem,
                p.sharedMemPerBlock,
                p.integrated,
                p.canMapHostMemory,
                clock * 250.0 * p.memoryBusWidth * 1e-9};
        strncpy(card.name, p.name, sizeof card.name);
    }
    return cards;
}

static const std::vector<DeviceInfo> &cards()
{
    static const std::vector<DeviceInfo> all = survey();
    return all;
}

int count_devices(void)
{
    return cards().size();
}

void describe_device(int device, DeviceInfo *info)
{
    *info = cards().at(device);
}
