/* Lab 8: lab 7's sharing and lab 6's reading in place, from memory that was allocated portable. */
#include "judge/devices.h"
#include "judge/dot.h"
#include "judge/in_place.h"
#include "judge/own_kernels.h"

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

static void rule_portable(Trial *trial)
{
    const Allocated *home = home_of_input(trial_trace(trial));

    if (!home || !home->pinned)
        trial_fail(trial,
                   "portable_alloc returned %s memory; it should return pinned memory, allocated "
                   "portable and mapped",
                   home ? "managed" : "ordinary");
    else if (!home->portable)
        trial_fail(trial,
                   "the memory pinned at line %d was not asked to be portable; it works under "
                   "unified addressing, but the flags should include %s",
                   home->line,
                   home->registered ? "cudaHostRegisterPortable" : "cudaHostAllocPortable");
    else if (!home->mapped)
        trial_advise(
            trial, home->line,
            "this memory is mapped only because unified addressing maps all pinned memory; "
            "add %s to say that kernels will read it",
            home->registered ? "cudaHostRegisterMapped" : "cudaHostAllocMapped");
}

static const Rule rules[] = {
    {"own-kernels", rule_own_kernels},
    {"portable", rule_portable},
    {"in-place", rule_in_place},
    {"listed-devices", rule_listed_devices},
    {"fair-share", rule_fair_share},
    {"same-time", rule_same_time},
    {NULL, NULL},
};

const Judge lab_judge = {devices_prepare, dot_check, devices_work, rules};
