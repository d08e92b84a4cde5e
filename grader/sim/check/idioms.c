/* Tells from the code around an access what it is for. Correct programs signal through volatile
 * flags and peek at a value before an atomic replaces it; neither is a race. */
#include "sim/exec/kernel.h"

static Strength strength_of(const Step *step)
{
    uint32_t flags = step->instruction->flags;

    if (step->kind == STEP_ATOMIC || flags & (FLAG_RELAXED | FLAG_ACQUIRE | FLAG_RELEASE))
        return STRENGTH_ATOMIC;
    return flags & (FLAG_VOLATILE | FLAG_PAST_L1) && step->kind != STEP_COPY ? STRENGTH_VOLATILE
                                                                             : STRENGTH_PLAIN;
}

static bool names(const Operand *operands, unsigned count, const Operand *wanted)
{
    for (unsigned i = 0; i < count; i++)
        if (operands[i].kind == wanted->kind && operands[i].index == wanted->index)
            return true;
    return false;
}

static bool is_private(const Instruction *instruction)
{
    return instruction->space == SPACE_LOCAL || instruction->space == SPACE_PARAM;
}

/* A load polls when its loop reads the same address each time round and does not write there. */
static void study_loop(const Kernel *kernel, Step *load, uint32_t loop)
{
    const Operand *address = &load->instruction->sources[0];
    bool does_more = false;

    for (const Segment *segment = kernel->segments;
         segment < kernel->segments + kernel->segment_count; segment++) {
        for (uint32_t i = segment->first; segment->loop == loop && i <= segment->last; i++) {
            const Step *step = &kernel->steps[i];
            const Instruction *other = step->instruction;
            bool moves_address = names(other->destinations, other->destination_count, address) &&
                                 other->opcode != OP_MOV && other->opcode != OP_CVTA;

            if (moves_address || (step->kind == STEP_STORE && names(other->sources, 1, address) &&
                                  other->sources[0].value == address->value))
                return;
            does_more |= (step->kind == STEP_LOAD || step->kind == STEP_STORE) &&
                         step->strength == STRENGTH_PLAIN && !is_private(other);
        }
    }
    load->polls = true;
    load->only_waits = !does_more;
}

static bool comes_before(const Kernel *kernel, uint32_t a, uint32_t b)
{
    const Segment *x = &kernel->segments[kernel->segment_of[a]],
                  *y = &kernel->segments[kernel->segment_of[b]];

    return x == y ? a < b : x->rank < y->rank;
}

/* Such as compare-and-swap or max, which give the right result from a stale look. */
static bool is_conditional_atomic(const Step *step)
{
    Mode mode = step->instruction->mode;

    return step->kind == STEP_ATOMIC && mode != MODE_ADD && mode != MODE_INC && mode != MODE_DEC &&
           step->instruction->opcode != OP_MBARRIER;
}

static void mark_peeks(Kernel *kernel)
{
    g_autofree bool *loop_has_one = g_new0(bool, kernel->segment_count);
    uint32_t last = NO_INDEX;

    for (uint32_t i = 0; i < kernel->step_count; i++) {
        uint32_t loop = kernel->segments[kernel->segment_of[i]].loop;

        if (!is_conditional_atomic(&kernel->steps[i]))
            continue;
        if (last == NO_INDEX || comes_before(kernel, last, i))
            last = i;
        if (loop != NO_INDEX)
            loop_has_one[loop] = true;
    }
    for (uint32_t i = 0; last != NO_INDEX && i < kernel->step_count; i++) {
        uint32_t loop = kernel->segments[kernel->segment_of[i]].loop;

        kernel->steps[i].peeks =
            kernel->steps[i].kind == STEP_LOAD &&
            (comes_before(kernel, i, last) || (loop != NO_INDEX && loop_has_one[loop]));
    }
}

void idioms_mark(Kernel *kernel)
{
    g_autofree bool *is_read = g_new0(bool, kernel->code->registers->len + 1);
    g_autofree bool *is_compared = g_new0(bool, kernel->code->registers->len + 1);

    for (Step *step = kernel->steps; step < kernel->steps + kernel->step_count; step++) {
        const Instruction *instruction = step->instruction;

        step->strength = strength_of(step);
        for (unsigned i = 0; i < instruction->source_count; i++) {
            if (instruction->sources[i].kind != OPERAND_REGISTER)
                continue;
            is_read[instruction->sources[i].index] = true;
            is_compared[instruction->sources[i].index] |= instruction->opcode == OP_SETP;
        }
        if (step->guarded)
            is_read[instruction->guard.index] = true;
    }
    for (uint32_t i = 0; i < kernel->step_count; i++) {
        Step *step = &kernel->steps[i];
        const Operand *result = &step->instruction->destinations[0];
        uint32_t loop = kernel->segments[kernel->segment_of[i]].loop;

        if (step->strength == STRENGTH_PLAIN || result->kind != OPERAND_REGISTER ||
            step->instruction->destination_count == 0)
            continue;
        step->result_used = is_read[result->index];
        step->tests_flag = is_compared[result->index];
        if (loop != NO_INDEX && step->result_used)
            study_loop(kernel, step, loop);
        kernel->polls |= step->polls && step->kind == STEP_LOAD;
        kernel->signals |= step->tests_flag;
    }
    mark_peeks(kernel);
}
