/* For defining a function of the C library's, which the program then calls in place of it. */
#pragma once

#include <dlfcn.h>

#define EXPORT __attribute__((visibility("default")))

/* The function that ours stands in front of. */
#define NEXT(name) NEXT_BY(name, dlsym(RTLD_NEXT, #name))

/* Before glibc 2.36, dlsym finds the obsolete condition variables unless told the version. That
 * would pass over ThreadSanitizer's own. */
#ifdef __SANITIZE_THREAD__
#define NEXT_CONDITION(name) NEXT(name)
#else
#define NEXT_CONDITION(name) \
    NEXT_BY(name, dlvsym(RTLD_NEXT, #name, "GLIBC_2.3.2") ?: dlsym(RTLD_NEXT, #name))
#endif

#define NEXT_BY(name, lookup)               \
    ({                                      \
        static void *_Atomic next_function; \
        if (!next_function)                 \
            next_function = (lookup);       \
        (__typeof__(name) *)next_function;  \
    })
