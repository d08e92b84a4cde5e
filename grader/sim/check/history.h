/* Who has touched each word of a region during this launch: the race checker's shadow memory. */
#pragma once

#include "sim/exec/access.h"

/* An event's serial number times 32, plus the lane. Anything below the timeline's floor is none. */
typedef uint32_t Stamp;

/* Of readers and of atomics, two are kept: the latest, and an earlier one from as far away as
 * possible, so that a later write is unlikely to be ordered after both by chance. */
typedef enum {
    PLANE_WRITE,
    PLANE_READ,
    PLANE_EARLIER_READ,
    PLANE_ATOMIC,
    PLANE_EARLIER_ATOMIC,
    PLANE_COUNT,
} Plane;

typedef struct {
    uint64_t low, high;
} Extent;

typedef struct LoggedRead LoggedRead;

struct History {
    Stamp *planes[PLANE_COUNT]; /* by cell; each is made when first needed */
    unsigned shift;             /* a cell is 4 bytes, until something smaller is accessed */
    size_t size;
    uint32_t first, era; /* the timeline's, when this was last used */
    Extent written;

    /* Most reads never meet a write, so they are only logged, and entered if one comes. */
    LoggedRead *log;
    uint32_t log_count, log_capacity, log_next;
    Extent logged;
};

static inline Stamp timeline_floor(const Timeline *timeline)
{
    return timeline->first * WARP_SIZE;
}

static inline const Event *timeline_event(const Timeline *timeline, Stamp stamp)
{
    return &timeline->events[stamp / WARP_SIZE - timeline->first];
}

static inline bool extent_meets(Extent extent, const Target *target)
{
    return target->low < extent.high && target->high > extent.low;
}

/* One of 64 bits, for the small sets that stand in for sets of addresses. */
static inline uint64_t hash_bit(uint64_t value)
{
    return UINT64_C(1) << (value * UINT64_C(0x9e3779b97f4a7c15) >> 58);
}

void timeline_forget(Timeline *timeline);
Stamp timeline_add(Timeline *timeline, const Event *event); /* gives lane 0's */

/* The target's region's, brought up to date and fine enough for the access. */
History *history_for(const Target *target, Timeline *timeline);

void history_log_read(History *history, Timeline *timeline, const Target *target, Event event);

/* Enters the logged reads that the write may meet, and notes its extent. */
void history_prepare_write(History *history, Timeline *timeline, const Target *target);

Stamp *history_plane(History *history, Plane plane);

/* Enters a reader or an atomic in its pair of planes. */
void history_share(History *history, const Timeline *timeline, Plane plane, size_t cell,
                   Stamp stamp);
