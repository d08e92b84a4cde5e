/* Carries out a batch as a Slurm job array. The nodes must see the course and the output folder. */
#pragma once

#include "class/batch.h"

/* Waits for an array that an interrupted run left in the queue, so that its work is not repeated.
 */
bool slurm_await_earlier(const Class *class, GError **error);

/* Submits the array, and waits. Each item that it did not finish is given an error. */
bool slurm_run(const Class *class, const Batch *batch, GError **error);

/* What each task of the array runs. */
bool slurm_task(const char *plan_path, GError **error);
