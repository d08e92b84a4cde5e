/* What is made of a set of measured times. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Of an array of doubles, which is sorted. 0 is the least and 1 the greatest. */
double samples_quantile(GArray *times, double share);

/* The middle half lies within a tenth of the median. */
bool samples_are_steady(GArray *times);
