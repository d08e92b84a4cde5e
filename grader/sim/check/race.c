/* Races: two threads touch the same bytes, one of them writes, and nothing orders the two. That is
 * judged by order.c, never by the order in which they happened to run. */
#include "sim/check/check.h"
#include "sim/check/history.h"

#include <string.h>

typedef struct {
    const Target *target;
    History *history;
    Timeline *timeline;
    Event event;
    Stamp stamp; /* of lane 0, once it is on the timeline */
    bool reported;
} Check;

typedef struct {
    const Event *event;
    uint32_t lane;
    AccessKind kind;
} Side;

static AccessKind kind_of(Plane plane)
{
    return plane == PLANE_WRITE    ? ACCESS_STORE
           : plane >= PLANE_ATOMIC ? ACCESS_ATOMIC
                                   : ACCESS_LOAD;
}

static const char *hint_for(const Run *run, Side first, Side second, bool on_one_line)
{
    bool across_blocks = first.event->block != second.event->block;
    bool has_read = first.kind == ACCESS_LOAD || second.kind == ACCESS_LOAD;
    bool has_atomic = first.kind == ACCESS_ATOMIC || second.kind == ACCESS_ATOMIC;

    if (first.kind == ACCESS_ATOMIC && second.kind == ACCESS_ATOMIC)
        return "an atomic with the scope of a block is not atomic for other blocks";
    if (!has_atomic && (!has_read || (on_one_line && across_blocks)))
        return "does each thread have an element of its own? If they are meant to share one, += is "
               "a "
               "read and then a write: use atomicAdd, or a reduction";
    if (across_blocks && has_atomic && !has_read)
        return "blocks run in any order, so another block may already be adding: set the starting "
               "value before the launch, with cudaMemset or an earlier kernel";
    if (across_blocks)
        return run->kernel->signals
                   ? "a flag or an atomic passes data to another block only if the writer calls "
                     "__threadfence() after writing the data and before signalling"
                   : "blocks run in any order and __syncthreads() waits only for one block: use a "
                     "second launch, or write to another array than the one being read";
    if (first.event->warp == second.event->warp && !on_one_line)
        return "what makes one thread wait for the other? Even the lanes of a warp need "
               "__syncthreads() or __syncwarp() between a write and another thread's access";
    if (on_one_line)
        return "if threads share this element on purpose, use atomicAdd; if each step needs the "
               "one "
               "before, put __syncthreads() between them, or __syncwarp() within a warp";
    return first.kind == ACCESS_LOAD
               ? "what stops a fast thread from overwriting a value that a slow one still needs? A "
                 "loop that reuses memory needs a __syncthreads() after the reads too"
               : "what makes a thread wait until the others have stored their values? "
                 "__syncthreads() belongs between the writes and the reads";
}

static char *describe(const Run *run, Side side, Site beside)
{
    g_autofree char *who =
        words_thread(run, side.event->block, side.event->warp * WARP_SIZE + side.lane);
    g_autofree char *line = words_line(check_site_of(run, side.event->blamed), beside);

    return g_strdup_printf("%s %s it at %s", who, words_verb(side.kind), line);
}

/* Whichever of the two ran first, the finding is at the read, or else at the later line. */
static Site site_for(const Run *run, Side first, Side second)
{
    Site a = check_site_of(run, first.event->blamed), b = check_site_of(run, second.event->blamed);

    if (first.kind != second.kind) /* a read before a write before an atomic */
        return first.kind < second.kind ? a : b;
    return a.line > b.line ? a : b;
}

static void report(Check *check, uint32_t lane, Side first)
{
    const Target *target = check->target;
    Run *run = target->warp->run;
    Side second = {&check->event, lane, target->kind};
    Site site = site_for(run, first, second);
    Findings *findings = verdicts_open(run, FINDING_RACE, site, 1);

    check->reported = true;
    if (!findings)
        return;

    const Instruction *by = target->step->instruction;
    int64_t offset = (int64_t)target->offsets[lane];
    g_autofree char *what = target->region->allocation
                                ? words_in_allocation(target->region->allocation, by, offset)
                                : words_in_shared(run, target->region->id, by, offset);
    g_autofree char *one = describe(run, first, site);
    g_autofree char *other = describe(run, second, site);
    bool on_one_line = site_equal(check_site_of(run, first.event->blamed),
                                  check_site_of(run, second.event->blamed));
    findings_add(findings, FINDING_RACE, site, hint_for(run, first, second, on_one_line),
                 "race on %s\n%s\n%s, with %s", what, one, other,
                 first.event->block == second.event->block ? "no barrier in between"
                                                           : "nothing to order the two blocks");
}

