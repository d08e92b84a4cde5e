/* How far a batch has got, on standard error: one line that changes, or in a log a line a step. */
#pragma once

#include <glib.h>

typedef struct {
    size_t done, total;
    gint64 started; /* monotonic */
} Progress;

Progress progress_start(size_t total);
void progress_step(Progress *progress, const char *who);
void progress_end(void);
