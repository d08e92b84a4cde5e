/* From a warp's addresses to places in memory. */
#include "sim/check/check.h"
#include "sim/exec/access.h"

#include <string.h>

enum { CACHED_BYTES = 1 << 19 }; /* A region up to this size stays in the processor's caches. */

enum { TURNS_AHEAD = 2 };

void region_free(gpointer region)
{
    race_history_free(((Region *)region)->history);
    g_free(region);
}

void regions_forget(Run *run, const Allocation *allocation)
{
    Region *region = g_hash_table_lookup(run->regions, allocation);

    if (region)
        region->size = 0;
}

static Region *global_region(Run *run, uint64_t address)
{
    Allocation *allocation = memory_find(run->launch->memory, address);

    if (!allocation || allocation->released || !(allocation->visible >> run->launch->device & 1))
        return NULL;

    Region *region = g_hash_table_lookup(run->regions, allocation);
    if (!region) {
        region = g_new(Region, 1);
        *region = (Region){
            .space = allocation->kind == MEMORY_CONSTANT ? SPACE_CONST : SPACE_GLOBAL,
            .id = allocation->id,
            .address = allocation->address,
            .size = allocation->size,
            .bytes = allocation->bytes,
            .undefined = run->checking ? allocation->undefined : NULL,
            .allocation = allocation,
        };
        g_hash_table_insert(run->regions, allocation, region);
    }
    return region;
}

static uint32_t access_size(const Warp *warp, const Step *step, uint32_t lanes)
{
    const Instruction *instruction = step->instruction;

    if (step->kind == STEP_COPY) {
        uint64_t size = lanes ? lane_get(warp, step->from[2], first_lane(lanes)) : 0;
        return size == 4 || size == 8 ? (uint32_t)size : 16;
    }
    return type_size(instruction->type) * instruction->vector;
}

VECTORISED void target_begin(Target *target, Warp *warp, const Step *step, unsigned source,
                             uint32_t lanes)
{
    const Instruction *instruction = step->instruction;
    const Lanes *base = slot_lanes(warp, step->from[source]);
    bool is_copy = step->kind == STEP_COPY;
    Space space = is_copy ? (source == 0 ? SPACE_SHARED : SPACE_GLOBAL) : instruction->space;
    uint64_t offset = window_of(space) + (step->in_frame ? frame_address(warp->depth) : 0);
    uint64_t written = instruction->sources[source].kind ? instruction->sources[source].value : 0;
    uint64_t kept = space == SPACE_SHARED ? UINT32_MAX : UINT64_MAX;

    if (step->from[source] & SLOT_WIDE) {
        EVERY_LANE (l)
            target->addresses[l] = ((base->u64[l] + written) & kept) + offset;
    } else {
        EVERY_LANE (l)
            target->addresses[l] = (uint32_t)(base->u32[l] + written) + offset;
    }
    target->warp = warp;
    target->step = step;
    target->space = space;
    target->kind = step->kind == STEP_ATOMIC                ? ACCESS_ATOMIC
                   : step->kind == STEP_LOAD || source == 1 ? ACCESS_LOAD
                                                            : ACCESS_STORE;
    target->alignment = access_size(warp, step, lanes);
    target->size =
        instruction->used_bytes ? g_bit_storage(instruction->used_bytes) : target->alignment;
    target->pending =
        warp->tainted ? lanes & ~undefined_use(warp, step, step->from[source], lanes, USE_ADDRESS)
                      : lanes;
    target->dropped = lanes & ~target->pending;
    target->region = NULL;
    target->slid = false;
}

static bool holds(const Region *region, uint64_t address, uint32_t size)
{
    return region && region->size >= size && address - region->address <= region->size - size;
}

/* The region that holds the whole of a lane's access, or NULL. A stack is not looked for here. */
static ALWAYS_INLINE Region *region_at(const Target *target, uint64_t address)
{
    Run *run = target->warp->run;
    Region *region = &run->parameters;

    if (generic_space(address) == SPACE_SHARED) {
        uint32_t array = shared_array_at(address);
        region = array < run->kernel->shared->len ? &target->warp->block->shared[array] : NULL;
    } else if (generic_space(address) == SPACE_GLOBAL) {
        Region **last = &run->last_regions[step_index(run, target->step)];

        if (!holds(*last, address, target->size))
            *last = global_region(run, address);
        region = *last;
    }
    if (!holds(region, address, target->size))
        return NULL;
    return target->kind == ACCESS_LOAD || region->space == SPACE_GLOBAL ||
                   region->space == SPACE_SHARED
               ? region
               : NULL;
}

