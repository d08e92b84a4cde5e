/* Carries out a batch on this machine: a process for each grading, so that none can spoil another.
 */
#pragma once

#include "class/batch.h"

/* Grades items first, first + stride, ..., `jobs` at a time (0: one a core), spread over the cards.
 * Returns how many left no report. */
size_t workers_run(const Batch *batch, size_t first, size_t stride, int jobs);
