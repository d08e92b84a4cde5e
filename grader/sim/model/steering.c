#include "sim/model/steering.h"

#include "sim/model/lowering.h"

static bool is_access(const Instruction *instruction)
{
    return opcode_family(instruction->opcode) == FAMILY_MEMORY &&
           instruction->space != SPACE_PARAM && instruction->space != SPACE_CONST;
}

static bool is_loaded(const Operand *operand, const bool *loaded)
{
    return operand->kind == OPERAND_REGISTER && loaded[operand->index];
}

static bool gives_loaded(const Instruction *instruction, const bool *loaded)
{
    bool any = is_access(instruction) || is_loaded(&instruction->guard, loaded);

    for (int s = 0; s < instruction->source_count; s++)
        any |= is_loaded(&instruction->sources[s], loaded);
    return any;
}

/* For each register, whether it may hold something computed from a value in memory. */
static bool *find_loaded(KernelCode code)
{
    bool *loaded = g_new0(bool, code.register_count + 1);

    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < code.count; i++) {
            const Instruction *instruction = &code.instructions[i];

            if (!gives_loaded(instruction, loaded))
                continue;
            for (int d = 0; d < instruction->destination_count; d++) {
                const Operand *to = &instruction->destinations[d];
                if (to->kind == OPERAND_REGISTER && !loaded[to->index])
                    changed = loaded[to->index] = true;
            }
        }
    }
    return loaded;
}

Steering steering_of(KernelCode code)
{
    g_autofree bool *loaded = find_loaded(code);
    Steering steering = {.branches = g_new0(bool, code.count + 1)};

    for (size_t i = 0; i < code.count; i++) {
        const Instruction *instruction = &code.instructions[i];
        bool depends =
            is_loaded(&instruction->guard, loaded) ||
            (instruction->source_count > 0 && is_loaded(&instruction->sources[0], loaded));

        steering.branches[i] = depends && is_branch(instruction);
        steering.accesses |= depends && is_access(instruction);
    }
    return steering;
}

void steering_clear(Steering *steering)
{
    g_free(steering->branches);
}
