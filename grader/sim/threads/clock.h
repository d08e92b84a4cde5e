/* Vector clocks. The agents are streams: a clock says how much of each stream's work is known to
 * be over. A zeroed Clock knows nothing. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t *ticks;
    size_t size;
} Clock;

static inline uint64_t vclock_get(const Clock *clock, size_t agent)
{
    return agent < clock->size ? clock->ticks[agent] : 0;
}

void vclock_set(Clock *clock, size_t agent, uint64_t tick);

/* Afterwards `clock` knows all that `other` does. */
void vclock_merge(Clock *clock, const Clock *other);

void vclock_clear(Clock *clock);
