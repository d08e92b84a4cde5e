/* Option values that several commands take. Text that is NULL gives the default. */
#pragma once

#include "grade/grade.h"

bool option_backend(const char *text, Backend *backend, GError **error);

/* backend_card, with a word on standard error about a card that cannot be used. */
const Gpu *option_card(Backend backend, const Toolkit *toolkit, GError **error);

bool option_count(const char *name, const char *text, uint64_t *count, GError **error);
