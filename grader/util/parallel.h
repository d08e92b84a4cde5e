/* Spreads a long loop over the cores. A benchmark's buffers hold 10^8 elements. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef bool (*RangeWork)(const void *context, size_t begin, size_t end);

/* Covers 0 up to `count` in ranges that start at multiples of 4096. True when every call was. */
bool parallel_all(size_t count, RangeWork work, const void *context);

void parallel_copy(void *to, const void *from, size_t bytes);
bool parallel_equal(const void *one, const void *other, size_t bytes);
