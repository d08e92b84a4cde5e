/* Measures of a call's copies and launches that several method rules need. */
#pragma once

#include "judge/judge.h"

/* The share of the work that a method must cover. The CPU may finish a remainder, such as what
 * float4 loads leave over. */
#define NEARLY_ALL 0.875

/* How much of some kind of work an operation does, in any unit; 0 when it is of another kind. */
typedef double (*Weigh)(const Operation *operation, int argument);

/* A kind of work, such as the uploads or one device's kernels: each operation's share of it. */
typedef struct {
    double *shares; /* in the trace's order; they add up to 1 unless `total` is 0 */
    double total;
} Activity;

Activity activity_of(Trial *trial, Weigh weigh, int argument);

/* The share of one activity, from 0 to 1, that can run beside as large a share of the other.
 * A token operation adds only its own weight, however much it runs beside. */
double activity_overlap(Trial *trial, Activity first, Activity second);

/* The distinct bytes that a launch read; and those from a buffer of the judge's in host memory. */
size_t bytes_read(const Operation *launch);
size_t bytes_read_in_place(const Operation *launch, const char *buffer);

/* bytes_read, summed over the call's launches. */
double bytes_read_in_all(const Trace *trace);

/* NULL for memory that no call allocated, such as a __device__ array. */
const Allocated *allocation_by_id(const Trace *trace, int id);

/* Such as "264 KiB". It lasts as long as the trial. */
const char *bytes_in_words(Trial *trial, double bytes);
