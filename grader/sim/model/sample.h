/* Surveys a launch from a few of its blocks: the first, the last, a spread between them, and more
 * wherever two neighbours in the sample did very different amounts of work. */
#pragma once

#include "sim/model/watch.h"

/* The result's status is LAUNCH_OVER_BUDGET when some block did not end within `budget`. */
Watched sample_launch(const Instruments *instruments, uint64_t budget, Survey *survey);
