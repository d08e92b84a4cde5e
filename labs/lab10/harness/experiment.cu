/* Lab 10's experiment: a timeline of chunks that take turns, and of chunks in a pipeline.
 *
 * Each stage has a stream here, with events between them, so that an event marks when a stage
 * really starts. The vectors fit on the device whole, which the lab's do not. */
#include "experiment.h"
#include "lab.h"

#include <string.h>

enum { UPLOAD, ADD, DOWNLOAD, STAGES };
enum { CHUNKS = 8, COLUMNS = 72 };

static const char *const stage_names[STAGES] = {"upload", "add", "download"};

typedef struct {
    float *a, *b, *c;
} Vectors;

typedef struct {
    Vectors host, device;
    size_t chunk;
    cudaEvent_t started[CHUNKS][STAGES], ended[CHUNKS][STAGES];
} Pipeline;

static __global__ void add_chunk(Vectors v, size_t start)
{
    size_t i = start + blockIdx.x * blockDim.x + threadIdx.x;

    v.c[i] = v.a[i] + v.b[i]; /* A chunk is a whole number of blocks. */
}

static void queue_stage(const Pipeline *p, int stage, size_t at, cudaStream_t stream)
{
    auto copy = [&](float *to, const float *from) {
        HANDLE_ERROR(cudaMemcpyAsync(to + at, from + at, p->chunk * sizeof(float),
                                     cudaMemcpyDefault, stream));
    };

    if (stage == UPLOAD) {
        copy(p->device.a, p->host.a);
        copy(p->device.b, p->host.b);
    } else if (stage == ADD) {
        add_chunk<<<p->chunk / 256, 256, 0, stream>>>(p->device, at);
    } else {
        copy(p->host.c, p->device.c);
    }
}

static void queue_chunks(const Pipeline *p, const cudaStream_t streams[STAGES])
{
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        for (int stage = 0; stage < STAGES; stage++) {
            if (stage > 0)
                HANDLE_ERROR(cudaStreamWaitEvent(streams[stage], p->ended[chunk][stage - 1]));
            HANDLE_ERROR(cudaEventRecord(p->started[chunk][stage], streams[stage]));
            queue_stage(p, stage, chunk * p->chunk, streams[stage]);
            HANDLE_ERROR(cudaEventRecord(p->ended[chunk][stage], streams[stage]));
        }
    }
}

/* Draws the last run, a row a stage, with each chunk as its number. */
static void print_timeline(const Pipeline *p, const char *title, double ms, double full_width_ms)
{
    auto column = [&](cudaEvent_t event) {
        float since;

        HANDLE_ERROR(cudaEventElapsedTime(&since, p->started[0][UPLOAD], event));
        return (int)fmin(since / full_width_ms * COLUMNS, COLUMNS - 1);
    };

    printf("%s: %.3f ms\n", title, ms);
    for (int stage = 0; stage < STAGES; stage++) {
        char row[COLUMNS];

        memset(row, '.', sizeof row);
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            int from = column(p->started[chunk][stage]), to = column(p->ended[chunk][stage]);

            memset(row + from, '1' + chunk, to > from ? to - from : 1);
        }
        printf("  %-9s%.*s\n", stage_names[stage], COLUMNS, row);
    }
    printf("\n");
}

/* Returns how many times as fast the pipeline is. */
static double compare_schedules(Vectors host, size_t n)
{
    Pipeline p = {
        host,
        {experiment_upload(host.a, n), experiment_upload(host.b, n), experiment_upload(host.c, n)},
        n / CHUNKS,
        {},
        {}};
    cudaStream_t own[STAGES];

    for (int stage = 0; stage < STAGES; stage++) {
        HANDLE_ERROR(cudaStreamCreate(&own[stage]));
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            HANDLE_ERROR(cudaEventCreate(&p.started[chunk][stage]));
            HANDLE_ERROR(cudaEventCreate(&p.ended[chunk][stage]));
        }
    }

    const cudaStream_t shared[STAGES] = {own[0], own[0], own[0]};
    double serial = experiment_time_ms([&] { queue_chunks(&p, shared); });
    print_timeline(&p, "Serial, on one stream", serial, serial);
    double pipelined = experiment_time_ms([&] { queue_chunks(&p, own); });
    print_timeline(&p, "Pipelined, on three", pipelined, serial);

    for (int stage = 0; stage < STAGES; stage++) {
        HANDLE_ERROR(cudaStreamDestroy(own[stage]));
        for (int chunk = 0; chunk < CHUNKS; chunk++) {
            HANDLE_ERROR(cudaEventDestroy(p.started[chunk][stage]));
            HANDLE_ERROR(cudaEventDestroy(p.ended[chunk][stage]));
        }
    }
    HANDLE_ERROR(cudaFree(p.device.a));
    HANDLE_ERROR(cudaFree(p.device.b));
    HANDLE_ERROR(cudaFree(p.device.c));
    return serial / pipelined;
}

static float *pinned_vector(size_t n)
{
    float *values;

    HANDLE_ERROR(cudaMallocHost(&values, n * sizeof(float)));
    experiment_fill(values, n);
    return values;
}

int main(void)
{
    size_t n = experiment_size(1 << 26, 1 << 22), allowed = 3 * n * sizeof(float) / 8;
    Vectors host = {pinned_vector(n), pinned_vector(n), pinned_vector(n)};
    double yours =
        experiment_time_ms([&] { vector_add_streamed(host.a, host.b, host.c, n, allowed); });

    for (size_t i = 0; i < n; i++)
        experiment_require(host.c[i] == host.a[i] + host.b[i], "vector_add_streamed");

    printf("Adding %zu floats in pinned memory, in %d chunks. Times are %s.\n\n", n, CHUNKS,
           experiment_label());
    double gain = compare_schedules(host, n);
    printf("Your vector_add_streamed, whole, in %zu MiB of device memory: %.3f ms\n\n",
           allowed >> 20, yours);
    printf("The pipeline is %.2f times as fast; 1.5 is the limit, when the downloads hide behind "
           "the uploads without slowing them.\n",
           gain);

    HANDLE_ERROR(cudaFreeHost(host.a));
    HANDLE_ERROR(cudaFreeHost(host.b));
    HANDLE_ERROR(cudaFreeHost(host.c));
    return 0;
}
