/* Pointers that a kernel may not use: the host's, freed ones, and another device's. */
#include "sim/check/check.h"

#include <inttypes.h>

static void report_host(const Target *target, uint32_t lane, Findings *findings, Site site)
{
    g_autofree char *who = words_lane(target->warp, lane);
    g_autofree char *launch = words_line(target->warp->run->launch->site, site);

    findings_add(findings, FINDING_HOST_POINTER, site,
                 "a kernel cannot reach memory from malloc, new or the host's stack: pass it the "
                 "pointer that cudaMalloc gave, also for pointers inside structs. For a __device__ "
                 "array, cudaGetSymbolAddress gives one",
                 "a kernel used a pointer to the host's memory\n%s %s %u bytes through it, in %s "
                 "launched at %s",
                 who, words_verb(target->kind), target->size,
                 target->warp->run->kernel->info.display_name, launch);
}

static void report_unusable(const Target *target, uint32_t lane, const Allocation *allocation,
                            Findings *findings, Site site)
{
    g_autofree char *who = words_lane(target->warp, lane);
    g_autofree char *freed = words_line(allocation->released_at, site);
    g_autofree char *what =
        words_in_allocation(allocation, target->step->instruction,
                            (int64_t)(target->addresses[lane] - allocation->address));

    if (allocation->released)
        findings_add(findings, FINDING_BAD_FREE, site,
                     "free memory only after the last kernel that uses it has been launched",
                     "a kernel used memory that had been freed\n%s %s %s\nit was freed at %s", who,
                     words_verb(target->kind), what, freed);
    else
        findings_add(findings, FINDING_WRONG_DEVICE, site,
                     "each host thread has its own current device, 0 at first: call cudaSetDevice "
                     "before allocating and before launching, or enable peer access",
                     "a kernel on device %d used memory of device %d\n%s %s %s",
                     target->warp->run->launch->device, allocation->device, who,
                     words_verb(target->kind), what);
}

bool pointer_report(const Target *target, uint32_t lane, const Allocation *allocation)
{
    Run *run = target->warp->run;
    uint64_t address = target->addresses[lane];
    FindingKind kind = FINDING_HOST_POINTER;

    if (allocation && allocation->released)
        kind = FINDING_BAD_FREE;
    else if (allocation && !(allocation->visible >> run->launch->device & 1))
        kind = FINDING_WRONG_DEVICE;
    else if (allocation || !memory_is_host_address(address))
        return false;

    Site site = check_site(target->warp, target->step, lane);
    Findings *findings = verdicts_open(run, kind, site, lane_count(target->pending));
    if (findings && allocation)
        report_unusable(target, lane, allocation, findings, site);
    else if (findings)
        report_host(target, lane, findings, site);
    if (kind != FINDING_BAD_FREE) /* A card seldom notices that one. */
        run->status = LAUNCH_ILLEGAL_ADDRESS;
    return true;
}

bool pointer_check_free(Warp *warp, const Step *step, uint32_t lane, uint64_t address,
                        const Allocation *nearest)
{
    bool from_malloc =
        nearest && nearest->address == address && g_strcmp0(nearest->name, DEVICE_HEAP_NAME) == 0;

    if (from_malloc && !nearest->released)
        return true;

    Site site = check_site(warp, step, lane);
    Findings *findings = verdicts_open(warp->run, FINDING_BAD_FREE, site, 1);
    g_autofree char *who = words_lane(warp, lane);
    if (findings)
        findings_add(findings, FINDING_BAD_FREE, site,
                     "in a kernel, exactly one thread frees each pointer that malloc returned",
                     "a kernel freed memory that %s\n%s did so",
                     from_malloc ? "was already freed" : "did not come from malloc in a kernel",
                     who);
    return false;
}
