/* What lab 1's driver tells its judge: the student's answers beside the runtime's own. */
#pragma once

#include "../lab.h"

enum { MAX_CARDS = 16 };

/* Every byte of an answer starts as this, so that a field that was left alone shows. */
enum { UNSET_BYTE = 0xA5 };

typedef struct {
    DeviceInfo answer;
    DeviceInfo truth; /* without the two fields that must be worked out */
    int memory_clock_khz, bus_bits;
} Card;

typedef struct {
    int answered_count;
    Card cards[MAX_CARDS];
} Facts;
