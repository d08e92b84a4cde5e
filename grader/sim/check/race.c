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

static AccessKind kind_of(Plane plane)
{
    return plane == PLANE_WRITE    ? ACCESS_STORE
           : plane >= PLANE_ATOMIC ? ACCESS_ATOMIC
                                   : ACCESS_LOAD;
}

/* Whether a pair of volatile accesses is a thread signalling to another, and not shared data. */
static bool is_signalling(const Check *check, const Step *a, const Step *b, bool same_warp)
{
    if (a->tests_flag || b->tests_flag || a->polls || b->polls)
        return true;
    return check->target->warp->run->kernel->polls &&
           !(same_warp && check->target->region->space == SPACE_SHARED);
}

/* A library's own kernels overlap on purpose: in shared cells that they discard, and in place,
 * over what blocks that they have waited for have read. */
static bool is_library_overlap(const Check *check, const Event *earlier)
{
    const Kernel *kernel = check->target->warp->run->kernel;
    const Step *step = &kernel->steps[earlier->instruction];

    if (!step->instruction->library || !check->target->step->instruction->library ||
        kernel->steps[earlier->blamed].instruction->site.file)
        return false;
    return check->target->region->space == SPACE_SHARED ||
           (kernel->polls && step->kind == STEP_LOAD);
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
    if (is_library_overlap(check, earlier))
        return true;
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
        race_report(
            check->target,
            (Side){timeline_event(check->timeline, stamp), stamp % WARP_SIZE, kind_of(planes[i])},
            (Side){&check->event, lane, check->target->kind});
        check->reported = true;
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

static void check_bytes(const Target *target)
{
    Warp *warp = target->warp;
    Run *run = warp->run;
    Timeline *timeline =
        target->region->space == SPACE_SHARED ? &warp->block->order.timeline : &run->order.timeline;

    uint32_t instruction = step_index(run, target->step);
    uint32_t blamed =
        warp->depth ? check_blamed(warp, target->step, first_lane(target->lanes)) : instruction;
    History *history = history_for(target, timeline);
    Event event = {(uint32_t)warp->block->index, run->order.clock, instruction, blamed,
                   warp->index};

    if (target->kind == ACCESS_LOAD) {
        if (extent_meets(history->written, target))
            check_and_enter(&(Check){target, history, timeline, event, 0, false});
        history_log_read(history, timeline, target, event);
        return;
    }

    Check check = {target, history, timeline, event, 0, false};
    history_prepare_write(history, timeline, target);
    check.stamp = timeline_add(timeline, &check.event);
    if (!enter_fresh_row(&check))
        check_and_enter(&check);
}

/* The program reads only some bytes of a load that the compiler has widened. */
static void check_used_bytes(const Target *target, uint64_t used)
{
    while (used) {
        unsigned start = (unsigned)__builtin_ctzll(used);
        Target part = *target;

        part.size = (unsigned)__builtin_ctzll(~(used >> start));
        part.low += start;
        part.contiguous = false;
        EVERY_LANE (l)
            part.offsets[l] += start;
        check_bytes(&part);
        used &= UINT64_MAX << (start + part.size);
    }
}

void race_check(const Target *target)
{
    const Region *region = target->region;

    if (!target->warp->run->order.watching || !region->bytes || region->size > UINT32_MAX ||
        (region->space != SPACE_GLOBAL && region->space != SPACE_SHARED))
        return;
    if (target->step->instruction->used_bytes)
        check_used_bytes(target, target->step->instruction->used_bytes);
    else
        check_bytes(target);
}
