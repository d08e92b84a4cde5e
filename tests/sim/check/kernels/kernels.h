// TWINS(name, grid, block) starts a kernel that has a mistake unless FIXED is true, and CORRECT one
// that has none. Extents are written as 64 or 16x16. A fourth argument is the bytes of dynamic
// shared memory, or "cooperative", or the only build to try: "optimised" or "debug".
//
// Each finding must be at a line that ends in "// FINDS kind: words ... more words", with those
// words in its message or hint, and one must be of the first kind so named, "FINDS?" aside.
// Correct code must get no finding, and must leave the same in `out` however it is compiled and scheduled.
#pragma once

#include <cassert>
#include <cstdio>

// in[i] is i + 1, `out` is zeros and `fresh` was never written; each has N ints. `text` has 13 bytes.
const int N = 1024;
const unsigned FULL = 0xffffffff;

struct Strays {
    int *host, *freed, *of_other_device, *null;
};

#define PARAMETERS (const int *in, int *out, int *fresh, char *text, Strays strays)
#define CORRECT(name, ...)                                \
    template <bool FIXED> __global__ void name PARAMETERS; \
    template __global__ void name<true> PARAMETERS;        \
    template <bool FIXED> __global__ void name PARAMETERS
#define TWINS(name, ...)                                  \
    template <bool FIXED> __global__ void name PARAMETERS; \
    template __global__ void name<false> PARAMETERS;       \
    CORRECT(name)

// A thread's place in its block, in the grid, and in its warp.
#define T ((int)threadIdx.x)
#define I ((int)(blockIdx.x * blockDim.x + threadIdx.x))
#define LANE (T % 32)

// What the first n elements of `in` add up to.
#define SUM_OF(n) ((n) * ((n) + 1) / 2)
