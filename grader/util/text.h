/* Text that came from a student, made fit to show. */
#pragma once

#include <glib.h>

/* Valid UTF-8 with no control character but newline and tab. A negative length means strlen. */
char *text_printable(const char *text, gssize length);
