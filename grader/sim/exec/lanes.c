/* The commonest instructions, each as one loop over a whole warp. Any other goes a lane at a time
 * through evaluate.c, with which these must agree. */
#include "sim/exec/evaluate.h"
#include "sim/exec/vector.h"

#include <math.h>

#define LANE_OP(name, result, value)                                                      \
    VECTORISED static void name(Lanes *d, const Lanes *a, const Lanes *b, const Lanes *c, \
                                const Step *step)                                         \
    {                                                                                     \
        unsigned when = step->instruction->comparison;                                    \
                                                                                          \
        (void)b, (void)c, (void)when;                                                     \
        EVERY_LANE (l)                                                                    \
            d->result[l] = (value);                                                       \
    }
#define A(type) a->type[l]
#define B(type) b->type[l]
#define C(type) c->type[l]
#define COMPARE(type) \
    (select_outcome(A(type) < B(type), A(type) == B(type), A(type) > B(type), when))
#define LESSER(type) (A(type) < B(type) ? A(type) : B(type))
#define GREATER(type) (A(type) > B(type) ? A(type) : B(type))

static ALWAYS_INLINE uint32_t select_outcome(bool less, bool equal, bool greater, unsigned when)
{
    uint32_t ordered = -(uint32_t)less | -(uint32_t)equal | -(uint32_t)greater;

    return (-(uint32_t)less & -(when / WHEN_LESS & 1)) |
           (-(uint32_t)equal & -(when / WHEN_EQUAL & 1)) |
           (-(uint32_t)greater & -(when / WHEN_GREATER & 1)) |
           (~ordered & -(when / WHEN_UNORDERED & 1));
}

/* A double holds the quotient of two 32-bit numbers closely enough to truncate it. */
static ALWAYS_INLINE uint32_t quotient(uint32_t a, uint32_t b)
{
    return (uint32_t)((double)a / (double)(b | (b == 0)));
}

static ALWAYS_INLINE uint32_t negated_if(uint32_t value, int32_t sign)
{
    return (value ^ (uint32_t)(sign >> 31)) - (uint32_t)(sign >> 31);
}

static ALWAYS_INLINE uint32_t signed_quotient(int32_t a, int32_t b)
{
    return negated_if(quotient(negated_if((uint32_t)a, a), negated_if((uint32_t)b, b)), a ^ b);
}

static ALWAYS_INLINE uint32_t pick_f32(float a, float b, bool greater)
{
    uint32_t x = f32_bits(a), y = f32_bits(b), tie = greater ? x & y : x | y;

    return a == b ? tie : a != a || (greater ? b > a : b < a) ? y : x;
}

static ALWAYS_INLINE int32_t truncated(float a)
{
    return a >= 0x1p31F ? INT32_MAX : a <= -0x1p31F ? INT32_MIN : a == a ? (int32_t)a : 0;
}

LANE_OP(move_32, u32, A(u32))
LANE_OP(move_64, u64, A(u64))
LANE_OP(select_32, u32, (A(u32) & C(u32)) | (B(u32) & ~C(u32)))
LANE_OP(select_64, u64, (A(u64) & (uint64_t)C(s32)) | (B(u64) & ~(uint64_t)C(s32)))

LANE_OP(add_32, u32, A(u32) + B(u32))
LANE_OP(add_64, u64, A(u64) + B(u64))
LANE_OP(sub_32, u32, A(u32) - B(u32))
LANE_OP(sub_64, u64, A(u64) - B(u64))
LANE_OP(neg_32, u32, -A(u32))
LANE_OP(mul_32, u32, A(u32) * B(u32))
LANE_OP(mul_64, u64, A(u64) * B(u64))
LANE_OP(mad_32, u32, A(u32) * B(u32) + C(u32))
LANE_OP(mad_64, u64, A(u64) * B(u64) + C(u64))
LANE_OP(mul_wide_s32, s64, (int64_t)A(s32) * B(s32))
LANE_OP(mul_wide_u32, u64, (uint64_t)A(u32) * B(u32))
LANE_OP(mul_high_s32, s32, (int32_t)((int64_t)A(s32) * B(s32) >> 32))
LANE_OP(div_u32, u32, quotient(A(u32), B(u32)) | -(uint32_t)!B(u32))
LANE_OP(div_s32, u32, signed_quotient(A(s32), B(s32)) | -(uint32_t)!B(u32))
LANE_OP(rem_u32, u32, (A(u32) - quotient(A(u32), B(u32)) * B(u32)) | -(uint32_t)!B(u32))
LANE_OP(rem_s32, u32, (A(u32) - signed_quotient(A(s32), B(s32)) * B(u32)) | -(uint32_t)!B(u32))
LANE_OP(min_s32, s32, LESSER(s32))
LANE_OP(max_s32, s32, GREATER(s32))
LANE_OP(min_u32, u32, LESSER(u32))
LANE_OP(max_u32, u32, GREATER(u32))

