/* Which block runs when. One runs at a time, in an order that the seed varies; others are let in
 * only while it waits for them, up to as many as the card would hold at once. */
#include "sim/check/check.h"

enum {
    WINDOW = 64, /* Blocks start roughly in order on a card, and some algorithms rely on that. */
    BLOCK_TURN = 1 << 20, /* the work after which one that may be waiting lets others run */
};

typedef struct {
    Run *run;
    uint64_t total, started;
    uint64_t window[WINDOW]; /* the next to start, last first */
    uint32_t window_count, window_size;
    GPtrArray *resident;
    guint capacity;
    Block *spare;
} Schedule;

static guint resident_capacity(const Run *run)
{
    const Launch *launch = run->launch;
    const DeviceProfile *card = launch->profile;
    size_t shared = launch->dynamic_shared_bytes + run->kernel->info.static_shared_bytes;
    size_t per_sm = MIN((size_t)card->max_blocks_per_sm,
                        (size_t)card->max_threads_per_sm / WARP_SIZE / run->warp_count);

    per_sm = MIN(per_sm, card->shared_per_sm / MAX(shared, 1));
    return launch->cooperative ? G_MAXINT : (guint)(MAX(per_sm, 1) * (size_t)card->sm_count);
}

static uint64_t next_index(Schedule *schedule)
{
    const Launch *launch = schedule->run->launch;

    if (launch->sample || launch->modelling)
        return launch->sample ? launch->sample[schedule->started++] : schedule->started++;
    if (schedule->window_count == 0) {
        schedule->window_count =
            (uint32_t)MIN(schedule->window_size, schedule->total - schedule->started);
        for (uint32_t i = 0; i < schedule->window_count; i++) {
            uint32_t other = (uint32_t)run_random(schedule->run) % (i + 1);

            schedule->window[i] = schedule->window[other];
            schedule->window[other] = schedule->started + i;
        }
    }
    schedule->started++;
    return schedule->window[--schedule->window_count];
}

static bool admit(Schedule *schedule)
{
    if (schedule->started == schedule->total || schedule->resident->len >= schedule->capacity)
        return false;

    Block *block = schedule->spare ? g_steal_pointer(&schedule->spare) : block_new(schedule->run);
    g_ptr_array_add(schedule->resident, block);
    block_start(block, next_index(schedule));
    return true;
}

static void retire(Schedule *schedule, guint place)
{
    Block *block = g_ptr_array_remove_index(schedule->resident, place);
    Observer *observer = schedule->run->observer;

    if (observer->on_block_end)
        observer->on_block_end(observer, block->index);
    if (schedule->spare)
        block_free(schedule->spare);
    schedule->spare = block;
}

static bool is_over_budget(const Run *run)
{
    const Launch *launch = run->launch;

    return run->instructions > launch->budget || (launch->out_of_time && *launch->out_of_time);
}

/* Gives each warp a turn. False when none could move. */
static bool run_round(Block *block)
{
    Run *run = block->run;
    uint64_t before = run->instructions;

    block->rested = false;
    for (uint32_t i = 0; i < run->warp_count && run->status == LAUNCH_DONE; i++) {
        Warp *warp = &block->warps[block->turns[i]];

        if (warp->ready.count > 0 || warp->resting.count > 0)
            warp_run(warp);
        if (is_over_budget(run) && run->status == LAUNCH_DONE)
            timeout_report_budget(warp);
    }
    block->work += run->instructions - before;
    return run->instructions != before;
}

static void break_deadlock(Block *block)
{
    for (uint32_t w = 0; w < block->run->warp_count; w++)
        if (collective_release(&block->warps[w]) || collective_force(&block->warps[w]))
            return;
    barrier_report_deadlock(block);
}

/* Until it has finished, or seems to wait for another block. */
static void run_block(Block *block)
{
    Run *run = block->run;
    uint64_t turn_ends = block->work + BLOCK_TURN;

    while (block->live > 0 && run->status == LAUNCH_DONE) {
        uint64_t changes = run->changes;

        if (!run_round(block) && run->status == LAUNCH_DONE)
            break_deadlock(block);
        if (block->live > 0 && timeout_probe(block))
            return;
        if ((block->rested && run->changes == changes) ||
            (block->listens && block->work > turn_ends))
            return;
    }
}

/* Gives each resident block a turn. True when any finished. */
static bool run_pass(Schedule *schedule)
{
    Run *run = schedule->run;
    bool finished = false;

    for (guint i = 0; i < schedule->resident->len && run->status == LAUNCH_DONE;) {
        Block *block = schedule->resident->pdata[i];

        if (!timeout_is_stuck(block))
            run_block(block);
        if (run->status == LAUNCH_DONE && timeout_is_stuck(block) && !block->listens)
            timeout_report_stuck(block, false);
        if (block->live > 0 || run->status != LAUNCH_DONE) {
            i++;
            continue;
        }
        retire(schedule, i);
        finished = true;
    }
    return finished;
}

static bool all_are_stuck(const Schedule *schedule)
{
    for (guint i = 0; i < schedule->resident->len; i++)
        if (!timeout_is_stuck(schedule->resident->pdata[i]))
            return false;
    return true;
}

void schedule_blocks(Run *run)
{
    const Launch *launch = run->launch;
    g_autoptr(GPtrArray) resident = g_ptr_array_new();
    Schedule schedule = {
        .run = run,
        .total = launch->sample ? launch->sample_count
                                : (uint64_t)launch->grid.x * launch->grid.y * launch->grid.z,
        .resident = resident,
        .capacity = resident_capacity(run),
    };

    schedule.window_size = MIN(WINDOW, schedule.capacity);
    while (run->status == LAUNCH_DONE && (resident->len > 0 || admit(&schedule))) {
        if (run_pass(&schedule) || run->status != LAUNCH_DONE)
            continue;

        guint admitted = 0;
        for (guint wanted = resident->len / 2 + 1; admitted < wanted && admit(&schedule);)
            admitted++;
        if (admitted == 0 && all_are_stuck(&schedule))
            timeout_report_stuck(resident->pdata[0], schedule.started < schedule.total);
    }
    for (guint i = 0; i < resident->len; i++)
        block_free(resident->pdata[i]);
    g_clear_pointer(&schedule.spare, block_free);
}
