/* Turns counters and times into advice on speed. */
#pragma once

#include "sim/model/timing.h"

#include <jansson.h>

/* An array of the record's `advice`, worst first. A weight is a share of this launch's time. */
json_t *advice_for(const Survey *survey, const Timing *timing);

/* For a kernel that has been launched so many times, each time with next to nothing to do. */
json_t *advice_on_launches(const Launch *launch, double share);
