/* Inputs: the values at which instructions go wrong, and random ones. */
#include "cases.h"

enum { SPECIALS = 24 };

uint64_t random_next(uint64_t *state)
{
    uint64_t x = *state += UINT64_C(0x9e3779b97f4a7c15);

    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

unsigned class_bits(Class class)
{
    if (class == CLASS_16 || class == CLASS_F16 || class == CLASS_BF16)
        return 16;
    return class == CLASS_64 || class == CLASS_F64 ? 64 : 32;
}

static uint64_t integer(uint64_t *state, unsigned bits, unsigned special)
{
    uint64_t top = UINT64_C(1) << (bits - 1), all = top | (top - 1);
    const uint64_t specials[SPECIALS] = {
        0,  1,  2,   3,   all, all - 1, top,   top - 1, top + 1, 7,        31,        32,
        33, 64, 127, 128, 255, 256,     32767, 32768,   65535,   0x800000, 0x1000001, all - 128,
    };
    uint64_t random = random_next(state), shape = random_next(state);

    if (special < SPECIALS)
        return specials[special] & all;
    return (shape & 1 ? random : (uint64_t)((int64_t)random >> (shape >> 1) % 64)) & all;
}

static uint64_t real(uint64_t *state, unsigned bits, unsigned fraction_bits, unsigned special)
{
    uint64_t sign = UINT64_C(1) << (bits - 1), unit = UINT64_C(1) << fraction_bits, half = unit / 2;
    uint64_t infinity = sign - unit, one = infinity / 2 & -unit;
    uint64_t big = bits > 16 ? one + 31 * unit : one + 14 * unit;
    const uint64_t specials[SPECIALS] = {
        0,
        sign,
        one,
        sign | one,
        infinity,
        sign | infinity,
        infinity | half,
        sign | infinity | 5, /* two NaNs */
        1,
        sign | half,
        unit - 1,
        unit, /* around subnormals */
        infinity - 1,
        sign | (infinity - 1),
        one + 1,
        one - 1,
        one - unit,
        one + half,
        sign | (one + unit + half / 2),
        one + unit + half, /* ties */
        big,
        sign | big,
        big + unit,
        big - 1,
    };
    uint64_t random = random_next(state) & (sign | (sign - 1)), shape = random_next(state);

    if (special < SPECIALS)
        return specials[special];
    if (shape % 8 == 0)
        return random;

    uint64_t spread = bits > 16 && shape % 8 == 1 ? 140 : 12;
    uint64_t fraction = random & (unit - 1) & (shape % 8 == 2 ? -(unit >> 5) : UINT64_MAX);
    return (random & sign) | (one + ((shape >> 8) % spread - spread / 2) * unit) | fraction;
}

/* `special` picks one of the awkward values; past their number, the value is random. */
uint64_t random_value(uint64_t *state, Class class, unsigned special)
{
    uint64_t random = random_next(state);

    switch (class) {
    case CLASS_PRED:
        return special < SPECIALS ? special / 2 % 2 : random & 1;
    case CLASS_F16:
        return real(state, 16, 10, special);
    case CLASS_BF16:
        return real(state, 16, 7, special);
    case CLASS_F32:
        return real(state, 32, 23, special);
    case CLASS_F64:
        return real(state, 64, 52, special);
    case CLASS_F16X2:
    case CLASS_BF16X2: {
        Class half = class == CLASS_F16X2 ? CLASS_F16 : CLASS_BF16;
        uint64_t low = random_value(state, half, special);

        return random_value(state, half, random % 64) << 16 | low;
    }
    case CLASS_COUNT:
        return random % 4 ? random / 4 % 34 : random / 4 % 72;
    case CLASS_SELECTOR:
        return random & 0xffff;
    case CLASS_ANGLE: /* a float of either sign, up to pi */
        return (random & 0x80000000) | (0x40490fdb - (random >> 32) % 0x2000000);
    default:
        return integer(state, class_bits(class), special);
    }
}
