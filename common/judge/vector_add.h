/* Judging a vector addition: inputs "a" and "b", and an output "c", of the case's n floats. */
#pragma once

#include "judge/judge.h"

void vector_add_prepare(Trial *trial);
void vector_add_check(Trial *trial);
