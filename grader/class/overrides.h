/* The overrides file: the instructor's own marks, extensions and choices of file. */
#pragma once

#include "class/class.h"

/* Sets each named student's `override`. A row that is in any doubt is an error. */
bool overrides_read(Class *class, const char *path, GError **error);
