/* Single numbers in memory, in any element type. */
#ifndef PLAIT_BASE_NUMBER_H
#define PLAIT_BASE_NUMBER_H

#include "base/half.h"
#include "base/types.h"

#include <assert.h>

/* a / b rounded up, for a >= 0 and b > 0. */
static inline int64_t pl_divide_up(int64_t a, int64_t b)
{
    return a / b + (a % b != 0);
}

/* For a, b >= 0. */
static inline int64_t pl_gcd(int64_t a, int64_t b)
{
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Reads a floating element as (re, im). */
static inline void pl_load_number(int type, const void *from, double value[2])
{
    const uint16_t *halves = from;
    value[1] = 0;
    for (int i = 0; i <= pl_is_complex(type); i++) {
        switch (pl_part_type(type)) {
        case PLAIT_F64: value[i] = ((const double *)from)[i]; break;
        case PLAIT_F32: value[i] = ((const float *)from)[i]; break;
        case PLAIT_F16: value[i] = pl_decode_f16(halves[i]); break;
        case PLAIT_BF16: value[i] = pl_float_from_bits((uint32_t)halves[i] << 16); break;
        default: assert(!"every floating type can be read");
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
        default: assert(!"every floating type can be written");
        }
    }
}

#endif
