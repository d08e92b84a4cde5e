/* Measures the constants of the cost model, one mechanism at a time, on the card that is there. */
#include "micro.h"

int main()
{
    Bench bench = {};
    int khz = 0;

    printf("name\tvalue\tunit\n");
    row(once_ms([] { HANDLE_ERROR(cudaFree(nullptr)); }), "ms", "context");
    HANDLE_ERROR(cudaDeviceGetAttribute(&bench.sms, cudaDevAttrMultiProcessorCount, 0));
    HANDLE_ERROR(cudaDeviceGetAttribute(&khz, cudaDevAttrClockRate, 0));
    bench.cycles_per_ms = khz;
    HANDLE_ERROR(cudaMalloc(&bench.data, DATA_FLOATS * sizeof(float)));
    for (auto measure : {measure_blocks, measure_pipes, measure_banks, measure_memory,
                         measure_atomics, measure_host}) {
        HANDLE_ERROR(cudaMemset(bench.data, 0, DATA_FLOATS * sizeof(float)));
        measure(bench);
        fflush(stdout);
    }
    HANDLE_ERROR(cudaFree(bench.data));
}
