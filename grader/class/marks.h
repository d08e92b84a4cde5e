/* From a student's report to their row: the status, and the score if there is one that can stand.
 */
#pragma once

#include "class/class.h"

/* False for a report that is `incomplete`, or whose speed is not of the kind that counts. */
bool report_is_final(const json_t *report);

void marks_settle(Class *class);
