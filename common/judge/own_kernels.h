/* The rule that every lab from lab02 on has: the student's own kernels compute the result. */
#pragma once

#include "judge/judge.h"

/* For a lab with an input "a" of floats or ints. */
void rule_own_kernels(Trial *trial);
