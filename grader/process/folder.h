/* A job's folder: the one place that it writes. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

/* The space that its contents take. A tree too deep or too closed to measure counts as full. */
size_t folder_bytes(const char *folder);

/* Makes the guest the owner of all of it. */
bool folder_lend(const char *folder, uid_t guest);

/* Takes back what the guest owns, and removes all that is not a plain file or a folder. */
void folder_reclaim(const char *folder, uid_t guest);

/* Removes it, if it is one that scratch_new made. */
void folder_discard(const char *folder);
