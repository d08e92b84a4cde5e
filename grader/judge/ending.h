/* Puts into words how an answer's process ended. */
#pragma once

#include "judge/trial.h"
#include "process/job.h"

/* Adds a finding for an end that the simulator did not report, and fails a trial whose call did
 * not return. */
void ending_explain(Trial *trial, const JobResult *result, const JobLimits *limits);
