/* What happens before what. One clock ticks at every synchronisation, and each access is stamped
 * with it. Barriers and __syncwarp order all that was stamped earlier among those who take part.
 * Between blocks, an access is passed on by a release (a fence, then an atomic or a flag) to
 * whoever later reads that location. Where this is less exact than a vector clock for every thread
 * would be, it errs towards "ordered", so it can miss a race but cannot invent one. */
#include "sim/check/check.h"
#include "sim/check/history.h"

#include <string.h>

enum { MAX_RELEASES = 1 << 20 };

typedef struct {
    uint32_t time;
    uint32_t warp, lanes;
    uint32_t barrier, warp_synced; /* the latest of each before it */
    uint32_t fence, device_fence;
    uint64_t channels;
} Release;

static uint32_t tick(Run *run)
{
    if (run->order.clock == UINT32_MAX - 1)
        run->order.watching = false;
    return ++run->order.clock;
}

static void learn(Knowledge *to, Knowledge from)
{
    to->time = MAX(to->time, from.time);
    to->channels |= from.channels;
}

static void free_releases(gpointer releases)
{
    g_array_unref(releases);
}

void order_begin(Run *run)
{
    run->order.watching = run->checking;
    timeline_forget(&run->order.timeline);
}

void order_end(Run *run)
{
    g_clear_pointer(&run->order.releases, g_hash_table_unref);
    g_clear_pointer(&run->order.locations, g_hash_table_unref);
    g_free(run->order.timeline.events);
}

/* Times left over from the block that ran here before are all earlier than anything new. */
void order_start_block(Block *block)
{
    Timeline timeline = block->order.timeline;

    timeline_forget(&timeline);
    block->order = (BlockOrder){.timeline = timeline, .started = tick(block->run)};
    for (uint32_t w = 0; w < block->run->warp_count; w++) {
        block->warps[w].order.knowledge = (Knowledge){0};
        block->warps[w].order.echoes = 0;
    }
}

void order_free_block(Block *block)
{
    for (uint32_t w = 0; w < block->run->warp_count; w++) {
        g_free(block->warps[w].order.met);
        g_free(block->warps[w].order.met_warps);
    }
    g_free(block->order.timeline.events);
}

/* A numbered barrier that only some warps take part in. */
static void meet_warps(Block *block, const Barrier *barrier, uint32_t now)
{
    uint32_t known[MAX_WARPS] = {0}, count = block->run->warp_count;

    for (uint32_t w = 0; w < count; w++) {
        const uint32_t *met = block->warps[w].order.met_warps;

        for (uint32_t other = 0; barrier->lanes[w] && other < count; other++)
            known[other] = other == w ? now : MAX(known[other], met ? met[other] : 0);
    }
    for (uint32_t w = 0; w < count; w++) {
        if (!barrier->lanes[w])
            continue;
        g_free(block->warps[w].order.met_warps);
        block->warps[w].order.met_warps = g_memdup2(known, sizeof known);
    }
}

void order_barrier(Block *block, const Barrier *barrier)
{
    Run *run = block->run;
    uint32_t now = tick(run);

    for (uint32_t w = 0; run->order.locations && w < run->warp_count; w++)
        if (barrier->lanes[w] || !block->warps[w].live)
            learn(&block->order.knowledge, block->warps[w].order.knowledge);
    block->order.partial_barrier = now;
    if (barrier->arrived < block->live) {
        meet_warps(block, barrier, now);
        return;
    }
    block->order.barrier = now;
    timeline_forget(&block->order.timeline);
}

static void meet_lanes(WarpOrder *order, uint32_t lanes, uint32_t now)
{
    uint32_t known[WARP_SIZE];

    if (!order->met)
        order->met = g_malloc0(WARP_SIZE * sizeof *order->met);
    EVERY_LANE (l)
        known[l] = now & lane_mask(lanes, l);
    FOR_EACH_LANE (lane, lanes)
        EVERY_LANE (l)
            known[l] = MAX(known[l], order->met[lane][l]);
    FOR_EACH_LANE (lane, lanes)
        memcpy(order->met[lane], known, sizeof known);
}

/* Only __syncwarp promises to order memory, but every card does so for shuffles and votes too. */
void order_exchange(Warp *warp, const Exchange *exchange)
{
    if (!warp->run->order.watching)
        return;

    uint32_t now = warp->order.partly_synced = tick(warp->run);
    for (uint32_t left = exchange->lanes; left;) {
        uint32_t lanes = (exchange->masks.u32[first_lane(left)] & left) | (left & -left);

        if (lanes == warp->live)
            warp->order.synced = now;
        else
            meet_lanes(&warp->order, lanes, now);
        left &= ~lanes;
    }
}

void order_fence(Warp *warp, const Step *step)
{
    BlockOrder *order = &warp->block->order;

    order->fence = tick(warp->run);
    if (!(step->instruction->flags & FLAG_BLOCK_SCOPE))
        order->device_fence = order->fence;
}

