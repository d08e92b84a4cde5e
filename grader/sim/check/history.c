/* The race checker's shadow memory: four bytes for each word that a launch writes, and up to eight
 * more where it also reads. Memory that is only read costs next to nothing. */
#include "sim/check/history.h"

#include "sim/check/check.h"

#include <string.h>
#include <sys/mman.h>

enum {
    MAX_EVENTS = 1 << 21, /* on one timeline; past it, what went before is forgotten */
    MAX_SERIAL = 1 << 26,
    RECENT_EVENTS = 8,
    GLOBAL_LOG = 1024,
    SHARED_LOG = 4096,
    LARGE_PLANE = 1 << 18,
    DENSE_PLANE = 1 << 26, /* up to here, huge pages save more time than they can waste memory */
};

struct LoggedRead {
    Event event;
    uint32_t lanes;
    uint32_t size;
    bool contiguous; /* then only the first offset is kept */
    uint32_t offsets[WARP_SIZE];
};

void timeline_forget(Timeline *timeline)
{
    timeline->first += timeline->count + 1;
    timeline->count = 0;
    if (timeline->first > MAX_SERIAL) {
        timeline->first = 1;
        timeline->era++;
    }
}

/* A loop makes the same events over and over, and they are kept once. */
Stamp timeline_add(Timeline *timeline, const Event *event)
{
    for (uint32_t i = timeline->count; i-- > 0 && i + RECENT_EVENTS >= timeline->count;)
        if (memcmp(&timeline->events[i], event, sizeof *event) == 0)
            return (timeline->first + i) * WARP_SIZE;
    if (timeline->count == timeline->capacity) {
        timeline->capacity = MAX(2 * timeline->capacity, 64);
        timeline->events = g_renew(Event, timeline->events, timeline->capacity);
    }
    timeline->events[timeline->count] = *event;
    return (timeline->first + timeline->count++) * WARP_SIZE;
}

static size_t plane_bytes(const History *history, unsigned shift)
{
    return ((history->size >> shift) + 1) * sizeof(Stamp);
}

