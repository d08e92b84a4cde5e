/* A card's rates and latencies, as the model uses them. */
#pragma once

#include "sim/base/device.h"

/* What its memory delivers to a streaming kernel, in 10^9 bytes a second. */
double card_memory_gbs(const DeviceProfile *profile);
