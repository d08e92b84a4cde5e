/* Lab 8: lab 7's sharing and lab 6's reading in place, from memory that was allocated portable. */
#include "judge/devices.h"
#include "judge/dot.h"
#include "judge/in_place.h"
#include "judge/shares.h"

/* What portable_alloc made for "a". If no kernel went there, its first pinned or managed block. */
static const Allocated *home_of_input(const Trace *trace)
{
    const Allocated *home = allocation_reached(trace, "a");

    for (size_t i = 0; i < trace->allocation_count && !home; i++) {
        const Allocated *allocation = &trace->allocations[i];

        if (!allocation->in_call && (allocation->pinned || allocation->managed))
            home = allocation;
    }
    return home;
}

static void fail_for_flag(Trial *trial, const Allocated *home, const char *quality,
                          const char *flag)
{
    trial_fail(trial,
               "the memory pinned at line %d was not asked to be %s; it works under unified "
               "addressing, but the flags should include cudaHost%s%s",
               home->line, quality, home->registered ? "Register" : "Alloc", flag);
}

static void rule_portable(Trial *trial)
{
    const Allocated *home = home_of_input(trial_trace(trial));

    if (!home || !home->pinned)
        trial_fail(trial,
                   "portable_alloc returned %s memory; it should return pinned memory, allocated "
                   "portable and mapped",
                   home ? "managed" : "ordinary");
    else if (!home->portable)
        fail_for_flag(trial, home, "portable", "Portable");
    else if (!home->mapped)
        fail_for_flag(trial, home, "mapped", "Mapped");
}

static const Rule rules[] = {
    {"own-kernels", rule_own_products},
    {"portable", rule_portable},
    {"in-place", rule_in_place},
    {"listed-devices", rule_listed_devices},
    {"fair-share", rule_fair_share},
    {"same-time", rule_same_time},
    {NULL, NULL},
};

const Judge lab_judge = {devices_prepare, dot_check, devices_work, rules};
