/* Memory instructions: finding what their addresses refer to, and carrying them out. */
#pragma once

#include "sim/exec/machine.h"

/* A warp's access, taken one region at a time. */
struct Target {
    uint64_t addresses[WARP_SIZE] __attribute__((aligned(64)));
    uint64_t
        offsets[WARP_SIZE]; /* in the region; a lane that is not in `lanes` repeats one that is */

    Warp *warp;
    const Step *step;
    AccessKind kind;
    Space space; /* as the instruction has it */
    uint32_t size, alignment;
    uint32_t pending; /* lanes not looked at yet */
    uint32_t dropped; /* lanes whose access has been reported, and does not happen */

    Region *region;
    uint32_t lanes;
    uint64_t low, high; /* the offsets of the first byte and one past the last */
    bool contiguous, continued, slid;
};

/* Starts on the address that is the step's `source`. */
void target_begin(Target *target, Warp *warp, const Step *step, unsigned source, uint32_t lanes);

/* Moves to the next region that some lanes reach, reporting those that reach none. */
bool target_take_lanes(Target *target);

static inline bool target_next(Target *target)
{
    return target->pending && target_take_lanes(target);
}

/* Tells the race checker, the footprint and the observer, before the access happens. */
void target_announce(const Target *target);

/* One lane's read through a generic address, on behalf of a built-in function. */
bool target_read(Warp *warp, const Step *step, uint32_t lane, uint64_t address, void *bytes,
                 uint32_t size);

/* The variable whose slot a generic address is in, if its function has yet to return. */
const FrameVariable *stack_variable_at(const Warp *warp, uint32_t lane, uint64_t address);

void regions_forget(Run *run, const Allocation *allocation);
void region_free(gpointer region);

void access_load(Warp *warp, const Step *step, uint32_t lanes);
void access_store(Warp *warp, const Step *step, uint32_t lanes);
void access_copy(Warp *warp, const Step *step, uint32_t lanes);
void access_atomic(Warp *warp, const Step *step, uint32_t lanes);

/* What a lane of a store is about to write. */
void access_stored_bytes(const Warp *warp, const Step *step, uint32_t lane, uint8_t *bytes);
