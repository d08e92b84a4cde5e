/* Sorts the uploads by student. */
#pragma once

#include "class/class.h"

/* Adds the students of one folder or archive, or more files to those already known. */
bool roll_read(Class *class, const char *submissions, GError **error);

/* Once everyone is known: puts them in order, and gives each a stem. */
void roll_close(Class *class);
