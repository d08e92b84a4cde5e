/* A record as the plain C structures that a lab's judge reads. */
#pragma once

#include "judge/trace.h"
#include "trace/record.h"

/* It points into the record, which must outlive it. */
Trace *trace_new(const Record *record);
void trace_free(Trace *trace);
