/* Uninitialised values. Reading or copying one is harmless; it is a finding, at the load that it
 * came from, once it decides a branch or an address, feeds an atomic or printf, or something
 * computed from it is stored in global memory. */
#include "sim/check/check.h"
#include "sim/exec/evaluate.h"

static const char *const USES[] = {
    [USE_BRANCH] = "decides a branch",
    [USE_ADDRESS] = "decides an address",
    [USE_ATOMIC] = "goes into an atomic operation",
    [USE_RESULT] = "goes into a result that is stored",
    [USE_PRINT] = "is printed",
};

static const char *const HINTS[] = {
    [ORIGIN_REGISTER] = "a local variable does not start as zero: give it a value on every path",
    [ORIGIN_LOCAL] =
        "a local array does not start as zeros: declare it with = {0}, or fill it first",
    [ORIGIN_SHARED] = "shared memory does not start as zeros: does every element that is read get "
                      "written first, also by threads that are past the end of the data?",
    [ORIGIN_GLOBAL] =
        "newly allocated memory does not start as zeros: was all of it copied to, set with "
        "cudaMemset, or written by an earlier kernel?",
    [ORIGIN_SHUFFLE] =
        "keep the whole warp in the shuffle, with a neutral value such as 0 in lanes "
        "that have no data, or ignore what comes from absent lanes",
};

static char *describe(const Run *run, Origin origin)
{
    const Instruction *by = run->kernel->steps[origin.instruction].instruction;
    g_autofree char *place = NULL;

    switch (origin.kind) {
    case ORIGIN_SHUFFLE:
        return g_strdup_printf(
            "a shuffle reads a lane that is not taking part\nlane %u has exited, "
            "is not in the mask, or does not exist",
            origin.offset);
    case ORIGIN_REGISTER:
        return g_strdup("use of a variable that was never given a value");
    case ORIGIN_LOCAL:
        return g_strdup("use of a local array or variable that was never written");
    case ORIGIN_SHARED:
        place = words_in_shared(run, origin.region, by, origin.offset);
        break;
    default:
        place = words_in_allocation(memory_by_id(run->launch->memory, origin.region), by,
                                    origin.offset);
    }
    return g_strdup_printf("use of memory that was never written\nnothing had been stored in %s",
                           place);
}

static void report(Warp *warp, const Step *step, uint32_t lane, Origin origin, Use use)
{
    Run *run = warp->run;
    FindingKind kind = origin.kind == ORIGIN_SHUFFLE ? FINDING_BARRIER : FINDING_UNINITIALIZED;

    if (origin.instruction == NO_INDEX)
        origin.instruction = check_blamed(warp, step, lane);
    /* A library's own kernels compute on the unused end of a partial tile, and know it. */
    if (run->kernel->steps[origin.instruction].instruction->library &&
        origin.kind != ORIGIN_GLOBAL &&
        (step->instruction->library || !step->instruction->site.file))
        return;

    Site site = check_site_of(run, origin.instruction);
    Findings *findings = verdicts_open(run, kind, site, 1);
    if (!findings)
        return;

    g_autofree char *what = describe(run, origin);
    g_autofree char *who = words_lane(warp, lane);
    g_autofree char *line = words_line(check_site(warp, step, lane), site);
    findings_add(findings, kind, site, HINTS[origin.kind], "%s\nthe value %s at %s, in %s", what,
                 USES[use], line, who);
}

uint32_t undefined_use(Warp *warp, const Step *step, Slot slot, uint32_t lanes, Use use)
{
    uint32_t undefined = undefined_lanes(warp, slot) & lanes;

    FOR_EACH_LANE (lane, undefined)
        report(warp, step, lane, undefined_get(warp, slot, lane).origin, use);
    return warp->run->verdicts.kinds ? undefined : 0; /* none, if a library's use was let pass */
}

void undefined_guard(Warp *warp, const Step *step, uint32_t lanes)
{
    undefined_use(warp, step, step->guard, lanes, USE_BRANCH);
}

