/* Who did the work of a vector lab, element by element. The call is repeated on inputs "a" and "b"
 * that read as zero in kernels only, so the result shows what the CPU or another device added to
 * it, whatever decoys ran. */
#pragma once

#include "judge/judge.h"

enum { EVERY_DEVICE = -1 };

/* Repeats the call with every element of a and b holding `word`, which the device's kernels load as
 * zero. NULL when it did not return, as when the answer checks its own result and exits. */
const Trial *shares_probe(Trial *trial, uint32_t word, int device);

/* How many of a float dot product's n products the device computed. */
double shares_of_dot(Trial *trial, int device);

/* Fails the trial unless kernels computed nearly all n of `what`, such as "products". The CPU may
 * finish a remainder. */
void shares_require(Trial *trial, double by_kernels, const char *what);

/* rule_own_kernels, with a count, for a float dot product and for a vector addition. */
void rule_own_products(Trial *trial);
void rule_own_sums(Trial *trial);
