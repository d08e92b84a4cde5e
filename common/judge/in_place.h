/* The zero-copy method: a dot product's kernels read "a" and "b" where they lie, in host memory. */
#pragma once

#include "judge/judge.h"

/* The rule's section names the student's `function`, and the `allocator` that a and b came from. */
void rule_in_place(Trial *trial);

/* The allocation that held a buffer of the judge's, or NULL when no kernel reached it there. */
const Allocated *allocation_reached(const Trace *trace, const char *buffer);
