/* Landlock: the kernel's own file rules, which need neither namespaces nor privilege. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* True when this kernel's Landlock governs every way of changing a file's contents. */
bool landlock_works(void);

/* Confines this process and its children to the view, for good. False sets errno. */
bool landlock_enter(const GPtrArray *view);
