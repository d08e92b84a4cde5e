/* Integer arithmetic, for one lane. */
#include "sim/exec/evaluate.h"

typedef __int128 Wide;
typedef unsigned __int128 UnsignedWide;

static Wide widen(uint64_t bits, PtxType type)
{
    return type_is_signed(type) ? (Wide)(int64_t)extend(bits, type) : (Wide)extend(bits, type);
}

static uint64_t saturate(const Instruction *instruction, Wide value)
{
    if (instruction->flags & FLAG_SAT)
        value = value < INT32_MIN ? INT32_MIN : value > INT32_MAX ? INT32_MAX : value;
    return (uint64_t)value;
}

static uint64_t product(const Instruction *instruction, Wide a, Wide b)
{
    unsigned high = 8 * type_size(instruction->type);

    if (instruction->opcode == OP_MUL24 || instruction->opcode == OP_MAD24) {
        bool is_signed = type_is_signed(instruction->type);

        a = is_signed ? sign_extend((uint64_t)a, 24) : a & 0xffffff;
        b = is_signed ? sign_extend((uint64_t)b, 24) : b & 0xffffff;
        high = 16;
    }
    return (uint64_t)((UnsignedWide)a * (UnsignedWide)b >>
                      (instruction->mode == MODE_HI ? high : 0));
}

static uint64_t add(const Instruction *instruction, Values *values, uint64_t a, uint64_t b)
{
    Opcode opcode = instruction->opcode;
    unsigned bits = 8 * type_size(instruction->type);
    bool subtracts = opcode == OP_SUB || opcode == OP_SUBC;
    bool carry = values->carry && (opcode == OP_ADDC || opcode == OP_SUBC || opcode == OP_MADC);

    if (instruction->flags & FLAG_SAT) {
        Wide x = widen(a, TYPE_S32), y = widen(b, TYPE_S32);
        return saturate(instruction, subtracts ? x - y : x + y);
    }

    UnsignedWide x = a & low_bits(bits), y = b & low_bits(bits);
    UnsignedWide sum = subtracts ? x - y - carry : x + y + carry;
    if (instruction->flags & FLAG_CARRY_OUT)
        values->carry = sum >> bits & 1;
    return (uint64_t)sum;
}

static uint64_t dot_product(const Instruction *instruction, const uint64_t *in)
{
    unsigned count = instruction->opcode == OP_DP4A ? 4 : 2, a_bits = 32 / count;
    uint64_t b = in[1] >> (instruction->mode == MODE_HI ? 16 : 0), sum = in[2];

    for (unsigned i = 0; i < count; i++) {
        uint64_t x = in[0] >> i * a_bits & low_bits(a_bits), y = b >> i * 8 & 0xff;

        sum += (type_is_signed(instruction->type) ? (uint64_t)sign_extend(x, a_bits) : x) *
               (type_is_signed(instruction->source_type) ? (uint64_t)sign_extend(y, 8) : y);
    }
    return sum;
}

static uint64_t differences(const Instruction *instruction, const uint64_t *in)
{
    unsigned bits = instruction->opcode == OP_VABSDIFF4 ? 8 : 16;
    bool is_signed = type_is_signed(instruction->source_type);
    uint64_t sum = in[2], packed = 0;

    for (unsigned at = 0; at < 32; at += bits) {
        int64_t x = sign_extend(in[0] >> at & low_bits(bits), is_signed ? bits : 64);
        int64_t y = sign_extend(in[1] >> at & low_bits(bits), is_signed ? bits : 64);
        uint64_t difference = (uint64_t)(x < y ? y - x : x - y);

        sum += difference;
        packed |= difference << at;
    }
    return instruction->mode == MODE_ADD ? sum : packed;
}

uint64_t evaluate_integer(const Instruction *instruction, Values *values)
{
    const uint64_t *in = values->in;
    Wide a = widen(in[0], instruction->type), b = widen(in[1], instruction->type);

    switch (instruction->opcode) {
    case OP_MUL:
    case OP_MUL24:
        return product(instruction, a, b);
    case OP_MAD:
    case OP_MADC:
    case OP_MAD24:
        if (instruction->mode == MODE_WIDE)
            return product(instruction, a, b) + in[2];
        return add(instruction, values, product(instruction, a, b), in[2]);
    case OP_SAD:
        return (uint64_t)(a < b ? b - a : a - b) + in[2];
    case OP_VABSDIFF2:
    case OP_VABSDIFF4:
        return differences(instruction, in);
    case OP_DP4A:
    case OP_DP2A:
        return dot_product(instruction, in);
    case OP_DIV: /* Dividing by zero does not trap on a GPU: it gives all ones. */
        return b ? (uint64_t)(a / b) : UINT64_MAX;
    case OP_REM:
        return b ? (uint64_t)(a % b) : UINT64_MAX;
    case OP_ABS:
        return (uint64_t)(a < 0 ? -a : a);
    case OP_NEG:
        return (uint64_t)-a;
    case OP_MIN:
        return (uint64_t)(a < b ? a : b);
    case OP_MAX:
        return (uint64_t)(a > b ? a : b);
    default:
        return add(instruction, values, in[0], in[1]);
    }
}
