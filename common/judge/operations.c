#include "judge/operations.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A folded line's order is only its first operation's, so the lines before it speak for it, as long
 * as they are this much of the activity. */
static const double FAIR_SAMPLE = 0.05;

Activity activity_of(Trial *trial, Weigh weigh, int argument)
{
    const Trace *trace = trial_trace(trial);
    Activity activity = {trial_allocate(trial, trace->operation_count + 1, sizeof(double)), 0};
    double listed = 0;

    for (size_t i = 0; i < trace->operation_count; i++) {
        activity.shares[i] = weigh(&trace->operations[i], argument);
        activity.total += activity.shares[i];
        listed += trace->operations[i].folded ? 0 : activity.shares[i];
    }

    bool sampled = listed >= FAIR_SAMPLE * activity.total;
    for (size_t i = 0; i < trace->operation_count && activity.total > 0; i++) {
        if (sampled && trace->operations[i].folded)
            activity.shares[i] = 0;
        activity.shares[i] /= sampled ? listed : activity.total;
    }
    return activity;
}

/* Pairs the two off, earliest first. Each bit of either is paired at most once. */
double activity_overlap(Trial *trial, Activity first, Activity second)
{
    const Trace *trace = trial_trace(trial);
    size_t count = trace->operation_count, earliest = 0;
    double *unpaired = trial_allocate(trial, count + 1, sizeof(double));
    double overlap = 0;

    memcpy(unpaired, second.shares, count * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        double wanted = first.shares[i];

        while (earliest < count && unpaired[earliest] == 0)
            earliest++;
        for (size_t j = earliest; j < count && wanted > 0; j++) {
            if (unpaired[j] == 0 ||
                !operations_concurrent(&trace->operations[i], &trace->operations[j]))
                continue;

            double paired = fmin(wanted, unpaired[j]);
            wanted -= paired;
            unpaired[j] -= paired;
            overlap += paired;
        }
    }
    return overlap;
}

size_t bytes_read(const Operation *launch)
{
    size_t bytes = 0;

    for (size_t i = 0; i < launch->touch_count; i++)
        bytes += launch->touches[i].read_bytes;
    return bytes;
}

size_t bytes_read_in_place(const Operation *launch, const char *buffer)
{
    size_t bytes = 0;

    for (size_t i = 0; i < launch->touch_count; i++)
        if (launch->touches[i].on_host && strcmp(launch->touches[i].label, buffer) == 0)
            bytes += launch->touches[i].read_bytes;
    return bytes;
}

double bytes_read_in_all(const Trace *trace)
{
    double bytes = 0;

    for (size_t i = 0; i < trace->operation_count; i++)
        bytes += (double)bytes_read(&trace->operations[i]);
    return bytes;
}

const Allocated *allocation_by_id(const Trace *trace, int id)
{
    for (size_t i = 0; i < trace->allocation_count; i++)
        if (trace->allocations[i].id == id)
            return &trace->allocations[i];
    return NULL;
}

const char *bytes_in_words(Trial *trial, double bytes)
{
    enum { LENGTH = 32, KIB = 1024, MIB = KIB * KIB };
    char *words = trial_allocate(trial, LENGTH, 1);

    if (bytes >= 10.0 * MIB)
        snprintf(words, LENGTH, "%.0f MiB", bytes / MIB);
    else if (bytes >= 10.0 * KIB)
        snprintf(words, LENGTH, "%.0f KiB", bytes / KIB);
    else
        snprintf(words, LENGTH, "%.0f bytes", bytes);
    return words;
}
