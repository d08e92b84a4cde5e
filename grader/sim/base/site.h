/* A place in the user's source. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *file; /* interned with g_intern_string; NULL when unknown */
    int line;
} Site;

static inline bool site_equal(Site a, Site b)
{
    return a.line == b.line && a.file == b.file;
}

/* Whether a finding may point into the file, given its absolute path. */
bool site_is_users(const char *file);

/* "line 6", or "line 6 of util.h". site_words names any file but a .cu. Free each with g_free. */
char *site_line(Site site, bool name_file);
char *site_words(Site site);