static bool is_on_stack(uint64_t address)
{
    return generic_space(address) == SPACE_LOCAL &&
           local_depth(address - LOCAL_WINDOW) != KERNEL_PARAMETERS;
}

const FrameVariable *stack_variable_at(const Warp *warp, uint32_t lane, uint64_t address)
{
    uint32_t depth = local_depth(address - LOCAL_WINDOW);

    if (!is_on_stack(address) || depth > warp->depth || warp->frames->len == 0)
        return NULL;

    const Routine *routine = &warp->run->kernel->routines[warp_frame(warp, depth)->routine[lane]];
    return local_variable_at(address) < routine->variables->len
               ? &g_array_index(routine->variables, FrameVariable, local_variable_at(address))
               : NULL;
}

/* Takes the pending lanes that are within a variable of their own stack. */
static uint32_t take_stack_lanes(Target *target)
{
    const Warp *warp = target->warp;
    uint32_t lanes = 0;

    FOR_EACH_LANE (lane, target->pending) {
        uint64_t address = target->addresses[lane];
        const FrameVariable *variable = stack_variable_at(warp, lane, address);
        int64_t within = offset_in_local_slot(address);

        if (!variable || within < variable->lead || within + target->size > variable->size ||
            address & (target->alignment - 1))
            continue;
        target->offsets[lane] = (uint64_t)lane * warp->stack_bytes + variable->offset + within +
                                warp_frame(warp, local_depth(address - LOCAL_WINDOW))->base[lane];
        lanes |= 1U << lane;
    }
    FOR_EACH_LANE (lane, lanes ? ~lanes : 0)
        target->offsets[lane] = target->offsets[first_lane(lanes)];
    target->low = 0;
    target->high = warp->stacks.size;
    target->contiguous = false;
    return lanes;
}

/* The commonest access: the whole warp's, to consecutive elements from the offset `lead`. */
static ALWAYS_INLINE bool is_one_row(Target *target, uint64_t start, uint64_t lead)
{
    uint64_t size = target->size, strays = 0;

    if (target->addresses[WARP_SIZE - 1] - target->addresses[0] != (WARP_SIZE - 1) * size)
        return false;
    EVERY_LANE (l) {
        target->offsets[l] = target->addresses[l] - start;
        strays |= target->offsets[l] ^ (lead + l * (uint32_t)size);
    }
    return !strays && size == target->alignment;
}

/* Fills in the offsets of these lanes. False unless all are aligned and within the region. */
static ALWAYS_INLINE bool measure(Target *target, const Region *region, uint32_t lanes)
{
    uint32_t first = first_lane(lanes), size = target->size;
    uint64_t start = region->address, lead = target->addresses[first] - start;
    uint64_t low = UINT64_MAX, high = 0, bits = 0, strays = 0;
    uint64_t origin = lead - (uint64_t)first * size;

    if (lanes == ALL_LANES && is_one_row(target, start, lead)) {
        target->low = lead;
        target->high = lead + WARP_SIZE * size;
        target->contiguous = true;
        return target->high <= region->size && !(target->addresses[0] & (size - 1));
    }
    EVERY_LANE (l) {
        uint64_t mask = lanes == ALL_LANES ? UINT64_MAX : (uint64_t)(int32_t)lane_mask(lanes, l);
        uint64_t offset = ((target->addresses[l] - start) & mask) | (lead & ~mask);

        target->offsets[l] = offset;
        low = MIN(low, offset);
        high = MAX(high, offset);
        bits |= offset + start;
        strays |= (offset ^ (origin + l * size)) & mask;
    }
    target->low = low;
    target->high = high + size;
    target->contiguous = lanes != ALL_LANES && !strays && !((lanes + (lanes & -lanes)) & lanes);
    return high <= region->size - size && !(bits & (target->alignment - 1));
}

static uint32_t lanes_within(const Target *target, const Region *region)
{
    uint32_t lanes = 0;

    FOR_EACH_LANE (lane, target->pending)
        if (holds(region, target->addresses[lane], target->size) &&
            !(target->addresses[lane] & (target->alignment - 1)))
            lanes |= 1U << lane;
    return lanes;
}

