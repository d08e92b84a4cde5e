/* Builds any CUDA program of the user's own, as they would build it. */
#pragma once

#include "toolkit/toolkit.h"
#include "util/json.h"

bool program_is_source(const char *path);

/* Compiles and links. `arguments` are sources and flags; `common` is the folder of book.h, or NULL.
 * Returns a `build` of docs/report.md, whose `errors` are empty when the program was made. */
json_t *program_compile(const Toolkit *toolkit, const Gpu *card, const char *const *arguments,
                        const char *common, const char *output, GError **error);

/* The simulator can only take the place of a shared runtime of its own version. */
bool program_check_linked(const Toolkit *toolkit, const char *path, GError **error);
