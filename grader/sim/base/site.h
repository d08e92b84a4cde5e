/* A place in the user's source. */
#pragma once

typedef struct {
    const char *file; /* interned with g_intern_string; NULL when unknown */
    int line;
} Site;
