#include "sim/model/card.h"

static const double MEMORY_EFFICIENCY = 0.93;

double card_memory_gbs(const DeviceProfile *profile)
{
    return MEMORY_EFFICIENCY * 2 * profile->memory_clock_khz * (profile->memory_bus_bits / 8.0) /
           1e6;
}