/* Whether a pair of volatile accesses is a thread signalling to another, and not shared data. */
static bool is_signalling(const Check *check, const Step *a, const Step *b, bool same_warp)
{
    if (same_warp && check->target->region->space == SPACE_SHARED)
        return a->polls || b->polls;
    return a->tests_flag || b->tests_flag || check->target->warp->run->kernel->polls;
}

/* Whether these two kinds of access may meet without any order between them. */
static bool may_overlap(const Check *check, const Event *earlier)
{
    const Run *run = check->target->warp->run;
    const Step *a = &run->kernel->steps[earlier->instruction], *b = check->target->step;
    bool same_block = earlier->block == check->event.block;

    if (a->peeks || b->peeks) {
        const Step *other = a->peeks ? b : a;

        if (other->kind == STEP_ATOMIC && other->instruction->mode != MODE_ADD)
            return true;
    }
    if (a->instruction->library && !run->kernel->steps[earlier->blamed].instruction->site.file &&
        b->instruction->library && check->target->region->space == SPACE_SHARED)
        return true; /* A library's own kernels overlap on purpose, in cells that they discard. */
    if (a->strength == STRENGTH_PLAIN || b->strength == STRENGTH_PLAIN)
        return false;
    if (a->strength == STRENGTH_ATOMIC || b->strength == STRENGTH_ATOMIC)
        return same_block || !((a->instruction->flags | b->instruction->flags) & FLAG_BLOCK_SCOPE);
    return is_signalling(check, a, b, same_block && earlier->warp == check->event.warp);
}

static bool conflicts(const Check *check, uint32_t lane, Stamp stamp)
{
    if (stamp < timeline_floor(check->timeline))
        return false;

    const Event *earlier = timeline_event(check->timeline, stamp);
    return !order_precedes(earlier, stamp % WARP_SIZE, check->target->warp, lane) &&
           !may_overlap(check, earlier);
}

/* Whether a store gives the cell the value that an unordered store has given it. */
static bool is_echo(const Check *check, uint32_t lane, size_t cell, Stamp stamp)
{
    const Target *target = check->target;
    uint32_t other = stamp % WARP_SIZE;
    size_t start = cell << check->history->shift, within = start - target->offsets[lane];
    uint8_t mine[MAX_ACCESS_BYTES], theirs[MAX_ACCESS_BYTES];
    const uint8_t *there = target->region->bytes + start;

    if (target->step->kind != STEP_STORE)
        return false;
    access_stored_bytes(target->warp, target->step, lane, mine);
    if (stamp - other == check->stamp && other < lane && target->lanes >> other & 1 &&
        target->offsets[other] == target->offsets[lane]) { /* not in memory yet */
        access_stored_bytes(target->warp, target->step, other, theirs);
        there = theirs + within;
    }
    return memcmp(mine + within, there, 1U << check->history->shift) == 0;
}

static uint64_t echo_bit(const Check *check, size_t cell)
{
    return hash_bit((check->target->region->address + (cell << check->history->shift)) / 4);
}

/* A thread that has stored the same value itself reads that value whoever comes first. */
static bool has_echoed(const Check *check, size_t cell, Stamp stamp)
{
    const Warp *warp = check->target->warp;
    bool same_block = timeline_event(check->timeline, stamp)->block == check->event.block;

    return echo_bit(check, cell) & (same_block ? warp->order.echoes : warp->block->order.echoes);
}

/* Atomics on one cell take effect in a single order, so a thread that has seen the result of the
 * latest comes after them all: the last to take a ticket may reset the counter. */
static bool has_seen_atomics(const Check *check, uint32_t lane, size_t cell)
{
    const Warp *warp = check->target->warp;
    Stamp latest = check->history->planes[PLANE_ATOMIC][cell];
    const Event *event = timeline_event(check->timeline, latest);

    return warp->run->kernel->steps[event->instruction].result_used &&
           order_precedes(event, latest % WARP_SIZE, warp, lane);
}

