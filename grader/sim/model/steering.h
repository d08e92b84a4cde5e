/* Where a kernel's course depends on what it reads. When modelling, most of that is made up, so
 * whatever happens past such a point is in doubt. */
#pragma once

#include "sim/exec/events.h"

typedef struct {
    bool *branches; /* by instruction: it branches on a value from memory */
    bool accesses;  /* some access has its address, or its guard, from such a value */
} Steering;

Steering steering_of(KernelCode code);
void steering_clear(Steering *steering);
