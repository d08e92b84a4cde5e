/* The hints for whatever a student should mend first. */
#pragma once

#include "course/course.h"
#include "util/json.h"

/* Sets the report's `hints`: the lab's for that failure, then the failure's own. */
void hints_report(json_t *report, const Lab *lab);
