/* Calls that only the simulated GPU's runtime has. They are weak: on a real GPU each is NULL. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Bracket the call under test. Beginning gives every device its context, as a warm-up would.
 * Ending reports work that is still writing a labelled host buffer, then waits for every device. */
__attribute__((weak)) void cudalabSimBegin(void);
__attribute__((weak)) void cudalabSimEnd(void);

/* Names a buffer, on the host or a device, for findings and the trace. When `unwritten`, its
 * contents count as never written. A NULL name takes the label away. */
__attribute__((weak)) void cudalabSimLabel(const void *buffer, size_t bytes, const char *name,
                                           int unwritten);

/* The calling thread's modelled clock, in milliseconds. */
__attribute__((weak)) double cudalabSimNow(void);

/* A counter, by its name in reports, summed over every launch that has ended. */
__attribute__((weak)) double cudalabSimCounter(const char *name);

/* Gives one device other figures than its profile's, under the same name. */
__attribute__((weak)) void cudalabSimRefit(int device, int sm_count, int memory_clock_khz,
                                           size_t memory_bytes, int can_map_host_memory);

#ifdef __cplusplus
}
#endif
