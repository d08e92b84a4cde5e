/* Lab 6: a dot product of vectors in host memory, which dot_zero_copy must read in place. */
#include "judge/dot.h"
#include "judge/in_place.h"
#include "judge/shares.h"

static Work work(const Trial *trial)
{
    Work on_device = dot_work(trial);

    return (Work){.flops = on_device.flops, .link_bytes = on_device.bytes};
}

static const Rule rules[] = {
    {"own-kernels", rule_own_products},
    {"in-place", rule_in_place},
    {NULL, NULL},
};

const Judge lab_judge = {dot_prepare, dot_check, work, rules};
