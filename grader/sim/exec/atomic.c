/* Atomic operations, and the barrier objects that sm_80 keeps in shared memory. */
#include "sim/check/check.h"
#include "sim/exec/access.h"
#include "sim/exec/evaluate.h"

/* An mbarrier's 64 bits. What an arrival returns is the state as it found it. */
typedef struct {
    uint64_t pending : 24, expected : 24, phase : 16;
} Mbarrier;

static Mbarrier as_mbarrier(uint64_t bits)
{
    Mbarrier barrier;

    memcpy(&barrier, &bits, sizeof barrier);
    return barrier;
}

/* Returns the new state, and sets the instruction's result. */
static uint64_t update_mbarrier(const Instruction *instruction, uint64_t old, uint64_t operand,
                                uint64_t *result)
{
    Mbarrier barrier = as_mbarrier(old);
    uint32_t count = instruction->source_count > 1 ? (uint32_t)operand : 1;

    if (instruction->mode == MODE_TEST_WAIT) {
        uint64_t phase = instruction->flags & FLAG_PARITY ? operand : as_mbarrier(operand).phase;

        *result = (barrier.phase ^ phase) & 1 ? PREDICATE_TRUE : 0;
        return old;
    }
    if (instruction->mode == MODE_INIT) {
        barrier = (Mbarrier){count, count, 0};
    } else {
        barrier.expected -= instruction->mode == MODE_ARRIVE_DROP ? count : 0;
        barrier.pending -= count;
        if (barrier.pending == 0)
            barrier = (Mbarrier){barrier.expected, barrier.expected, barrier.phase + 1};
    }
    memcpy(&old, &barrier, sizeof old);
    return old;
}

/* Returns whether memory changed. Unbacked memory lets every lock be taken at the first try. */
static bool update(const Target *target, uint32_t lane)
{
    Warp *warp = target->warp;
    const Step *step = target->step;
    const Instruction *instruction = step->instruction;
    uint64_t operand = lane_get(warp, step->from[1], lane), old = 0;

    if (!target->region->bytes) {
        lane_set(warp, step->to[0], lane, instruction->mode == MODE_CAS ? operand : 0);
        return true;
    }

    uint8_t *place = target->region->bytes + target->offsets[lane];
    memcpy(&old, place, target->size);

    uint64_t result = old;
    uint64_t updated = instruction->opcode == OP_ATOM || instruction->opcode == OP_RED
                           ? evaluate_combination(instruction, target->region->space, old, operand,
                                                  lane_get(warp, step->from[2], lane))
                           : update_mbarrier(instruction, old, operand, &result);
    memcpy(place, &updated, target->size);
    lane_set(warp, step->to[0], lane, result);
    return (updated ^ old) & low_bits(8 * target->size);
}

void access_atomic(Warp *warp, const Step *step, uint32_t lanes)
{
    Target target;

    target_begin(&target, warp, step, 0, lanes);
    if (warp->tainted) {
        undefined_use(warp, step, step->from[1], lanes, USE_ATOMIC);
        undefined_use(warp, step, step->from[2], lanes, USE_ATOMIC);
        undefined_clear_results(warp, step, lanes);
    }
    while (target_next(&target)) {
        uint32_t first = first_lane(target.lanes);
        bool changed = false;

        target_announce(&target);
        if (target.region->undefined)
            undefined_update(&target);
        FOR_EACH_LANE (lane, target.lanes)
            changed |= update(&target, lane);
        warp->run->changes += changed;
        if (changed || !step->result_used)
            order_release(&target);
        if (step->result_used) /* second, since a lane may see what the one before it did */
            order_acquire(&target);
        if (!changed && step->result_used)
            warp_note_poll(warp, step, target.region, target.addresses[first],
                           lane_get(warp, step->to[0], first));
    }
    FOR_EACH_LANE (lane, target.dropped)
        lane_set(warp, step->to[0], lane, 0);
}
