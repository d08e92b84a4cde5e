/* Lab 5: a dot product in which the threads of a block combine their sums. */
#include "judge/dot.h"
#include "judge/own_kernels.h"

#include <string.h>

enum { PARTIAL_SUMS = 4096 };

/* A kernel reduces when at least this many threads read for each value that leaves it. */
enum { THREADS_PER_VALUE = 3 };

static void prepare(Trial *trial)
{
    dot_prepare(trial);
    trial_scratch(trial, "partial", ELEMENT_FLOAT, PARTIAL_SUMS);
}

/* A counter, over every launch of one kernel. */
static double kernel_counter(const Trace *trace, const char *kernel, const char *name)
{
    double sum = 0;

    for (size_t i = 0; i < trace->operation_count; i++)
        if (strcmp(trace->operations[i].kernel, kernel) == 0)
            sum += operation_counter(&trace->operations[i], name);
    return sum;
}

/* What one kernel did with the values that are being added up. */
typedef struct {
    double readers, values_in, values_out, exchanges;
} Stage;

static Stage stage_of(const Trace *trace, const char *kernel)
{
    return (Stage){
        .readers = kernel_counter(trace, kernel, "loading_threads"),
        .values_in = kernel_counter(trace, kernel, "global_load_bytes") / sizeof(float),
        .values_out = kernel_counter(trace, kernel, "global_stores") +
                      kernel_counter(trace, kernel, "global_atomics"),
        .exchanges = kernel_counter(trace, kernel, "shared_stores") +
                     kernel_counter(trace, kernel, "shared_atomics") +
                     kernel_counter(trace, kernel, "shuffles"),
    };
}

/* Follows the values from kernel to kernel, to one whose threads combine them. A kernel that does
 * not read the live values is passed over, so a reduction of something else earns nothing. */
static void rule_cooperation(Trial *trial)
{
    const Trace *trace = trial_trace(trial);
    double n = (double)trial_size(trial, "n"), live = n;
    double global_atomics = trace_counter(trace, "global_atomics");
    double atomics = global_atomics + trace_counter(trace, "shared_atomics");
    const char *previous = "";
    Stage first = {0};

    if (atomics >= n) {
        trial_fail(trial,
                   "dot_device made %.0f atomic operations for %.0f elements; it should make about "
                   "one for each block or warp",
                   atomics, n);
        return;
    }
    for (size_t i = 0; i < trace->operation_count; i++) {
        const Operation *launch = &trace->operations[i];
        if (launch->kind != OP_LAUNCH || strcmp(launch->kernel, previous) == 0)
            continue;
        previous = launch->kernel;

        Stage stage = stage_of(trace, launch->kernel);
        if (stage.values_in < live / 2 || stage.values_out == 0)
            continue;
        if (first.readers == 0)
            first = stage;
        if (stage.exchanges > 0 && stage.values_out * THREADS_PER_VALUE <= stage.readers &&
            global_atomics * THREADS_PER_VALUE <= first.readers)
            return;
        live = stage.values_out;
    }
    trial_fail(trial,
               "%.0f thread(s) read the vectors and sent %.0f value(s) to global memory; a block's "
               "or a warp's threads should combine their sums and send one",
               first.readers, first.values_out);
}

static const Rule rules[] = {
    {"own-kernels", rule_own_kernels},
    {"cooperation", rule_cooperation},
    {NULL, NULL},
};

const Judge lab_judge = {prepare, dot_check, dot_work, rules};
