/* Joins the PTX of files that were compiled apart, with -rdc=true, into one module. */
#pragma once

#include <glib.h>

/* Appends one file's PTX. `index` counts the files from 0. */
void linker_append(GString *linked, const char *ptx, size_t length, unsigned index);
