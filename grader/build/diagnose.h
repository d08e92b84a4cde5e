/* Turns a compiler's complaints into errors with a file, a line and a hint. */
#pragma once

#include "util/json.h"

/* Appends an error of docs/report.md. The line may be 0 and the hint NULL. */
void build_error_add(json_t *errors, const char *file, int line, const char *hint,
                     const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Appends an error for the first character in the source that C cannot take, if there is one. */
void diagnose_characters(json_t *errors, const char *source, const char *file);

/* Appends the errors in what nvcc, the host compiler or the linker printed, and always at least
 * one. Those that name no file are put on `file`. */
void diagnose_log(json_t *errors, const char *log, const char *file);
