/* One mistake often has the symptoms of another: without its barrier, a thread reads a tile that is
 * not written yet. So races and undefined values are held until the launch ends, and are dropped
 * when something that explains them was found. */
#include "sim/check/check.h"

#include <string.h>

#define KIND(name) (1U << FINDING_##name)

static uint32_t explained_by(FindingKind kind)
{
    const uint32_t bad_access = KIND(OUT_OF_BOUNDS) | KIND(MISALIGNED) | KIND(HOST_POINTER) |
                                KIND(BAD_FREE) | KIND(WRONG_DEVICE);

    if (kind == FINDING_RACE)
        return bad_access;
    return kind == FINDING_UNINITIALIZED ? bad_access | KIND(BARRIER) | KIND(RACE) : 0;
}

void verdicts_begin(Run *run)
{
    run->verdicts.held = findings_new(NULL, NULL);
}

Findings *verdicts_open(Run *run, FindingKind kind, Site site, uint64_t times)
{
    Findings *findings = explained_by(kind) ? run->verdicts.held : run->launch->findings;

    run->verdicts.kinds |= 1U << kind;
    return findings_repeat(findings, kind, site, times) ? NULL : findings;
}

/* What the launch failed to write is not blamed again on the kernel that reads it. */
static void forgive(gpointer allocation, gpointer value, gpointer unused)
{
    const Region *region = value;

    (void)allocation, (void)unused;
    if (region->undefined && region->size > 0)
        memset(region->undefined, 0, region->size);
}

void verdicts_end(Run *run)
{
    Findings *held = run->verdicts.held;

    for (size_t i = 0; i < findings_count(held); i++) {
        const Finding *finding = findings_at(held, i);

        if (run->verdicts.kinds & explained_by(finding->kind))
            continue;
        findings_add(run->launch->findings, finding->kind, finding->site, finding->hint, "%s",
                     finding->message);
        findings_repeat(run->launch->findings, finding->kind, finding->site, finding->count - 1);
    }
    if (run->verdicts.kinds & explained_by(FINDING_UNINITIALIZED))
        g_hash_table_foreach(run->regions, forgive, NULL);
    findings_free(held);
}
