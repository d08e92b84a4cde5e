/* Asynchronous copies to shared memory. One may land at any time until its thread has waited for
 * it, so touching its bytes before then is a race, and the wait counts as the write. */
#include "sim/check/check.h"

#include <string.h>

enum { MAX_PENDING = 256 }; /* a warp's; the oldest is then taken to have landed */

typedef struct {
    Target target;              /* its lanes are those that have yet to wait */
    uint32_t groups[WARP_SIZE]; /* by lane: how many it had committed before */
} Copy;

static void mark(const Target *target, uint32_t lanes, uint32_t value)
{
    FOR_EACH_LANE (lane, lanes)
        for (uint32_t word = 0; word < target->size / 4; word++)
            target->region->in_flight[target->offsets[lane] / 4 + word] = value;
}

static Copy *pending_at(const Warp *warp, guint index)
{
    return &g_array_index(warp->copies.pending, Copy, index);
}

void copies_issue(const Target *target)
{
    Warp *warp = target->warp;
    Region *region = target->region;
    Copy copy = {.target = *target};

    if (!warp->run->order.watching || region->space != SPACE_SHARED)
        return;
    if (!region->in_flight)
        region->in_flight = g_new0(uint32_t, region->size / 4 + 1);
    if (!warp->copies.pending)
        warp->copies.pending = g_array_new(FALSE, FALSE, sizeof(Copy));
    if (warp->copies.pending->len == MAX_PENDING) {
        mark(&pending_at(warp, 0)->target, pending_at(warp, 0)->target.lanes, 0);
        g_array_remove_index(warp->copies.pending, 0);
    }
    mark(target, target->lanes, 1 + check_blamed(warp, target->step, first_lane(target->lanes)));
    memcpy(copy.groups, warp->copies.committed, sizeof copy.groups);
    g_array_append_val(warp->copies.pending, copy);
}

/* Lands those that the lanes made before their `kept` latest groups; all of them for -1. */
static void land(Warp *warp, uint32_t lanes, int64_t kept, bool is_write)
{
    guint left = 0;

    for (guint i = 0; i < warp->copies.pending->len; i++) {
        Copy *copy = pending_at(warp, i);
        Target landed = copy->target;

        landed.lanes = 0;
        FOR_EACH_LANE (lane, lanes & copy->target.lanes)
            landed.lanes |= (uint32_t)(warp->copies.committed[lane] - copy->groups[lane] > kept)
                            << lane;
        mark(&landed, landed.lanes, 0);
        if (landed.lanes && is_write)
            race_check(&landed);
        copy->target.lanes &= ~landed.lanes;
        if (copy->target.lanes)
            memmove(pending_at(warp, left++), copy, sizeof *copy);
    }
    g_array_set_size(warp->copies.pending, left);
}

/* Copies that are tied to an mbarrier are ordered by it, as any other write would be. */
void copies_control(Warp *warp, const Step *step, uint32_t lanes)
{
    Mode mode = step->instruction->mode;

    FOR_EACH_LANE (lane, mode == MODE_COMMIT_GROUP ? lanes : 0)
        warp->copies.committed[lane]++;
    if (mode == MODE_WAIT_GROUP && warp->copies.pending)
        land(warp, lanes, (uint32_t)step->instruction->sources[0].value, true);
    else if (mode != MODE_COMMIT_GROUP && warp->copies.pending)
        land(warp, lanes, -1, mode == MODE_WAIT_ALL);
}

static void report(const Target *target, uint32_t lane, uint32_t copy)
{
    Run *run = target->warp->run;
    Site site = check_site(target->warp, target->step, lane);
    Findings *findings = verdicts_open(run, FINDING_RACE, site, 1);

    if (!findings)
        return;

    g_autofree char *what = words_in_region(target, lane);
    g_autofree char *who = words_lane(target->warp, lane);
    g_autofree char *line = words_line(check_site_of(run, copy), site);
    findings_add(findings, FINDING_RACE, site,
                 "a barrier does not wait for asynchronous copies: each thread commits its own, "
                 "waits for them, and only then goes to the barrier. How many may the wait leave?",
                 "race on %s\n%s %s it\nthe asynchronous copy at %s had not been waited for", what,
                 who, words_verb(target->kind), line);
}

/* One copy may follow another to the same place unseen, since that only wastes the first. */
void copies_check_access(const Target *target)
{
    const uint32_t *in_flight = target->region->in_flight;

    FOR_EACH_LANE (lane, target->step->kind == STEP_COPY ? 0 : target->lanes) {
        for (uint64_t word = target->offsets[lane] / 4;
             word * 4 < target->offsets[lane] + target->size; word++) {
            if (in_flight[word]) {
                report(target, lane, in_flight[word] - 1);
                return;
            }
        }
    }
}
