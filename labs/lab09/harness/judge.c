/* Lab 9: an exact integer dot product, and a float one that no order of execution changes. */
#include "judge/dot.h"
#include "judge/own_kernels.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_exact(const Trial *trial)
{
    return strcmp(trial_text(trial, "call", ""), "dot_exact") == 0;
}

static void prepare(Trial *trial)
{
    size_t n = trial_size(trial, "n");

    if (!is_exact(trial)) {
        dot_prepare(trial);
        return;
    }
    trial_input(trial, "a", ELEMENT_INT, 1, n);
    trial_input(trial, "b", ELEMENT_INT, 1, n);
    trial_output(trial, "result", ELEMENT_INT64, 1, 1);
}

/* A case's `largest` and n keep the sum within 64 bits. */
static void check_exact(Trial *trial)
{
    const int32_t *a = trial_buffer(trial, "a"), *b = trial_buffer(trial, "b");
    int64_t got = *(const int64_t *)trial_buffer(trial, "result");
    size_t n = trial_size(trial, "n");
    int64_t sum = 0, sum_of_wrapped = 0;
    double magnitude = 0;

    for (size_t i = 0; i < n; i++) {
        int64_t product = (int64_t)a[i] * b[i];

        sum += product;
        sum_of_wrapped += (int32_t)product;
        magnitude += fabs((double)product);
    }
    if (got == sum)
        return;

    double times = (double)got / (double)sum;
    trial_fail(trial, "dot_exact returned %" PRId64 ", expected %" PRId64, got, sum);
    if (got == sum_of_wrapped)
        trial_pattern(trial, "each product was cut to 32 bits before it was added");
    else if ((int32_t)got == (int32_t)sum)
        trial_pattern(trial, "only its low 32 bits are right, so a sum was kept in an int");
    else if (fabs((double)got - (double)sum) <= magnitude * 0x1p-24)
        trial_pattern(trial, "it is close, as if it had been rounded to a float or a double");
    else if (times > 1 && times <= 1 << 20 && times == round(times))
        trial_pattern(trial,
                      "it is %.0f times the expected sum, as if that many threads had each index",
                      times);
}

static void check(Trial *trial)
{
    if (is_exact(trial))
        check_exact(trial);
    else
        dot_check(trial);
}

/* The product of a list such as "7, 3, 5". */
static double volume(const Trial *trial, const char *key)
{
    char *end = NULL;
    double product = (double)strtol(trial_text(trial, key, ""), &end, 10);

    while (*end == ',')
        product *= (double)strtol(end + 1, &end, 10);
    return product;
}

/* The vectors must be read by launches with the caller's threads, and by most of those threads. */
static void rule_callers_shape(Trial *trial)
{
    const Trace *trace = trial_trace(trial);
    double threads = volume(trial, "grid") * volume(trial, "block");
    double input = 2.0 * (double)trial_size(trial, "n") * sizeof(float), read = 0;
    const Operation *busiest = NULL;

    for (size_t i = 0; i < trace->operation_count; i++) {
        const Operation *launch = &trace->operations[i];
        if (launch->kind != OP_LAUNCH)
            continue;

        double bytes = operation_counter(launch, "global_load_bytes");
        if (!busiest || bytes > operation_counter(busiest, "global_load_bytes"))
            busiest = launch;
        if (operation_counter(launch, "threads") == threads &&
            operation_counter(launch, "loading_threads") > threads / 2)
            read += bytes;
    }
    if (read >= input * 7 / 8)
        return;
    if (!busiest)
        trial_fail(trial, "no kernel was launched; one should be, as <<<grid, block>>>");
    else
        trial_fail(trial,
                   "the launch at line %d had %.0f threads, of which %.0f read the vectors; the "
                   "caller's grid (%s) and block (%s) make %.0f, and they should share the work",
                   busiest->line, operation_counter(busiest, "threads"),
                   operation_counter(busiest, "loading_threads"), trial_text(trial, "grid", ""),
                   trial_text(trial, "block", ""), threads);
}

/* Makes each product in the second half cancel one in the first, and spreads their sizes widely.
 * What is left of the sum is rounding error, which any change of order shows, even in doubles. */
static void make_sensitive(Trial *probe)
{
    float *a = trial_buffer(probe, "a"), *b = trial_buffer(probe, "b");
    size_t n = trial_size(probe, "n");

    for (size_t i = 0; i < n / 2; i++) {
        a[i] = ldexpf(a[i], -(int)(i % 23));
        a[n - 1 - i] = -a[i];
        b[n - 1 - i] = b[i];
    }
    if (n % 2)
        a[n / 2] = 0;
}

/* False, having failed the trial, when the call did not return. */
static bool sum_in_order(Trial *trial, uint64_t schedule, float *sum)
{
    Trial *probe = trial_probe(trial);

    make_sensitive(probe);
    probe_reschedule(probe, schedule);
    if (!probe_run(probe)) {
        trial_fail(trial, "dot_reproducible did not return when its blocks ran in another order; "
                          "it should give the same result in any");
        return false;
    }
    *sum = *(const float *)trial_buffer(probe, "result");
    return true;
}

static void rule_reproducible(Trial *trial)
{
    size_t orders = trial_size(trial, "orders");
    float first = 0, next = 0;

    if (!sum_in_order(trial, trial_random(trial), &first))
        return;
    for (size_t i = 1; i < orders && sum_in_order(trial, trial_random(trial), &next); i++) {
        if (next == first || (isnan(next) && isnan(first)))
            continue;
        trial_fail(trial,
                   "on vectors whose products nearly cancel, dot_reproducible returned %.9g, then "
                   "%.9g when its blocks and warps ran in another order; the two should be the "
                   "same to the last bit",
                   first, next);
        if (trace_counter(trial_trace(trial), "global_atomics") +
                trace_counter(trial_trace(trial), "shared_atomics") >
            0)
            trial_pattern(trial, "it uses atomics, which add in the order that threads arrive");
        return;
    }
}

static const Rule rules[] = {
    {"own-kernels", rule_own_kernels},
    {"callers-shape", rule_callers_shape},
    {"reproducible", rule_reproducible},
    {NULL, NULL},
};

const Judge lab_judge = {prepare, check, NULL, rules};
