/* The method part: a lab's rules, judged from what its right cases did. */
#pragma once

#include "grade/grading.h"

void method_judge(Grading *grading);
