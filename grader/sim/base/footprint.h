/* The bytes of global memory that one piece of device work read and wrote. */
#pragma once

#include "sim/base/memory.h"

typedef enum { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC, TOUCH_KINDS } TouchKind;

typedef struct Footprint Footprint;

Footprint *footprint_new(void);
void footprint_free(Footprint *footprint);

/* Called for every warp access, so a run that carries on from the last one must be cheap. */
void footprint_add(Footprint *footprint, const Allocation *allocation, TouchKind kind,
                   size_t offset, size_t size, Site site);
