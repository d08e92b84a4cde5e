/* What is said on standard error about a user's own build or run. */
#pragma once

#include "util/json.h"

/* Of a `build` of docs/report.md. True when it has no errors. */
bool verdict_on_build(const json_t *build);

/* Of program_run's report. Returns the program's status, or 1 when that is 0 after an error
 * finding. */
int verdict_on_run(const json_t *report);
