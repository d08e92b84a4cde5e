/* Memory that an answer keeps from call to call, to use again, is no leak. */
#pragma once

#include "grade/grading.h"

/* Turns each of the trial's leaks into advice, unless calling once more leaks more. */
void kept_memory_forgive(const Grading *grading, Trial *trial);
