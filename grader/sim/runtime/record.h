/* Writes the lines of the record, or with no record, findings as text on standard error. */
#pragma once

#include "sim/base/findings.h"

#include <jansson.h>

typedef struct {
    int fd;                 /* or -1 */
    GArray *counts_written; /* for each finding */
} Record;

void record_open(Record *record, int fd);

static inline bool record_is_kept(const Record *record)
{
    return record->fd >= 0;
}

/* A line with its type and place, for the caller to fill in. Writing it frees it. */
json_t *record_line(const char *type, Site site);
void record_write(const Record *record, json_t *line);

/* Any bytes, as a JSON string; NULL for NULL. */
json_t *record_text(const char *text);

/* A FindingListener, whose context is the Record. */
void record_finding(const Finding *finding, void *context);

/* Writes again those findings whose counts have grown. */
void record_counts(Record *record, const Findings *findings);

/* A crash or a timeout with no details, for when the heap is too damaged to say more. */
void record_last_resort(const Record *record, FindingKind kind);
