/* Saves what the instructor has typed into the outputs, such as marks beside a written answer. */
#pragma once

#include "class/class.h"

/* Before the outputs are written: copies any that were changed by hand into edited/. */
bool edits_rescue(Class *class, GError **error);

/* After: puts their digests in the record. */
void edits_record(Class *class);
