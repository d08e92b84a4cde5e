/* The output part: a lab's cases, on the simulated GPU and on a card. */
#pragma once

#include "grade/grading.h"

void cases_on_simulator(Grading *grading);
void cases_on_card(Grading *grading);

/* Reports a trial that has been run and checked, and counts it. */
void cases_add(Grading *grading, const Trial *trial, const char *name);
