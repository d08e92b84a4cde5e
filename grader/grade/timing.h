/* An answer's time beside the reference's, at the benchmark's size. */
#pragma once

#include "grade/grading.h"

typedef struct {
    bool known;   /* false: there is no time, and `note` or the report says why */
    bool refused; /* the time cannot be true, and earns nothing */
    bool extrapolated;
    double ms, reference_ms;
    char *device, *note;
} Timing;

static inline void timing_clear(Timing *timing)
{
    g_free(timing->device);
    g_free(timing->note);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Timing, timing_clear)

/* From the cost model. A mistake that shows only at this size becomes a finding. */
Timing timing_model(Grading *grading);

/* On the card, against the runner's reference. Every call is checked, and reported as a case. */
Timing timing_measure(Grading *grading, Runner *reference);
