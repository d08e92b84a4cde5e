/* answers.md, where a student answers the handout's questions. */
#pragma once

#include "course/course.h"

/* A blank sheet: the numbered list under the handout's "## Questions", with room for answers. */
char *questions_sheet(const Lab *lab, const char *handout);

/* How many of a sheet's answers are still blank. */
int questions_unanswered(const char *sheet);
