#include "number.h"

#include <math.h>

bool type_is_complex(plait_type type)
{
    return type >= PLAIT_C16 && type <= PLAIT_C64;
}

bool type_is_double(plait_type type)
{
    return type == PLAIT_F64 || type == PLAIT_C64;
}

plait_type real_type(plait_type type)
{
    return type_is_complex(type) ? type - PLAIT_C16 + PLAIT_F16 : type;
}

plait_type complex_type(plait_type type)
{
    return real_type(type) - PLAIT_F16 + PLAIT_C16;
}

const struct format *type_format(plait_type type)
{
    static const struct format formats[] = {
        [PLAIT_F16] = {0x1p-10, 0x1p-24, 15},
        [PLAIT_BF16] = {0x1p-7, 0x1p-133, 127},
        [PLAIT_F32] = {0x1p-23, 0x1p-149, 127},
        [PLAIT_F64] = {0x1p-52, 0x1p-1074, 1023},
    };
    return &formats[real_type(type)];
}

union single {
    float value;
    uint32_t bits;
};

static float from_f16(uint32_t half)
{
    uint32_t size = half & 0x7fff;
    union single x = {.bits = (size << 13) + (size >= 0x7c00 ? 0x70000000 : 0x38000000)};
    if (size < 0x400)
        x.value = (float)size * 0x1p-24f;
    x.bits |= (half & 0x8000) << 16;
    return x.value;
}

static uint16_t to_f16(float value)
{
    uint32_t bits = (union single){value}.bits, sign = bits >> 16 & 0x8000;
    if (isnan(value))
        return 0x7e00;
    if (fabsf(value) >= 65520)
        return sign | 0x7c00;
    if (fabsf(value) < 0x1p-14f)
        return sign | lrintf(fabsf(value) * 0x1p24f);
    return sign | ((bits & 0x7fffffff) - 0x38000000 + 0xfff + (bits >> 13 & 1)) >> 13;
}

static uint16_t to_bf16(float value)
{
    uint32_t bits = (union single){value}.bits;
    return isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

static inline double load_real(plait_type type, const void *array, int64_t i)
{
    const uint16_t *halves = array;
    switch (type) {
    case PLAIT_F16: return from_f16(halves[i]);
    case PLAIT_BF16: return (union single){.bits = (uint32_t)halves[i] << 16}.value;
    case PLAIT_F32: return ((const float *)array)[i];
    case PLAIT_I32: return ((const int32_t *)array)[i];
    case PLAIT_I64: return (double)((const int64_t *)array)[i];
    default: return ((const double *)array)[i];
    }
}

static inline void store_real(plait_type type, void *array, int64_t i, double value)
{
    switch (type) {
    case PLAIT_F16: ((uint16_t *)array)[i] = to_f16((float)value); break;
    case PLAIT_BF16: ((uint16_t *)array)[i] = to_bf16((float)value); break;
    case PLAIT_F32: ((float *)array)[i] = (float)value; break;
    case PLAIT_I32: ((int32_t *)array)[i] = (int32_t)value; break;
    case PLAIT_I64: ((int64_t *)array)[i] = (int64_t)value; break;
    default: ((double *)array)[i] = value;
    }
}

struct number load_number(plait_type type, const void *array, int64_t i)
{
    if (!type_is_complex(type))
        return (struct number){load_real(type, array, i), 0};
    type = real_type(type);
    return (struct number){load_real(type, array, 2 * i), load_real(type, array, 2 * i + 1)};
}

void store_number(plait_type type, void *array, int64_t i, struct number value)
{
    if (type_is_complex(type)) {
        store_real(real_type(type), array, 2 * i, value.re);
        store_real(real_type(type), array, 2 * i + 1, value.im);
    } else {
        store_real(type, array, i, value.re);
    }
}

struct number round_number(plait_type type, struct number value)
{
    double cell[2];
    store_number(type, cell, 0, value);
    return load_number(type, cell, 0);
}

bool same_real(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

bool same_number(struct number a, struct number b)
{
    return same_real(a.re, b.re) && same_real(a.im, b.im);
}

bool near_real(double got, long double want, long double tolerance)
{
    if (isfinite(got))
        return isfinite(want) && fabsl(got - want) <= tolerance;
    return isnan(got) ? isnan(want) : got == want;
}

/* SplitMix64 */
uint64_t random_bits(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

int64_t random_below(uint64_t *state, int64_t limit)
{
    return (int64_t)(random_bits(state) % (uint64_t)limit);
}

double random_real(uint64_t *state)
{
    return (double)(int64_t)random_bits(state) * 0x1p-62;
}
