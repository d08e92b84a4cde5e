/* Judging a float dot product: inputs "a" and "b" of the case's n floats, and an output "result".
 */
#pragma once

#include "judge/judge.h"

void dot_prepare(Trial *trial);
void dot_check(Trial *trial);

/* For vectors that are already on the device. */
Work dot_work(const Trial *trial);
