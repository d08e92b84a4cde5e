/* Lab 10: a vector addition in chunks, within an allowance of memory, whose stages overlap. */
#include "judge/operations.h"
#include "judge/shares.h"
#include "judge/vector_add.h"

#include <math.h>

/* A pipeline has to fill and to drain, so not all of it can overlap. */
static const double ENOUGH_OVERLAP = 0.5;

static Work work(const Trial *trial)
{
    double n = (double)trial_size(trial, "n");

    return (Work){.flops = n, .link_bytes = 2 * n * sizeof(float)};
}

/* Device memory that the call used but did not allocate, such as a __device__ array. The compiler
 * makes small ones of its own, for strings. */
static size_t bytes_held_already(const Trial *trial)
{
    enum { SMALL = 1024, MOST_ALLOCATIONS = 64 };
    const Trace *trace = trial_trace(trial);
    int counted[MOST_ALLOCATIONS];
    size_t count = 0, bytes = 0;

    for (size_t i = 0; i < trace->operation_count; i++) {
        for (size_t t = 0; t < trace->operations[i].touch_count && count < MOST_ALLOCATIONS; t++) {
            const Touch *touch = &trace->operations[i].touches[t];
            const Allocated *allocation = allocation_by_id(trace, touch->allocation);
            size_t place = 0;

            while (place < count && counted[place] != touch->allocation)
                place++;
            if (place < count || touch->on_host || touch->bytes < SMALL ||
                (allocation && allocation->in_call))
                continue;
            counted[count++] = touch->allocation;
            bytes += touch->bytes;
        }
    }
    return bytes;
}

static void rule_allowance(Trial *trial)
{
    size_t held = trial_trace(trial)->peak_device_bytes + bytes_held_already(trial);
    size_t allowed = trial_size(trial, "device_bytes");

    if (held > allowed)
        trial_fail(trial,
                   "vector_add_streamed held %zu bytes of device memory at once; device_bytes "
                   "allowed %zu",
                   held, allowed);
}

static double bytes_of_kind(const Operation *operation, int kind)
{
    return (int)operation->kind == kind ? (double)operation->bytes : 0;
}

static double vector_bytes_of_kind(const Operation *operation, int kind)
{
    return *operation->from || *operation->to ? bytes_of_kind(operation, kind) : 0;
}

/* Copies of a, b and c, so that copying something else on the side earns nothing. When there are
 * none, the vectors went through staging buffers, and every copy counts. */
static Activity transfers(Trial *trial, OperationKind kind)
{
    Activity direct = activity_of(trial, vector_bytes_of_kind, (int)kind);

    return direct.total > 0 ? direct : activity_of(trial, bytes_of_kind, (int)kind);
}

static double bytes_written(const Operation *operation, int unused)
{
    double bytes = 0;

    (void)unused;
    for (size_t i = 0; i < operation->touch_count; i++)
        bytes += (double)operation->touches[i].written_bytes;
    return bytes;
}

static double bytes_in_place(const Operation *operation, int unused)
{
    double bytes = 0;

    (void)unused;
    for (size_t i = 0; i < operation->touch_count; i++)
        if (operation->touches[i].on_host)
            bytes +=
                (double)(operation->touches[i].read_bytes + operation->touches[i].written_bytes);
    return bytes;
}

static void rule_overlap(Trial *trial)
{
    double vector = (double)trial_size(trial, "n") * sizeof(float);
    double in_place = activity_of(trial, bytes_in_place, 0).total;
    Activity uploads = transfers(trial, OP_UPLOAD), downloads = transfers(trial, OP_DOWNLOAD);
    Activity kernels = activity_of(trial, bytes_written, 0);
    double both_ways = activity_overlap(trial, uploads, downloads);
    double hidden = fmax(activity_overlap(trial, kernels, uploads),
                         activity_overlap(trial, kernels, downloads));

    if (in_place > vector * (1 - NEARLY_ALL))
        trial_fail(trial,
                   "the kernels read or wrote %s of host memory in place, which is zero-copy; here "
                   "each chunk should be uploaded, added and downloaded",
                   bytes_in_words(trial, in_place));
    else if (uploads.total + downloads.total < 3 * vector * NEARLY_ALL)
        trial_fail(trial,
                   "%s were uploaded and %s downloaded; the streams should carry all of a and b "
                   "up, and all of c down (%s each)",
                   bytes_in_words(trial, uploads.total), bytes_in_words(trial, downloads.total),
                   bytes_in_words(trial, vector));
    else if (both_ways < ENOUGH_OVERLAP)
        trial_fail(trial,
                   "%.0f%% of the uploads could run while a download did, since a stream's order "
                   "or a wait held the rest back; most of them should",
                   100 * both_ways);
    else if (hidden < ENOUGH_OVERLAP)
        trial_fail(trial,
                   "%.0f%% of the kernels' work could run while a copy did, since a stream's order "
                   "or a wait held the rest back; most of it should",
                   100 * hidden);
}

static const Rule rules[] = {
    {"own-kernels", rule_own_sums},
    {"allowance", rule_allowance},
    {"overlap", rule_overlap},
    {NULL, NULL},
};

const Judge lab_judge = {vector_add_prepare, vector_add_check, work, rules};
