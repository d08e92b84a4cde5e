/* Notices sources that are copies: of the reference, of the starter, or of one another. */
#pragma once

#include "class/class.h"

typedef enum {
    COPY_NOT,
    COPY_MOSTLY,  /* holds nearly all of the code that the reference adds to the starter */
    COPY_RENAMED, /* the same code but for its names */
    COPY_EXACT,   /* the same code but for comments and layout */
} Copy;

/* `starter` may be NULL. */
Copy copy_of(GBytes *source, GBytes *reference, GBytes *starter);

/* A copy of a solution is listed for review, and the others are noted. No score changes. */
void copies_find(Class *class, GBytes *starter);