/* A large plane is mapped, so that only the pages that are used cost anything. */
static Stamp *plane_new(size_t bytes)
{
    if (bytes < LARGE_PLANE)
        return g_malloc0(bytes);

    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        g_error("there is no memory left to check for races");
    if (bytes <= DENSE_PLANE)
        madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

static void plane_free(Stamp *plane, size_t bytes)
{
    if (bytes < LARGE_PLANE)
        g_free(plane);
    else if (plane)
        munmap(plane, bytes);
}

static void drop_planes(History *history)
{
    for (Plane plane = 0; plane < PLANE_COUNT; plane++)
        plane_free(g_steal_pointer(&history->planes[plane]), plane_bytes(history, history->shift));
}

void race_history_free(History *history)
{
    if (!history)
        return;
    drop_planes(history);
    g_free(history->log);
    g_free(history);
}

Stamp *history_plane(History *history, Plane plane)
{
    if (!history->planes[plane])
        history->planes[plane] = plane_new(plane_bytes(history, history->shift));
    return history->planes[plane];
}

void history_prefetch(const History *history, uint64_t low, uint64_t high)
{
    const Stamp *writes = history->planes[PLANE_WRITE];

    for (uint64_t at = low; writes && at < high; at += CACHE_LINE / sizeof(Stamp) << history->shift)
        __builtin_prefetch(&writes[at >> history->shift], 1);
}

static void split_cells(History *history, unsigned shift)
{
    for (Plane plane = 0; plane < PLANE_COUNT; plane++) {
        Stamp *coarse = history->planes[plane];

        if (!coarse)
            continue;
        history->planes[plane] = plane_new(plane_bytes(history, shift));
        for (size_t cell = 0; cell <= history->size >> shift; cell++)
            if (coarse[cell >> (history->shift - shift)])
                history->planes[plane][cell] = coarse[cell >> (history->shift - shift)];
        plane_free(coarse, plane_bytes(history, history->shift));
    }
    history->shift = shift;
}

History *history_for(const Target *target, Timeline *timeline)
{
    Region *region = target->region;

    if (!region->history) {
        region->history = g_new(History, 1);
        *region->history = (History){.shift = 2, .size = region->size};
    }
    if (timeline->count >= MAX_EVENTS)
        timeline_forget(timeline);

    History *history = region->history;
    if (history->first != timeline->first || history->era != timeline->era) {
        if (history->era != timeline->era)
            drop_planes(history);
        history->first = timeline->first;
        history->era = timeline->era;
        history->written = history->logged = (Extent){UINT64_MAX, 0};
        history->log_count = history->log_next = 0;
    }
    if ((target->size | target->low) & ((1U << history->shift) - 1))
        split_cells(history, (unsigned)__builtin_ctzll(target->size | target->low));
    return history;
}

static int distance(const Timeline *timeline, Stamp a, Stamp b)
{
    const Event *x = timeline_event(timeline, a), *y = timeline_event(timeline, b);

    return x->block != y->block ? 3 : x->warp != y->warp ? 2 : (a ^ b) % WARP_SIZE != 0;
}

void history_share(History *history, const Timeline *timeline, Plane plane, size_t cell,
                   Stamp stamp)
{
    Stamp *latest = &history_plane(history, plane)[cell], floor = timeline_floor(timeline);
    int away = *latest >= floor ? distance(timeline, *latest, stamp) : 0;

    if (away > 0) {
        Stamp *earlier = &history_plane(history, plane + 1)[cell];

        if (*earlier < floor || away >= distance(timeline, *earlier, stamp))
            *earlier = *latest;
    }
    *latest = stamp;
}

static void enter_logged_reads(History *history, Timeline *timeline)
{
    for (uint32_t i = 0; i < history->log_count; i++) {
        const LoggedRead *read = &history->log[(history->log_next + i) % history->log_count];
        Stamp stamp = timeline_add(timeline, &read->event);

        FOR_EACH_LANE (lane, read->lanes) {
            size_t offset = read->contiguous
                                ? read->offsets[0] + (lane - first_lane(read->lanes)) * read->size
                                : read->offsets[lane];

            for (size_t cell = offset >> history->shift;
                 cell << history->shift < offset + read->size; cell++)
                history_share(history, timeline, PLANE_READ, cell, stamp + lane);
        }
    }
    history->log_count = history->log_next = 0;
    history->logged = (Extent){UINT64_MAX, 0};
}

static void extend_to(Extent *extent, const Target *target)
{
    extent->low = MIN(extent->low, target->low);
    extent->high = MAX(extent->high, target->high);
}

/* An allocation that has not been written is most likely an input: it keeps its latest reads. */
static LoggedRead *next_entry(History *history, Timeline *timeline, bool is_shared)
{
    uint32_t limit = is_shared ? SHARED_LOG : GLOBAL_LOG;

    if (history->log_count == limit && !is_shared && history->written.high == 0) {
        LoggedRead *oldest = &history->log[history->log_next];

        history->log_next = (history->log_next + 1) % GLOBAL_LOG;
        return oldest;
    }
    if (history->log_count == limit)
        enter_logged_reads(history, timeline);
    if (history->log_count == history->log_capacity) {
        history->log_capacity = MAX(2 * history->log_capacity, 4);
        history->log = g_renew(LoggedRead, history->log, history->log_capacity);
    }
    return &history->log[history->log_count++];
}

VECTORISED void history_log_read(History *history, Timeline *timeline, const Target *target,
                                 Event event)
{
    LoggedRead *read = next_entry(history, timeline, target->region->space == SPACE_SHARED);

    read->event = event;
    read->lanes = target->lanes;
    read->size = target->size;
    read->contiguous = target->contiguous;
    if (target->contiguous) {
        read->offsets[0] = (uint32_t)target->low;
    } else {
        EVERY_LANE (l)
            read->offsets[l] = (uint32_t)target->offsets[l];
    }
    extend_to(&history->logged, target);
}

void history_prepare_write(History *history, Timeline *timeline, const Target *target)
{
    if (extent_meets(history->logged, target))
        enter_logged_reads(history, timeline);
    extend_to(&history->written, target);
}
