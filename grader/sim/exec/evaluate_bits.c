/* Logic, shifts and bit fields, for one lane. */
#include "sim/exec/evaluate.h"

static unsigned at_most(uint64_t value, unsigned limit)
{
    return value < limit ? (unsigned)value : limit;
}

static uint64_t look_up(const uint64_t *in)
{
    uint64_t result = 0;

    for (unsigned row = 0; row < 8; row++)
        if (in[3] >> row & 1)
            result |= (row & 4 ? in[0] : ~in[0]) & (row & 2 ? in[1] : ~in[1]) &
                      (row & 1 ? in[2] : ~in[2]);
    return result;
}

static uint64_t shift_right(PtxType type, uint64_t a, uint32_t by)
{
    if (type_is_signed(type))
        return (uint64_t)((int64_t)extend(a, type) >> at_most(by, 63));
    return by < 64 ? extend(a, type) >> by : 0;
}

/* A count of bits, which .clamp limits to 32 and .wrap takes modulo 32. */
static unsigned bit_count(const Instruction *instruction, uint64_t operand)
{
    return instruction->flags & FLAG_CLAMP ? at_most((uint32_t)operand, 32) : operand & 31;
}

static uint64_t pair(const uint64_t *in)
{
    return in[1] << 32 | (uint32_t)in[0];
}

static uint64_t funnel_shift(const Instruction *instruction, const uint64_t *in)
{
    unsigned by = bit_count(instruction, in[2]);

    return instruction->mode == MODE_LEFT ? pair(in) << by >> 32 : pair(in) >> by;
}

static uint64_t find_top_bit(const Instruction *instruction, uint64_t a, unsigned bits)
{
    if (type_is_signed(instruction->type) && a >> (bits - 1))
        a = ~a & low_bits(bits);
    if (a == 0)
        return UINT32_MAX;

    unsigned place = 63 - (unsigned)__builtin_clzll(a);
    return instruction->flags & FLAG_SHIFTAMT ? bits - 1 - place : place;
}

static uint64_t find_nth_one(uint32_t mask, uint32_t base, int32_t offset)
{
    int64_t left = offset < 0 ? -(int64_t)offset : offset;

    if (offset == 0)
        return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
    for (uint32_t place = base; place<32; place += offset> 0 ? 1 : UINT32_MAX)
        if (mask >> place & 1 && --left == 0)
            return place;
    return UINT32_MAX;
}

static uint64_t reverse(uint64_t a, unsigned bits)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < bits; i++)
        result |= (a >> i & 1) << (bits - 1 - i);
    return result;
}

static uint64_t extract_field(PtxType type, const uint64_t *in)
{
    unsigned length = at_most(in[2] & 0xff, 64);
    uint64_t field = shift_right(type, in[0], in[1] & 0xff) & low_bits(length);

    return length && type_is_signed(type) ? (uint64_t)sign_extend(field, length) : field;
}

static uint64_t insert_field(const uint64_t *in)
{
    unsigned place = in[2] & 0xff;

    if (place >= 64)
        return in[1];

    uint64_t field = low_bits(in[3] & 0xff) << place;
    return (in[1] & ~field) | (in[0] << place & field);
}

static uint64_t extend_field(const Instruction *instruction, const uint64_t *in)
{
    unsigned length = bit_count(instruction, in[1]);

    return length && type_is_signed(instruction->type) ? (uint64_t)sign_extend(in[0], length)
                                                       : in[0] & low_bits(length);
}

static uint64_t permute(Mode mode, const uint64_t *in)
{
    static const uint16_t SELECTORS[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, /* f4e */
        {0x5670, 0x6701, 0x7012, 0x0123}, /* b4e */
        {0x0000, 0x1111, 0x2222, 0x3333}, /* rc8 */
        {0x3210, 0x3211, 0x3222, 0x3333}, /* ecl */
        {0x0000, 0x1110, 0x2210, 0x3210}, /* ecr */
        {0x1010, 0x3232, 0x1010, 0x3232}, /* rc16 */
    };
    uint64_t selector =
        mode >= MODE_F4E && mode <= MODE_RC16 ? SELECTORS[mode - MODE_F4E][in[2] & 3] : in[2];
    uint64_t result = 0;

    for (unsigned i = 0; i < 4; i++, selector >>= 4) {
        uint64_t byte = pair(in) >> 8 * (selector & 7) & 0xff;

        result |= (selector & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

uint64_t evaluate_bits(const Instruction *instruction, const uint64_t *in)
{
    unsigned bits = 8 * type_size(instruction->type);
    uint64_t a = in[0] & low_bits(bits);

    switch (instruction->opcode) {
    case OP_AND:
        return a & in[1];
    case OP_OR:
        return a | in[1];
    case OP_XOR:
        return a ^ in[1];
    case OP_NOT:
        return ~a;
    case OP_CNOT:
        return !a;
    case OP_LOP3:
        return look_up(in);
    case OP_SHL:
        return (uint32_t)in[1] < bits ? a << (uint32_t)in[1] : 0;
    case OP_SHR:
        return shift_right(instruction->type, a, (uint32_t)in[1]);
    case OP_SHF:
        return funnel_shift(instruction, in);
    case OP_POPC:
        return (uint64_t)__builtin_popcountll(a);
    case OP_CLZ:
        return a ? (unsigned)__builtin_clzll(a) - (64 - bits) : bits;
    case OP_BFIND:
        return find_top_bit(instruction, a, bits);
    case OP_FNS:
        return find_nth_one((uint32_t)a, (uint32_t)in[1], (int32_t)in[2]);
    case OP_BREV:
        return reverse(a, bits);
    case OP_BFE:
        return extract_field(instruction->type, in);
    case OP_BFI:
        return insert_field(in);
    case OP_BMSK:
        return low_bits(bit_count(instruction, in[1])) << bit_count(instruction, a);
    case OP_SZEXT:
        return extend_field(instruction, in);
    default:
        return permute(instruction->mode, in);
    }
}