VECTORISED bool target_take_lanes(Target *target)
{
    while (target->pending && target->warp->run->status == LAUNCH_DONE) {
        uint32_t lane = first_lane(target->pending), lanes = target->pending;
        uint64_t address = target->addresses[lane];
        Region *region = NULL;

        if (is_on_stack(address)) {
            region = &target->warp->stacks;
            lanes = take_stack_lanes(target);
        } else if (!(region = region_at(target, address))) {
            lanes = 0;
        } else {
            /* The first call is compiled for a whole warp, with no lanes to mask. */
            while (lanes && !(lanes == ALL_LANES ? measure(target, region, ALL_LANES)
                                                 : measure(target, region, lanes)))
                lanes = lanes_within(target, region);
        }
        if (!lanes) {
            lanes = bounds_report(target, lane);
            target->dropped |= lanes;
            target->pending &= ~lanes;
            continue;
        }
        target->continued = target->region != NULL;
        target->region = region;
        target->lanes = lanes;
        target->pending &= ~lanes;
        return true;
    }
    return false;
}

/* Neighbouring lanes often touch the same or adjoining bytes, and are added as one. */
static void add_to_footprint(const Target *target)
{
    static const TouchKind TOUCHES[] = {TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC};
    Footprint *footprint = target->warp->run->launch->footprint;
    uint32_t first = first_lane(target->lanes);
    Site site = check_site(target->warp, target->step, first);
    uint64_t start = target->offsets[first], end = target->contiguous ? target->high : start;

    FOR_EACH_LANE (lane, target->contiguous ? 0 : target->lanes) {
        uint64_t offset = target->offsets[lane];

        if (offset < start || offset > end) {
            footprint_add(footprint, target->region->allocation, TOUCHES[target->kind], start,
                          end - start, site);
            start = end = offset;
        }
        end = MAX(end, offset + target->size);
    }
    footprint_add(footprint, target->region->allocation, TOUCHES[target->kind], start, end - start,
                  site);
}

static ALWAYS_INLINE void prefetch_bytes(const Target *target, uint64_t first, uint64_t count)
{
    const Region *region = target->region;
    uint64_t end = MIN(first + count, region->size);

    for (uint64_t at = first; at < end; at += CACHE_LINE) {
        __builtin_prefetch(region->bytes + at);
        if (region->undefined && !region->all_defined)
            __builtin_prefetch(region->undefined + at);
    }
    if (target->kind == ACCESS_STORE && region->history)
        history_prefetch(region->history, first, end);
}

/* Blocks and warps run in a shuffled order, which the processor's caches cannot foresee. A grid
 * that is far smaller than the data must loop, so a warp asks for its row of a later turn.
 * Otherwise a block's first warp asks for the rows of the others. */
static void prefetch(const Target *target)
{
    const Warp *warp = target->warp;
    uint64_t row = WARP_SIZE * target->size, rows = warp->run->warp_count * row;
    uint64_t ahead = TURNS_AHEAD * rows * warp->run->launch->grid.x;

    if (ahead < target->region->size / TURNS_AHEAD)
        prefetch_bytes(target, target->low + ahead, row);
    else if (warp->index == warp->block->turns[0])
        prefetch_bytes(target, target->low - warp->index * row, rows);
}

void target_announce(const Target *target)
{
    const Warp *warp = target->warp;
    Run *run = warp->run;
    const Region *region = target->region;

    if (region->size > CACHED_BYTES && region->bytes && target->contiguous)
        prefetch(target);
    if (region->in_flight)
        copies_check_access(target);
    if (target->step->guess)
        guesses_defer(target);
    else
        race_check(target);
    if (region->allocation && run->launch->footprint)
        add_to_footprint(target);
    if (run->observer->on_access && target->space != SPACE_PARAM && region->space != SPACE_PARAM) {
        Access access = {region->space,
                         target->kind,
                         target->step->instruction->used_bytes ? target->alignment : target->size,
                         target->lanes,
                         target->addresses,
                         target->contiguous && !target->step->instruction->used_bytes,
                         target->continued,
                         target->step->family,
                         target->slid,
                         region->allocation,
                         warp->block->index,
                         warp->index,
                         step_index(run, target->step)};

        run->observer->on_access(run->observer, &access);
    }
}

bool target_read(Warp *warp, const Step *step, uint32_t lane, uint64_t address, void *bytes,
                 uint32_t size)
{
    Target target = {
        .warp = warp, .step = step, .size = size, .alignment = 1, .pending = 1U << lane};

    target.addresses[lane] = address;
    memset(bytes, 0, size);
    if (!target_next(&target))
        return false;
    if (target.region->bytes)
        memcpy(bytes, target.region->bytes + target.offsets[lane], size);
    if (target.region->undefined)
        undefined_use_memory(&target, lane, USE_PRINT);
    return true;
}
