/* Builds the course's side of a lab: its driver, its experiment and its judge. */
#pragma once

#include "build/workshop.h"

/* Each compiles into the workshop and returns the objects to link with an answer. The one that
 * calls the answer is front.o. `card` is NULL for the simulated GPU. */
GPtrArray *harness_driver(Workshop *workshop, const Gpu *card, GError **error);
GPtrArray *harness_experiment(Workshop *workshop, const Gpu *card, GError **error);

/* Leaves judge.so in the workshop. */
bool harness_judge(Workshop *workshop, GError **error);
