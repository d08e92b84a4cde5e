// about: A stream for each stage, with events between them and the sum made in place.
// expect: output=full safety=full method=full
#include "book.h"
#include "lab.h"

__global__ void add(const float *a, const float *b, float *c, size_t n)
{
    size_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

void vector_add_streamed(const float *a, const float *b, float *c, size_t n, size_t device_bytes)
{
    enum { UP, ADD, DOWN, STAGES, SLOTS = 2 };
    size_t chunk = device_bytes / (SLOTS * 2 * sizeof(float));
    cudaStream_t stage[STAGES];
    cudaEvent_t done[STAGES][SLOTS];
    float *memory;

    HANDLE_ERROR(cudaMalloc(&memory, device_bytes));
    for (int s = 0; s < STAGES; s++) {
        HANDLE_ERROR(cudaStreamCreateWithFlags(&stage[s], cudaStreamNonBlocking));
        for (cudaEvent_t &event : done[s])
            HANDLE_ERROR(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    }
    for (size_t at = 0, slot = 0; at < n; at += chunk, slot = (slot + 1) % SLOTS) {
        size_t length = n - at < chunk ? n - at : chunk, bytes = length * sizeof(float);
        float *x = memory + 2 * slot * chunk, *y = x + chunk;

        cudaStreamWaitEvent(stage[UP], done[DOWN][slot]);
        cudaMemcpyAsync(x, a + at, bytes, cudaMemcpyDefault, stage[UP]);
        cudaMemcpyAsync(y, b + at, bytes, cudaMemcpyDefault, stage[UP]);
        cudaEventRecord(done[UP][slot], stage[UP]);
        cudaStreamWaitEvent(stage[ADD], done[UP][slot]);
        add<<<book_ceil_div(length, 512), 512, 0, stage[ADD]>>>(x, y, x, length);
        cudaEventRecord(done[ADD][slot], stage[ADD]);
        cudaStreamWaitEvent(stage[DOWN], done[ADD][slot]);
        cudaMemcpyAsync(c + at, x, bytes, cudaMemcpyDefault, stage[DOWN]);
        cudaEventRecord(done[DOWN][slot], stage[DOWN]);
    }
    HANDLE_ERROR(cudaStreamSynchronize(stage[DOWN]));
    for (int s = 0; s < STAGES; s++) {
        HANDLE_ERROR(cudaStreamDestroy(stage[s]));
        for (cudaEvent_t event : done[s])
            HANDLE_ERROR(cudaEventDestroy(event));
    }
    HANDLE_ERROR(cudaFree(memory));
}
