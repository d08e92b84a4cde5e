/* Vector clocks. */
#include "sim/threads/clock.h"

#include <glib.h>

static void grow(Clock *clock, size_t size)
{
    if (size <= clock->size)
        return;
    clock->ticks = g_renew(uint64_t, clock->ticks, size);
    while (clock->size < size)
        clock->ticks[clock->size++] = 0;
}

void vclock_set(Clock *clock, size_t agent, uint64_t tick)
{
    grow(clock, agent + 1);
    clock->ticks[agent] = tick;
}

void vclock_merge(Clock *clock, const Clock *other)
{
    grow(clock, other->size);
    for (size_t agent = 0; agent < other->size; agent++)
        clock->ticks[agent] = MAX(clock->ticks[agent], other->ticks[agent]);
}

void vclock_clear(Clock *clock)
{
    g_free(clock->ticks);
    *clock = (Clock){0};
}
