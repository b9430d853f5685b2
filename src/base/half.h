/* f16 and bf16 to and from f32, one number at a time. Part of the prelude of generated C. */
#ifndef PLAIT_BASE_HALF_H
#define PLAIT_BASE_HALF_H

#include <stdint.h>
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

#endif
