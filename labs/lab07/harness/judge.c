/* Lab 7: a dot product that the listed devices share fairly, and work on at the same time. */
#include "judge/devices.h"
#include "judge/dot.h"
#include "judge/shares.h"

static const Rule rules[] = {
    {"own-kernels", rule_own_products},
    {"listed-devices", rule_listed_devices},
    {"fair-share", rule_fair_share},
    {"same-time", rule_same_time},
    {NULL, NULL},
};

const Judge lab_judge = {devices_prepare, dot_check, devices_work, rules};
