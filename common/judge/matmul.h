/* The judge that the matrix labs share: C (m x n) = A (m x k) B (k x n), in buffers "a", "b" and
 * "c", with the sizes in the case's `m`, `k` and `n`. */
#pragma once

#include "judge/judge.h"

void matmul_prepare(Trial *trial);

/* Compares every cell of a small product. A large one, which the CPU would need minutes for, is
 * checked in time proportional to the matrices' sizes. */
void matmul_check(Trial *trial);

Work matmul_work(const Trial *trial);
