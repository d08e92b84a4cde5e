/* Takes a class through every stage, from the submissions to the grades. */
#pragma once

#include "class/class.h"

/* Grades what is not yet graded, and writes every output. If some gradings fail, it writes them
 * all the same, and then fails too. */
bool class_grade(const Course *course, const Lab *lab, const ClassOptions *options, GError **error);
