/* The grader's errors. Each means that it could not do its job: never a student's mistake. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets *error to the message, and returns false. */
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