LANE_OP(and_32, u32, A(u32) & B(u32))
LANE_OP(and_64, u64, A(u64) & B(u64))
LANE_OP(or_32, u32, A(u32) | B(u32))
LANE_OP(or_64, u64, A(u64) | B(u64))
LANE_OP(xor_32, u32, A(u32) ^ B(u32))
LANE_OP(xor_64, u64, A(u64) ^ B(u64))
LANE_OP(not_32, u32, ~A(u32))
LANE_OP(shl_32, u32, (A(u32) << (B(u32) & 31)) & -(uint32_t)(B(u32) < 32))
LANE_OP(shl_64, u64, (A(u64) << ((uint64_t)B(u32) & 63)) & -(uint64_t)(B(u32) < 64))
LANE_OP(shr_u32, u32, (A(u32) >> (B(u32) & 31)) & -(uint32_t)(B(u32) < 32))
LANE_OP(shr_u64, u64, (A(u64) >> ((uint64_t)B(u32) & 63)) & -(uint64_t)(B(u32) < 64))
LANE_OP(shr_s32, s32, A(s32) >> MIN(B(u32), 31))

LANE_OP(compare_s32, u32, COMPARE(s32))
LANE_OP(compare_u32, u32, COMPARE(u32))
LANE_OP(compare_s64, u32, COMPARE(s64))
LANE_OP(compare_u64, u32, COMPARE(u64))
LANE_OP(compare_f32, u32, COMPARE(f32))
LANE_OP(compare_f64, u32, COMPARE(f64))

LANE_OP(add_f32, u32, f32_bits(A(f32) + B(f32)))
LANE_OP(sub_f32, u32, f32_bits(A(f32) - B(f32)))
LANE_OP(mul_f32, u32, f32_bits(A(f32) * B(f32)))
LANE_OP(div_f32, u32, f32_bits(A(f32) / B(f32)))
LANE_OP(fma_f32, u32, f32_bits(fmaf(A(f32), B(f32), C(f32))))
LANE_OP(sqrt_f32, u32, f32_bits(sqrtf(A(f32))))
LANE_OP(neg_f32, u32, f32_bits(-A(f32)))
LANE_OP(abs_f32, u32, f32_bits(fabsf(A(f32))))
LANE_OP(min_f32, u32, pick_f32(A(f32), B(f32), false))
LANE_OP(max_f32, u32, pick_f32(A(f32), B(f32), true))
LANE_OP(add_f64, f64, nan_or(B(f64), A(f64) + B(f64)))
LANE_OP(sub_f64, f64, nan_or(B(f64), A(f64) - B(f64)))
LANE_OP(mul_f64, f64, nan_or(B(f64), A(f64) * B(f64)))
LANE_OP(div_f64, f64, A(f64) / B(f64))
LANE_OP(fma_f64, f64, fma_double(A(f64), B(f64), C(f64)))

LANE_OP(s64_of_s32, s64, A(s32))
LANE_OP(u64_of_u32, u64, A(u32))
LANE_OP(u32_of_u64, u32, (uint32_t)A(u64))
LANE_OP(u32_of_u16, u32, A(u32) & 0xffff)
LANE_OP(f32_of_s32, f32, (float)A(s32))
LANE_OP(f32_of_u32, f32, (float)A(u32))
LANE_OP(s32_of_f32, s32, truncated(A(f32)))
LANE_OP(f64_of_f32, f64, A(f32))
LANE_OP(f32_of_f64, f32, (float)A(f64))

