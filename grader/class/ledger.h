/* What the output folder carries from one run to the next: the seed, the settings, each result. */
#pragma once

#include "class/class.h"

/* Makes or reopens the folder, locks it, and settles `record`. */
bool ledger_open(Class *class, GError **error);
bool ledger_save(const Class *class, GError **error);

/* A digest of everything but the source that a result depends on. */
char *ledger_fingerprint(const Class *class, GError **error);

/* The entry (see batch.h) for that source. Change either, and it is another entry. */
char *ledger_entry(const Class *class, const char *fingerprint, GBytes *source);