/* Of up to 8 bytes that a lane reaches, starting `at` bytes into its access. */
static Mark mark_in_memory(const Target *target, uint32_t lane, unsigned at, unsigned size)
{
    const Region *region = target->region;
    uint64_t offset = target->offsets[lane] + at;
    Mark mark = {0};

    memcpy(&mark.bits, region->undefined + offset, size);
    if (!mark.bits)
        return mark;
    if (region->origins)
        mark.origin = region->origins[(offset + (unsigned)__builtin_ctzll(mark.bits) / 8) / 4];
    if (mark.origin.kind == ORIGIN_NONE)
        mark.origin = (Origin){region->space == SPACE_SHARED  ? ORIGIN_SHARED
                               : region->space == SPACE_LOCAL ? ORIGIN_LOCAL
                                                              : ORIGIN_GLOBAL,
                               false, check_blamed(target->warp, target->step, lane), region->id,
                               (uint32_t)offset};
    return mark;
}

void undefined_use_memory(const Target *target, uint32_t lane, Use use)
{
    Mark mark = mark_in_memory(target, lane, 0, target->size);

    if (mark.bits)
        report(target->warp, target->step, lane, mark.origin, use);
}

void undefined_load(const Target *target)
{
    const Instruction *load = target->step->instruction;
    unsigned each = type_size(load->type);

    FOR_EACH_LANE (lane, target->lanes) {
        for (unsigned i = 0; i * each < target->size; i++) {
            Mark mark = mark_in_memory(target, lane, i * each, MIN(each, target->size - i * each));

            mark.bits = extend(mark.bits, load->type);
            undefined_set(target->warp, target->step->to[i], lane, mark);
        }
    }
}

static void mark_stored(Region *region, uint64_t offset, unsigned size, Mark mark)
{
    memcpy(region->undefined + offset, &mark.bits, size);
    region->all_defined = false;
    if (region->allocation)
        return; /* In global memory, the next load is the origin again. */
    if (!region->origins)
        region->origins = g_new0(Origin, region->size / 4 + 1);
    for (uint64_t word = offset / 4; word <= (offset + size - 1) / 4; word++)
        region->origins[word] = mark.origin;
}

void undefined_store(const Target *target)
{
    const Step *step = target->step;
    unsigned each = type_size(step->instruction->type);

    for (unsigned i = 0; i < step->instruction->vector; i++) {
        FOR_EACH_LANE (lane, undefined_lanes(target->warp, step->from[1 + i]) & target->lanes) {
            Mark mark = undefined_get(target->warp, step->from[1 + i], lane);

            if (!(mark.bits & low_bits(8 * each)))
                continue;
            if (target->region->allocation && mark.origin.computed)
                report(target->warp, step, lane, mark.origin, USE_RESULT);
            else if (target->region->undefined)
                mark_stored(target->region, target->offsets[lane] + (uint64_t)i * each, each, mark);
        }
    }
}

void undefined_update(const Target *target)
{
    const Step *step = target->step;
    Mode mode = step->instruction->mode;

    FOR_EACH_LANE (lane, target->lanes) {
        if (mode == MODE_EXCH)
            undefined_set(target->warp, step->to[0], lane,
                          mark_in_memory(target, lane, 0, target->size));
        else if (mode != MODE_INIT)
            undefined_use_memory(target, lane, USE_ATOMIC);
        memset(target->region->undefined + target->offsets[lane], 0, target->size);
    }
}

void undefined_reset(Region *region, size_t offset, size_t size)
{
    if (region->undefined)
        memset(region->undefined + offset, 0xff, size);
    if (region->origins)
        memset(region->origins + offset / 4, 0, (size + 3) / 4 * sizeof(Origin));
}

void undefined_move(Region *region, size_t to, size_t from, size_t size)
{
    if (region->undefined)
        memcpy(region->undefined + to, region->undefined + from, size);
    if (region->origins)
        memcpy(region->origins + to / 4, region->origins + from / 4,
               (size + 3) / 4 * sizeof(Origin));
}