/* False when the access need not be entered, as it only repeats another thread's store. */
static bool check_cell(Check *check, uint32_t lane, size_t cell, const Plane *planes,
                       unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        Stamp stamp = check->history->planes[planes[i]][cell];
        Warp *warp = check->target->warp;

        if (!conflicts(check, lane, stamp))
            continue;
        if (planes[i] == PLANE_WRITE && is_echo(check, lane, cell, stamp)) {
            warp->order.echoes |= echo_bit(check, cell);
            warp->block->order.echoes |= echo_bit(check, cell);
            return false;
        }
        if (planes[i] == PLANE_WRITE && check->target->kind == ACCESS_LOAD &&
            has_echoed(check, cell, stamp))
            continue;
        if (planes[i] >= PLANE_ATOMIC && has_seen_atomics(check, lane, cell))
            continue;
        report(
            check, lane,
            (Side){timeline_event(check->timeline, stamp), stamp % WARP_SIZE, kind_of(planes[i])});
        break;
    }
    return true;
}

/* The planes that hold anything that this access could race with; returns how many. */
static unsigned planes_to_check(const Check *check, Plane planes[PLANE_COUNT])
{
    AccessKind kind = check->target->kind;
    bool is_scoped = check->target->step->instruction->flags & FLAG_BLOCK_SCOPE;
    unsigned count = 0;

    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        if (check->history->planes[plane] && (kind_of(plane) != kind || kind == ACCESS_STORE ||
                                              (kind == ACCESS_ATOMIC && is_scoped)))
            planes[count++] = plane;
    return count;
}

static void check_and_enter(Check *check)
{
    const Target *target = check->target;
    History *history = check->history;
    Stamp *writes = target->kind == ACCESS_STORE ? history_plane(history, PLANE_WRITE) : NULL;
    Plane planes[PLANE_COUNT];
    unsigned count = planes_to_check(check, planes);
    size_t cells = target->size >> history->shift;

    FOR_EACH_LANE (lane, target->lanes) {
        for (size_t cell = target->offsets[lane] >> history->shift, end = cell + cells; cell < end;
             cell++) {
            if (!check->reported && !check_cell(check, lane, cell, planes, count))
                continue;
            if (writes)
                writes[cell] = check->stamp + lane;
            else if (target->kind == ACCESS_ATOMIC)
                history_share(history, check->timeline, PLANE_ATOMIC, cell, check->stamp + lane);
        }
    }
}

/* The commonest store: a whole warp's consecutive words, which nobody has touched. */
VECTORISED static bool enter_fresh_row(const Check *check)
{
    const Target *target = check->target;
    History *history = check->history;
    Stamp highest = 0;

    if (target->kind != ACCESS_STORE || !target->contiguous || target->lanes != ALL_LANES ||
        target->size != 1U << history->shift)
        return false;

    size_t first = target->low >> history->shift;
    Stamp *writes = history_plane(history, PLANE_WRITE) + first;
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        if (history->planes[plane])
            EVERY_LANE (l)
                highest = MAX(highest, history->planes[plane][first + l]);
    if (highest >= timeline_floor(check->timeline))
        return false;
    EVERY_LANE (l)
        writes[l] = check->stamp + l;
    return true;
}

void race_check(const Target *target)
{
    Warp *warp = target->warp;
    Run *run = warp->run;
    Timeline *timeline =
        target->region->space == SPACE_SHARED ? &warp->block->order.timeline : &run->order.timeline;

    if (target->region->size > UINT32_MAX || !target->region->bytes)
        return;

    uint32_t instruction = step_index(run, target->step);
    Check check = {
        .target = target,
        .history = history_for(target, timeline),
        .timeline = timeline,
        .event = {(uint32_t)warp->block->index, run->order.clock, instruction,
                  warp->depth ? check_blamed(warp, target->step, first_lane(target->lanes))
                              : instruction,
                  warp->index},
    };
    if (target->kind == ACCESS_LOAD) {
        if (extent_meets(check.history->written, target))
            check_and_enter(&check);
        history_log_read(check.history, timeline, target, &check.event);
        return;
    }
    history_prepare_write(check.history, timeline, target);
    check.stamp = timeline_add(timeline, &check.event);
    if (!enter_fresh_row(&check))
        check_and_enter(&check);
}
