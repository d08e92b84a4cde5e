/* Ways in which a thread ends the whole launch, other than through an address. */
#include "sim/check/check.h"

#include <string.h>

static void end_launch(Warp *warp, const Step *step, uint32_t lane, LaunchStatus status,
                       FindingKind kind, const char *hint, const char *headline)
{
    Run *run = warp->run;
    Site site = check_site(warp, step, lane);
    Findings *findings = verdicts_open(run, kind, site, 1);
    g_autofree char *who = words_lane(warp, lane);
    g_autofree char *text = g_utf8_make_valid(headline, -1);

    run->status = status;
    if (findings)
        findings_add(findings, kind, site, hint, "%s\nin %s of %s", text, who,
                     run->kernel->info.display_name);
}

void fault_trap(Warp *warp, const Step *step, uint32_t lane)
{
    const Run *run = warp->run;

    if (run->kernel->special_slots[SPECIAL_ENVREG1] && !run->launch->cooperative)
        end_launch(warp, step, lane, LAUNCH_TRAPPED, FINDING_BAD_LAUNCH,
                   "launch it with cudaLaunchCooperativeKernel, not with <<< >>>",
                   "the whole grid is synchronised in a launch that is not cooperative");
    else
        end_launch(warp, step, lane, LAUNCH_TRAPPED, FINDING_CRASH,
                   "__trap() does this, and so does the compiler for code whose behaviour is "
                   "undefined, such as a function that ends without returning its value",
                   "the kernel stopped itself with a trap");
}

void fault_assertion(Warp *warp, const Step *step, uint32_t lane, const char *condition)
{
    g_autofree char *headline = g_strdup_printf("assertion failed: %s", condition);

    end_launch(warp, step, lane, LAUNCH_ASSERTED, FINDING_CRASH,
               "a failed assert ends the kernel, and every later CUDA call fails", headline);
}

void fault_stack_overflow(Warp *warp, const Step *step, uint32_t lane, uint32_t depth)
{
    g_autofree char *headline =
        g_strdup_printf("a thread's stack overflowed, %u calls deep", depth);

    end_launch(warp, step, lane, LAUNCH_ILLEGAL_ADDRESS, FINDING_CRASH,
               "does the recursion always end? Large arrays belong in global memory", headline);
}

void fault_bad_call(Warp *warp, const Step *step, uint32_t lane)
{
    bool is_hosts = memory_is_host_address(lane_get(warp, step->from[0], lane));

    end_launch(warp, step, lane, LAUNCH_ILLEGAL_ADDRESS,
               is_hosts ? FINDING_HOST_POINTER : FINDING_CRASH,
               "a function's address, and an object with virtual functions, must be made in device "
               "code to be used there",
               "call through a pointer that is not to a device function");
}

static const char *feature_of(const char *name)
{
    static const struct {
        const char *prefix, *feature;
    } FEATURES[] = {
        {"tex", "textures"},
        {"tld4", "textures"},
        {"txq", "textures"},
        {"suld", "surfaces"},
        {"sust", "surfaces"},
        {"wmma", "tensor cores"},
        {"mma", "tensor cores"},
        {"wgmma", "tensor cores"},
        {"ldmatrix", "tensor cores"},
        {"cuda", "dynamic parallelism"},
        {"__cudaCDP", "dynamic parallelism"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(FEATURES); i++)
        if (g_str_has_prefix(name, FEATURES[i].prefix))
            return FEATURES[i].feature;
    return NULL;
}

void fault_unsupported(Warp *warp, const Step *step, uint32_t lane, const char *what,
                       const char *name)
{
    const char *feature = feature_of(name);
    g_autofree char *shown = source_name(name);
    g_autofree char *headline =
        feature ? g_strdup_printf("the simulated GPU has no %s (the %s '%s')", feature, what, shown)
                : g_strdup_printf("the simulated GPU cannot run the %s '%s'", what, shown);

    end_launch(warp, step, lane, LAUNCH_UNSUPPORTED, FINDING_UNSUPPORTED,
               "this is a gap in the simulator, not a mistake in the program: use a real GPU, or "
               "write it another way",
               headline);
}