typedef struct {
    Opcode opcode;
    uint32_t types; /* a bit for each type of the sources that it serves */
    Mode mode;
    const char *widths; /* of the result, then of each source: 'n'arrow or 'w'ide */
    LaneOp *op;
    PtxType result; /* of a conversion */
} Row;

#define T(type) (1U << TYPE_##type)
#define INT_16 (T(B16) | T(U16) | T(S16))
#define INT_32 (T(B32) | T(U32) | T(S32))
#define INT_64 (T(B64) | T(U64) | T(S64))
/* The bits above a 16-bit value are never read, so many 32-bit loops serve those too. */
#define NARROW (INT_16 | INT_32)

// clang-format off
#define ROW(opcode, types, mode, widths, op) {OP_##opcode, types, MODE_##mode, widths, op, 0}
#define CVT(to, types, widths, op) {OP_CVT, types, MODE_NONE, widths, op, TYPE_##to}
static const Row ROWS[] = {
    ROW(MOV,  NARROW | T(F32) | T(PRED), NONE, "nn", move_32),
    ROW(MOV,  INT_64 | T(F64),  NONE, "ww",   move_64),
    ROW(SELP, NARROW | T(F32),  NONE, "nnnn", select_32),
    ROW(SELP, INT_64 | T(F64),  NONE, "wwwn", select_64),
    ROW(ADD,  NARROW,           NONE, "nnn",  add_32),
    ROW(ADD,  INT_64,           NONE, "www",  add_64),
    ROW(SUB,  NARROW,           NONE, "nnn",  sub_32),
    ROW(SUB,  INT_64,           NONE, "www",  sub_64),
    ROW(NEG,  NARROW,           NONE, "nn",   neg_32),
    ROW(MUL,  NARROW,           LO,   "nnn",  mul_32),
    ROW(MUL,  INT_64,           LO,   "www",  mul_64),
    ROW(MAD,  NARROW,           LO,   "nnnn", mad_32),
    ROW(MAD,  INT_64,           LO,   "wwww", mad_64),
    ROW(MUL,  T(S32),           WIDE, "wnn",  mul_wide_s32),
    ROW(MUL,  T(U32),           WIDE, "wnn",  mul_wide_u32),
    ROW(MUL,  T(S32),           HI,   "nnn",  mul_high_s32),
    ROW(DIV,  T(U32),           NONE, "nnn",  div_u32),
    ROW(DIV,  T(S32),           NONE, "nnn",  div_s32),
    ROW(REM,  T(U32),           NONE, "nnn",  rem_u32),
    ROW(REM,  T(S32),           NONE, "nnn",  rem_s32),
    ROW(MIN,  T(S32),           NONE, "nnn",  min_s32),
    ROW(MAX,  T(S32),           NONE, "nnn",  max_s32),
    ROW(MIN,  T(U32),           NONE, "nnn",  min_u32),
    ROW(MAX,  T(U32),           NONE, "nnn",  max_u32),
    ROW(AND,  NARROW | T(PRED), NONE, "nnn",  and_32),
    ROW(AND,  INT_64,           NONE, "www",  and_64),
    ROW(OR,   NARROW | T(PRED), NONE, "nnn",  or_32),
    ROW(OR,   INT_64,           NONE, "www",  or_64),
    ROW(XOR,  NARROW | T(PRED), NONE, "nnn",  xor_32),
    ROW(XOR,  INT_64,           NONE, "www",  xor_64),
    ROW(NOT,  NARROW | T(PRED), NONE, "nn",   not_32),
    ROW(SHL,  NARROW,           NONE, "nnn",  shl_32),
    ROW(SHL,  INT_64,           NONE, "wwn",  shl_64),
    ROW(SHR,  T(U32) | T(B32),  NONE, "nnn",  shr_u32),
    ROW(SHR,  T(U64) | T(B64),  NONE, "wwn",  shr_u64),
    ROW(SHR,  T(S32),           NONE, "nnn",  shr_s32),
    ROW(SETP, T(S32),           NONE, "nnn",  compare_s32),
    ROW(SETP, T(U32) | T(B32),  NONE, "nnn",  compare_u32),
    ROW(SETP, T(S64),           NONE, "nww",  compare_s64),
    ROW(SETP, T(U64) | T(B64),  NONE, "nww",  compare_u64),
    ROW(SETP, T(F32),           NONE, "nnn",  compare_f32),
    ROW(SETP, T(F64),           NONE, "nww",  compare_f64),
    ROW(ADD,  T(F32),           NONE, "nnn",  add_f32),
    ROW(SUB,  T(F32),           NONE, "nnn",  sub_f32),
    ROW(MUL,  T(F32),           NONE, "nnn",  mul_f32),
    ROW(DIV,  T(F32),           NONE, "nnn",  div_f32),
    ROW(FMA,  T(F32),           NONE, "nnnn", fma_f32),
    ROW(SQRT, T(F32),           NONE, "nn",   sqrt_f32),
    ROW(NEG,  T(F32),           NONE, "nn",   neg_f32),
    ROW(ABS,  T(F32),           NONE, "nn",   abs_f32),
    ROW(MIN,  T(F32),           NONE, "nnn",  min_f32),
    ROW(MAX,  T(F32),           NONE, "nnn",  max_f32),
    ROW(ADD,  T(F64),           NONE, "www",  add_f64),
    ROW(SUB,  T(F64),           NONE, "www",  sub_f64),
    ROW(MUL,  T(F64),           NONE, "www",  mul_f64),
    ROW(DIV,  T(F64),           NONE, "www",  div_f64),
    ROW(FMA,  T(F64),           NONE, "wwww", fma_f64),
    CVT(S64,  T(S32),                 "wn",   s64_of_s32),
    CVT(U64,  T(U32),                 "wn",   u64_of_u32),
    CVT(U32,  T(U64),                 "nw",   u32_of_u64),
    CVT(U32,  T(U16),                 "nn",   u32_of_u16),
    CVT(U16,  T(U32),                 "nn",   u32_of_u16),
    CVT(F32,  T(S32),                 "nn",   f32_of_s32),
    CVT(F32,  T(U32),                 "nn",   f32_of_u32),
    CVT(S32,  T(F32),                 "nn",   s32_of_f32),
    CVT(F64,  T(F32),                 "wn",   f64_of_f32),
    CVT(F32,  T(F64),                 "nw",   f32_of_f64),
};
// clang-format on