/* Blocks use the same shared addresses for different memory. */
static gpointer location_of(const Target *target, uint32_t lane)
{
    uint64_t block = target->region->space == SPACE_SHARED ? target->warp->block->index << 32 : 0;

    return (gpointer)(uintptr_t)((target->addresses[lane] & ~UINT64_C(7)) ^ block);
}

void order_acquire(const Target *target)
{
    GHashTable *locations = target->warp->run->order.locations;
    gpointer last = NULL;

    FOR_EACH_LANE (lane, locations ? target->lanes : 0) {
        gpointer location = location_of(target, lane);
        const Knowledge *given = location == last ? NULL : g_hash_table_lookup(locations, location);

        if (given)
            learn(&target->warp->order.knowledge, *given);
        last = location;
    }
}

static void log_release(const Target *target, uint32_t now, uint64_t channels)
{
    const Warp *warp = target->warp;
    const BlockOrder *block = &warp->block->order;
    RunOrder *order = &warp->run->order;
    gpointer key = GUINT_TO_POINTER((uint32_t)warp->block->index);
    GArray *releases = g_hash_table_lookup(order->releases, key);
    Release release = {now,
                       warp->index,
                       target->lanes,
                       block->partial_barrier,
                       warp->order.partly_synced,
                       block->fence,
                       block->device_fence,
                       channels};

    if (!releases) {
        releases = g_array_new(FALSE, FALSE, sizeof(Release));
        g_hash_table_insert(order->releases, key, releases);
    }
    g_array_append_val(releases, release);
    if (++order->release_count > MAX_RELEASES)
        order->watching = false;
}

/* Accesses to shared memory are made in order, so a lock there works without a fence. */
static bool carries_fence(const Target *target)
{
    const Instruction *instruction = target->step->instruction;

    return instruction->flags & FLAG_RELEASE ||
           (target->region->space == SPACE_SHARED &&
            (instruction->opcode == OP_MBARRIER || instruction->opcode == OP_CP ||
             instruction->mode == MODE_EXCH || instruction->mode == MODE_CAS ||
             (instruction->opcode == OP_ST && target->warp->run->kernel->polls)));
}

void order_release(const Target *target)
{
    Warp *warp = target->warp;
    BlockOrder *block = &warp->block->order;
    RunOrder *order = &warp->run->order;

    if (!order->watching || (!block->fence && !carries_fence(target)))
        return;

    uint32_t now = tick(warp->run);
    if (carries_fence(target))
        block->fence = now;
    if ((target->step->instruction->flags & (FLAG_RELEASE | FLAG_BLOCK_SCOPE)) == FLAG_RELEASE)
        block->device_fence = now;
    if (!order->locations) {
        order->locations = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        order->releases = g_hash_table_new_full(NULL, NULL, NULL, free_releases);
    }

    uint64_t channels = 0;
    FOR_EACH_LANE (lane, target->lanes) {
        gpointer location = location_of(target, lane);
        Knowledge *given = g_hash_table_lookup(order->locations, location);

        if (!given)
            g_hash_table_insert(order->locations, location, given = g_new0(Knowledge, 1));
        learn(given, (Knowledge){now, hash_bit((uintptr_t)location)});
        learn(given, warp->order.knowledge);
        learn(given, block->knowledge);
        channels |= hash_bit((uintptr_t)location);
    }
    log_release(target, now, channels);
}

static bool passes_on(const Release *release, const Event *event, uint32_t its_lane, const Warp *to)
{
    bool within_block = event->block == (uint32_t)to->block->index;
    bool is_own = release->warp == event->warp &&
                  (release->lanes >> its_lane & 1 || event->time < release->warp_synced);
    bool is_the_release = is_own && event->time + 1 == release->time &&
                          to->run->kernel->steps[event->instruction].strength != STRENGTH_PLAIN;

    return is_the_release ||
           ((is_own || event->time < release->barrier) &&
            event->time < (within_block ? release->fence : release->device_fence));
}

static bool was_acquired(const Event *event, uint32_t its_lane, const Warp *warp)
{
    Knowledge known = warp->order.knowledge;

    learn(&known, warp->block->order.knowledge);
    if (known.time <= event->time)
        return false;

    const GArray *log =
        g_hash_table_lookup(warp->run->order.releases, GUINT_TO_POINTER(event->block));
    const Release *releases = log ? (const Release *)log->data : NULL;
    guint low = 0, count = log ? log->len : 0;

    for (guint high = count; low < high;) {
        guint middle = low + (high - low) / 2;

        if (releases[middle].time <= event->time)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && releases[low].time <= known.time; low++)
        if (releases[low].channels & known.channels &&
            passes_on(&releases[low], event, its_lane, warp))
            return true;
    return false;
}

bool order_precedes(const Event *event, uint32_t its_lane, const Warp *warp, uint32_t lane)
{
    const WarpOrder *order = &warp->order;

    if (event->block == (uint32_t)warp->block->index) {
        if (event->time < warp->block->order.barrier ||
            (order->met_warps && event->time < order->met_warps[event->warp]))
            return true;
        if (event->warp == warp->index &&
            (its_lane == lane || event->time < order->synced ||
             (order->met && event->time < order->met[lane][its_lane])))
            return true;
    }
    return was_acquired(event, its_lane, warp);
}
