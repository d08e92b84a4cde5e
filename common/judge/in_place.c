#include "judge/in_place.h"

#include "judge/operations.h"

#include <math.h>
#include <string.h>

const Allocated *allocation_reached(const Trace *trace, const char *buffer)
{
    for (size_t i = 0; i < trace->operation_count; i++) {
        const Operation *operation = &trace->operations[i];

        for (size_t t = 0; t < operation->touch_count; t++)
            if (strcmp(operation->touches[t].label, buffer) == 0)
                return allocation_by_id(trace, operation->touches[t].allocation);
    }
    return NULL;
}

/* What became of the inputs, in bytes. */
typedef struct {
    double copied;     /* out of a or b, by the runtime */
    double read;       /* in place, by any kernel */
    double multiplied; /* in place, by kernels that did the arithmetic too */
    int copy_line, idle_line;
} Journey;

static void follow_launch(Journey *journey, const Operation *launch)
{
    double a = (double)bytes_read_in_place(launch, "a");
    double b = (double)bytes_read_in_place(launch, "b");
    double products = fmin(fmin(a, b) / sizeof(float), operation_counter(launch, "flops"));
    double multiplied = 2 * products * sizeof(float);

    journey->read += a + b;
    journey->multiplied += multiplied;
    if (multiplied < (a + b) / 2)
        journey->idle_line = launch->line;
}

static Journey follow_inputs(const Trace *trace)
{
    Journey journey = {0};

    for (size_t i = 0; i < trace->operation_count; i++) {
        const Operation *operation = &trace->operations[i];

        if (operation->kind == OP_LAUNCH) {
            follow_launch(&journey, operation);
        } else if (strcmp(operation->from, "a") == 0 || strcmp(operation->from, "b") == 0) {
            journey.copied += (double)operation->bytes;
            journey.copy_line = journey.copy_line ? journey.copy_line : operation->line;
        }
    }
    return journey;
}

/* What kernels read from a buffer of the student's, beyond what kernels wrote there. */
static double bytes_from_host(const Trace *trace, int allocation)
{
    double read = 0, written = 0;

    for (size_t i = 0; i < trace->operation_count; i++) {
        const Operation *operation = &trace->operations[i];

        for (size_t t = 0; t < operation->touch_count; t++) {
            const Touch *touch = &operation->touches[t];

            if (touch->allocation == allocation && !*touch->label) {
                read = fmax(read, (double)touch->read_bytes);
                written += (double)touch->written_bytes;
            }
        }
    }
    return fmax(read - written, 0);
}

/* Data that the host put where kernels then read it. A memcpy into a staging buffer leaves no other
 * mark in the trace. Partial sums do not count, nor zeros from cudaMemset, nor copies between
 * device buffers. */
static double bytes_staged(const Trace *trace)
{
    double bytes = 0;

    for (size_t i = 0; i < trace->allocation_count; i++)
        bytes += bytes_from_host(trace, trace->allocations[i].id);
    for (size_t i = 0; i < trace->operation_count; i++)
        if (trace->operations[i].kind == OP_SET || trace->operations[i].kind == OP_OTHER_COPY)
            bytes -= (double)trace->operations[i].bytes;
    return bytes;
}

void rule_in_place(Trial *trial)
{
    const char *function = trial_text(trial, "function", "the call");
    const Allocated *home = allocation_reached(trial_trace(trial), "a");
    Journey journey = follow_inputs(trial_trace(trial));
    double input = 2.0 * (double)trial_size(trial, "n") * sizeof(float);
    double staged = bytes_staged(trial_trace(trial));

    if (journey.copied > 0)
        trial_fail(trial, "%s copied %s of a and b (line %d); it should read the input in place",
                   function, bytes_in_words(trial, journey.copied), journey.copy_line);
    else if (home && home->managed)
        trial_fail(trial,
                   "%s returned managed memory (line %d), which the driver copies to the device a "
                   "page at a time; it should return pinned memory, which is read in place",
                   trial_text(trial, "allocator", "the allocator"), home->line);
    else if (staged >= input / 2 * NEARLY_ALL)
        trial_fail(trial,
                   "%s passed %s to its kernels through another buffer; it should read the input "
                   "in place",
                   function, bytes_in_words(trial, staged));
    else if (journey.read < input * NEARLY_ALL)
        trial_fail(trial,
                   "the kernels of %s read %s of a and b in place, out of %s; they should read a "
                   "and b themselves, not a copy",
                   function, bytes_in_words(trial, journey.read), bytes_in_words(trial, input));
    else if (journey.multiplied < input * NEARLY_ALL)
        trial_fail(trial,
                   "the kernel launched at line %d reads the input without multiplying it, which "
                   "is a copy by other means; the kernel that multiplies should read it in place",
                   journey.idle_line);
}
