/* The device-side checkers, as the executor calls them. They report, and may end the launch, but
 * never change what it computes. */
#pragma once

#include "sim/exec/access.h"

#define DEVICE_HEAP_NAME "device heap"

/* verdicts.c: findings, and the rule that one mistake is reported as one kind. */
void verdicts_begin(Run *run);
void verdicts_end(Run *run);

/* Counts a repeat and returns NULL, or returns where a new finding is to be added. */
Findings *verdicts_open(Run *run, FindingKind kind, Site site, uint64_t times);

/* words.c: the user's terms. Free each string with g_free. */
uint32_t check_blamed(const Warp *warp, const Step *step, uint32_t lane); /* skips header code */
Site check_site_of(const Run *run, uint32_t instruction);
Site check_site(const Warp *warp, const Step *step, uint32_t lane);
char *words_line(Site site, Site beside); /* "line 12", with its file when that differs */
char *words_thread(const Run *run, uint64_t block, uint32_t thread); /* "thread 3 of block 1" */
char *words_lane(const Warp *warp, uint32_t lane);
const char *words_verb(AccessKind kind); /* "read" */

/* "element 7 of shared array 'tile' (64 floats)". The offset may be outside it. */
char *words_in_allocation(const Allocation *allocation, const Instruction *by, int64_t offset);
char *words_in_shared(const Run *run, uint32_t array, const Instruction *by, int64_t offset);
char *words_in_region(const Target *target, uint32_t lane); /* global or shared */
char *words_in_local(size_t size, const Instruction *by, int64_t offset);

/* bounds.c: reports why the lane's access reaches no region. Returns the lanes to drop. */
uint32_t bounds_report(const Target *target, uint32_t lane);

/* pointer.c: reports an address that is the host's, freed or another device's, if it is one. */
bool pointer_report(const Target *target, uint32_t lane, const Allocation *allocation);
bool pointer_check_free(Warp *warp, const Step *step, uint32_t lane, uint64_t address,
                        const Allocation *nearest);

/* fault.c: each ends the launch. */
void fault_trap(Warp *warp, const Step *step, uint32_t lane);
void fault_assertion(Warp *warp, const Step *step, uint32_t lane, const char *condition);
void fault_stack_overflow(Warp *warp, const Step *step, uint32_t lane, uint32_t depth);
void fault_bad_call(Warp *warp, const Step *step, uint32_t lane);
void fault_unsupported(Warp *warp, const Step *step, uint32_t lane, const char *what,
                       const char *name);

/* divergence.c */
void barrier_check_arrivals(Block *block, int32_t id);
void barrier_check_exited_lanes(Warp *warp, const Exchange *exchange);
void barrier_report_left_out(Warp *warp, const Step *step, uint32_t lane, uint32_t mask);
void barrier_report_absent_lanes(Warp *warp, Group group, const Lanes *masks);
void barrier_report_deadlock(Block *block);

/* detours.c: those of the lanes that have gone around an instruction of the kernel, and to where.
 */
typedef struct {
    uint32_t lanes;
    int line;
} Detour;

Detour detour_taken(const Warp *warp, uint32_t lanes, uint32_t instruction);

/* timeout.c. The probe follows each round, and is true once the block is provably going nowhere. */
bool timeout_probe(Block *block);
bool timeout_is_stuck(const Block *block);
void timeout_report_stuck(Block *block, bool blocks_are_left);
void timeout_report_budget(Warp *warp);

/* taint.c: follows undefined values through registers. */
Mark undefined_get(const Warp *warp, Slot slot, uint32_t lane);
void undefined_set(Warp *warp, Slot slot, uint32_t lane, Mark mark);
void undefined_enter(Warp *warp, const Routine *routine, uint32_t lanes);
void undefined_compute(Warp *warp, const Step *step, uint32_t lanes); /* before the step */
void undefined_fold(Warp *warp, const Step *step, uint32_t lanes);    /* after it */
void undefined_exchange(Warp *warp, const Exchange *exchange);
void undefined_clear_results(Warp *warp, const Step *step, uint32_t lanes);
void undefined_forget(Warp *warp);
void undefined_free(Warp *warp);

static inline uint32_t undefined_lanes(const Warp *warp, Slot slot)
{
    return slot & SLOT_CONSTANT || !warp->tainted ? 0 : warp->taint.lanes[slot / SLOT_BYTES];
}

/* undefined.c: follows them through memory, and reports those that come to matter. */
typedef enum { USE_BRANCH, USE_ADDRESS, USE_ATOMIC, USE_RESULT, USE_PRINT } Use;

uint32_t undefined_use(Warp *warp, const Step *step, Slot slot, uint32_t lanes, Use use);
void undefined_guard(Warp *warp, const Step *step, uint32_t lanes);
void undefined_use_memory(const Target *target, uint32_t lane, Use use);
void undefined_load(const Target *target);   /* after it */
void undefined_store(const Target *target);  /* after it, the bytes being marked as defined */
void undefined_update(const Target *target); /* before an atomic */
void undefined_reset(Region *region, size_t offset, size_t size);
void undefined_move(Region *region, size_t to, size_t from, size_t size);

/* guesses.c: loads that the compiler may have hoisted count for races only once they are used. */
void guesses_defer(const Target *target);
void guesses_claim(Warp *warp, const Step *step, uint32_t lanes);

/* copies.c: cp.async's bytes may not be touched until it has been waited for. */
void copies_issue(const Target *target);
void copies_control(Warp *warp, const Step *step, uint32_t lanes);
void copies_check_access(const Target *target);

/* race.c and history.c */
void race_check(const Target *target);
void race_history_free(History *history);

/* Has the processor fetch the record of writes to these bytes. */
void history_prefetch(const History *history, uint64_t low, uint64_t high);

/* race_report.c. The target is the second side's. */
typedef struct {
    const Event *event;
    uint32_t lane;
    AccessKind kind;
} Side;

void race_report(const Target *target, Side first, Side second);

/* order.c: what happens before what. */
void order_begin(Run *run);
void order_end(Run *run);
void order_start_block(Block *block);
void order_free_block(Block *block);
void order_barrier(Block *block, const Barrier *barrier);
void order_exchange(Warp *warp, const Exchange *exchange);
void order_fence(Warp *warp, const Step *step);
void order_acquire(const Target *target);
void order_release(const Target *target);
bool order_precedes(const Event *event, uint32_t its_lane, const Warp *warp, uint32_t lane);
