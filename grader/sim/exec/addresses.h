/* Where shared and local variables appear to be. On a card they are packed together; here each has
 * a wide slot of its own, so that running off the end of one cannot land in the next.
 *
 *   shared address:  (array + 1) << 22 | half a slot | its offset, were it packed, modulo 1024
 *   local address:   (call depth + 1) << 40 | variable << 24 | half a slot
 *
 * A generic address is either of those plus its window, or else is global. */
#pragma once

#include "sim/ptx/instruction.h"

#include <stddef.h>

#define SHARED_WINDOW (UINT64_C(1) << 60)
#define LOCAL_WINDOW (UINT64_C(2) << 60)
#define FUNCTION_WINDOW (UINT64_C(3) << 60) /* plus its index in the module */
#define KERNEL_PARAMETERS UINT32_MAX        /* the depth of the frame that holds them */

enum {
    SHARED_SLOT_BITS = 22,
    MAX_SHARED_ARRAYS = 1000,
    LOCAL_SLOT_BITS = 24,
    LOCAL_DEPTH_BITS = 40,
    MAX_FRAME_VARIABLES = 1 << 16,
    MAX_LOCAL_BYTES = 512 << 10, /* a thread's */
};

static inline Space generic_space(uint64_t address)
{
    uint64_t window = address >> 56 << 56;

    return window == SHARED_WINDOW  ? SPACE_SHARED
           : window == LOCAL_WINDOW ? SPACE_LOCAL
                                    : SPACE_GLOBAL;
}

static inline uint64_t window_of(Space space)
{
    return space == SPACE_SHARED                          ? SHARED_WINDOW
           : space == SPACE_LOCAL || space == SPACE_PARAM ? LOCAL_WINDOW
                                                          : 0;
}

/* What a cvta adds. */
static inline uint64_t window_shift(const Instruction *cvta)
{
    return cvta->flags & FLAG_TO ? -window_of(cvta->space) : window_of(cvta->space);
}

static inline uint64_t shared_address(uint32_t array, size_t packed_offset)
{
    return ((uint64_t)array * 2 + 3) << (SHARED_SLOT_BITS - 1) | packed_offset % 1024;
}

static inline uint32_t shared_array_at(uint64_t address)
{
    return ((uint32_t)address >> SHARED_SLOT_BITS) - 1;
}

/* A variable's address is the sum of these two. */
static inline uint64_t frame_address(uint32_t depth)
{
    return (uint64_t)(depth + 1) << LOCAL_DEPTH_BITS;
}

static inline uint64_t address_in_frame(uint32_t variable)
{
    return ((uint64_t)variable * 2 + 1) << (LOCAL_SLOT_BITS - 1);
}

static inline uint32_t local_depth(uint64_t address)
{
    return (uint32_t)(address >> LOCAL_DEPTH_BITS) - 1;
}

static inline uint32_t local_variable_at(uint64_t address)
{
    return (uint32_t)(address >> LOCAL_SLOT_BITS) % MAX_FRAME_VARIABLES;
}

/* From the start of the variable whose slot it is in. */
static inline int64_t offset_in_local_slot(uint64_t address)
{
    return (int64_t)(address % (1U << LOCAL_SLOT_BITS)) - (1 << (LOCAL_SLOT_BITS - 1));
}