static bool has_widths(const Step *step, const char *widths)
{
    if (step->instruction->destination_count != 1 ||
        strlen(widths) != 1U + step->instruction->source_count)
        return false;
    for (unsigned i = 0; widths[i]; i++) {
        Slot slot = i == 0 ? step->to[0] : step->from[i - 1];

        if (slot & SLOT_NEGATED || (widths[i] == 'w') != !!(slot & SLOT_WIDE))
            return false;
    }
    return true;
}

static bool fits(const Row *row, const Instruction *instruction)
{
    bool truncates = row->result == TYPE_S32;

    return row->opcode == instruction->opcode && row->types >> instruction->source_type & 1 &&
           row->mode == instruction->mode &&
           instruction->type == (row->result ? row->result : instruction->source_type) &&
           (instruction->flags & ~FLAG_NOUNROLL) == (truncates ? FLAG_INTEGRAL : 0) &&
           instruction->rounding == (truncates ? ROUND_ZERO : ROUND_NEAREST);
}

LaneOp *lanes_choose(const Step *step)
{
    for (const Row *row = ROWS; row < ROWS + G_N_ELEMENTS(ROWS); row++)
        if (fits(row, step->instruction) && has_widths(step, row->widths))
            return row->op;
    return NULL;
}

LaneOp *lanes_move(bool wide)
{
    return wide ? move_64 : move_32;
}

LaneOp *lanes_add_wide(void)
{
    return add_64;
}
