// A file of scenarios is one program, which runs the scenario that its argument names.
//
// A line that ends in "// FINDS kind: words" must get a finding of that kind with those words in
// its message, and no other line may get any. The machine has two devices.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

struct Scenario {
    const char *name;
    void (*run)();
    const Scenario *next;
    static inline const Scenario *first;

    Scenario(const char *name, void (*run)()) : name(name), run(run), next(first)
    {
        first = this;
    }
};

#define SCENARIO(name)                                  \
    static void name();                                 \
    static const Scenario name##_scenario(#name, name); \
    static void name()

// The script looks for this word, since a scenario that crashes has no exit status to give.
#define EXPECT(condition) \
    ((condition) || printf("UNEXPECTED at line %d: %s\n", __LINE__, #condition))

const cudaMemcpyKind H2D = cudaMemcpyHostToDevice, D2H = cudaMemcpyDeviceToHost;
const int N = 256;
const size_t BYTES = N * sizeof(int);

// N ints of each kind, set to zero, and two streams. The reset frees what a scenario adds.
static int *device, *pinned, *managed;
static cudaStream_t one, two;

__global__ void fill(int *v, int value)
{
    v[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

__global__ void add(int *v, int amount)
{
    v[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

int main(int argc, char **argv)
{
    const Scenario *scenario = Scenario::first;

    while (scenario && (argc != 2 || strcmp(scenario->name, argv[1]) != 0))
        scenario = scenario->next;
    if (!scenario)
        return EXPECT(scenario);
    cudaMalloc(&device, BYTES);
    cudaMallocHost(&pinned, BYTES);
    cudaMallocManaged(&managed, BYTES);
    for (int *v : {device, pinned, managed})
        cudaMemset(v, 0, BYTES);
    cudaStreamCreate(&one);
    cudaStreamCreate(&two);
    cudaDeviceSynchronize();
    scenario->run();
    cudaSetDevice(0);
    if (!strstr(scenario->name, "leak")) {
        cudaDeviceReset();
    } else {
        cudaFree(device);
        cudaFreeHost(pinned);
        cudaFree(managed);
    }
    puts("FINISHED");
    return 0;
}
