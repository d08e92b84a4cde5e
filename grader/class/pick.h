/* Picks a student's lab file and answers out of all that they handed in. */
#pragma once

#include "class/class.h"

/* Sets `source` and `answers`. Where there is no source to grade, the status and review say why.
 * `starter` is the lab's untouched file, or NULL. */
void pick_files(const Class *class, Student *student, GBytes *starter);
