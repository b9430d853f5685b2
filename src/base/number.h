/* Single numbers in memory, in any element type. */
#ifndef PLAIT_CORE_NUMBER_H
#define PLAIT_CORE_NUMBER_H

#include "ir/ir.h"

#include <math.h>
#include <string.h>

static inline float pl_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t pl_bits_from_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float pl_decode_f16(uint16_t half)
{
    uint32_t size = half & 0x7FFFU, sign = (uint32_t)(half & 0x8000U) << 16;
    if (size < 0x400)
        return pl_float_from_bits(sign | pl_bits_from_float((float)size * 0x1p-24F));
    return pl_float_from_bits(sign | ((size << 13) + (size >= 0x7C00 ? 224U << 23 : 112U << 23)));
}

/* Drops `shift` bits, rounding to nearest even whatever the rounding mode. */
static inline uint32_t pl_round_off(uint32_t bits, unsigned shift)
{
    return (bits + (1U << (shift - 1)) - 1 + (bits >> shift & 1)) >> shift;
}

static inline uint16_t pl_encode_f16(float value)
{
    uint32_t bits = pl_bits_from_float(value), size = bits & 0x7FFFFFFF, exponent = size >> 23;
    uint32_t half = 0;
    if (size > 0x7F800000)
        half = 0x7E00 | (size >> 13 & 0x3FF);
    else if (exponent > 142)
        half = 0x7C00;
    else if (exponent > 112)
        half = pl_round_off(size - (112U << 23), 13);
    else if (exponent > 101)
        half = pl_round_off((size & 0x7FFFFF) | 0x800000, 126 - exponent);
    return (uint16_t)(half | (bits >> 16 & 0x8000));
}

static inline uint16_t pl_encode_bf16(float value)
{
    uint32_t bits = pl_bits_from_float(value);
    return (uint16_t)((bits & 0x7FFFFFFF) > 0x7F800000 ? bits >> 16 | 0x40
                                                       : pl_round_off(bits, 16));
}

/* a / b rounded up, for a >= 0 and b > 0. */
static inline int64_t pl_divide_up(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

/* ldexp with an exponent of any size, as the formula language has it. */
static inline double pl_ldexp(double x, double e)
{
    return ldexp(x, e > 9999 ? 9999 : e > -9999 ? (int)e : -9999);
}

/* Function number `function` of PL_MATH_FUNCTIONS; one of a single argument ignores b. */
static inline double pl_math(int function, double a, double b)
{
#define PL_MATH_ADDRESS(name) (void (*)(void))(name),
    static void (*const functions[])(void) = {PL_MATH_FUNCTIONS(PL_MATH_ADDRESS)};
    if (function < PL_MATH_atan2)
        return ((double (*)(double))functions[function])(a);
    return ((double (*)(double, double))functions[function])(a, b);
}

/* Reads a floating element as (re, im). */
static inline void pl_load_number(int type, const void *from, double value[2])
{
    value[1] = 0;
    for (int i = 0; i <= pl_is_complex(type); i++) {
        switch (pl_part_type(type)) {
        case PLAIT_F64: value[i] = ((const double *)from)[i]; break;
        case PLAIT_F32: value[i] = ((const float *)from)[i]; break;
        case PLAIT_F16: value[i] = pl_decode_f16(((const uint16_t *)from)[i]); break;
        default: value[i] = pl_float_from_bits((uint32_t)((const uint16_t *)from)[i] << 16);
        }
    }
}

static inline void pl_store_number(int type, void *to, double re, double im)
{
    for (int i = 0; i <= pl_is_complex(type); i++) {
        double value = i ? im : re;
        switch (pl_part_type(type)) {
        case PLAIT_F64: ((double *)to)[i] = value; break;
        case PLAIT_F32: ((float *)to)[i] = (float)value; break;
        case PLAIT_F16: ((uint16_t *)to)[i] = pl_encode_f16((float)value); break;
        case PLAIT_BF16: ((uint16_t *)to)[i] = pl_encode_bf16((float)value); break;
        case PLAIT_I32: *(int32_t *)to = (int32_t)value; break;
        default: *(int64_t *)to = (int64_t)value;
        }
    }
}

#endif
