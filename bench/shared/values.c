#include "values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

bool is_complex(plait_type type)
{
    return type == PLAIT_C16 || type == PLAIT_CBF16 || type == PLAIT_C32 || type == PLAIT_C64;
}

bool is_double(plait_type type)
{
    return type == PLAIT_F64 || type == PLAIT_C64;
}

plait_type part_type(plait_type type)
{
    return is_complex(type) ? type - (PLAIT_C16 - PLAIT_F16) : type;
}

plait_type real_scalar_type(plait_type type)
{
    return is_double(type) ? PLAIT_F64 : PLAIT_F32;
}

plait_type scalar_type(plait_type type)
{
    return !is_complex(type) ? real_scalar_type(type) : is_double(type) ? PLAIT_C64 : PLAIT_C32;
}

static double load_part(plait_type type, const void *array, int64_t i)
{
    switch (type) {
    case PLAIT_F32: return ((const float *)array)[i];
    case PLAIT_F64: return ((const double *)array)[i];
    case PLAIT_I32: return ((const int32_t *)array)[i];
    case PLAIT_I64: return (double)((const int64_t *)array)[i];
    default: break;
    }
    int bits = ((const uint16_t *)array)[i], width = type == PLAIT_F16 ? 10 : 7;
    int bias = type == PLAIT_F16 ? 15 : 127, exponent = (bits & 0x7fff) >> width;
    double fraction = (bits & ((1 << width) - 1)) + (exponent ? 1 << width : 0);
    if (exponent > 2 * bias)
        return NAN;
    return ldexp(bits >> 15 ? -fraction : fraction, (exponent ? exponent : 1) - bias - width);
}

double complex load(plait_type type, const void *array, int64_t i)
{
    if (!is_complex(type))
        return load_part(type, array, i);
    type = part_type(type);
    return load_part(type, array, 2 * i) + load_part(type, array, 2 * i + 1) * I;
}

static void store_part(plait_type type, void *array, int64_t i, double value)
{
    union {
        float value;
        uint32_t bits;
    } single = {(float)value};
    uint32_t sign = single.bits >> 16 & 0x8000, size = single.bits & 0x7fffffff;
    uint32_t half = isnan(value) ? 0x7e00 : size ? (size >> 13) - (112 << 10) : 0;
    switch (type) {
    case PLAIT_F16: ((uint16_t *)array)[i] = sign | half; break;
    case PLAIT_BF16: ((uint16_t *)array)[i] = single.bits >> 16; break;
    case PLAIT_F32: ((float *)array)[i] = single.value; break;
    case PLAIT_I32: ((int32_t *)array)[i] = (int32_t)value; break;
    case PLAIT_I64: ((int64_t *)array)[i] = (int64_t)value; break;
    default: ((double *)array)[i] = value; break;
    }
}

void store(plait_type type, void *array, int64_t i, double complex value)
{
    if (is_complex(type)) {
        store_part(part_type(type), array, 2 * i, creal(value));
        store_part(part_type(type), array, 2 * i + 1, cimag(value));
    } else {
        store_part(type, array, i, creal(value));
    }
}

double random_part(uint32_t seed)
{
    for (int i = 0; i < 3; i++)
        seed = (seed ^ seed >> 15) * 0x2c1b3c6dU + 1;
    return (seed >> 31 ? -1 : 1) * (16 + (int)((seed >> 8) % 48)) / 32.0;
}

void *address(plait_view view)
{
    return (char *)view.data + view.offset * (int64_t)plait_type_size(view.type);
}

plait_status copy_view(plait_context *ctx, plait_view from, plait_view to)
{
    if (from.memory != PLAIT_HOST || to.memory != PLAIT_HOST)
        return plait_transfer(ctx, from, to);
    memcpy(address(to), address(from), from.length * plait_type_size(from.type));
    return PLAIT_OK;
}

/* Writes one period, then doubles it in place, so that little crosses to a device. */
plait_status fill_with_period(plait_context *ctx, const void *period, plait_view whole)
{
    int64_t done = whole.length < PERIOD ? whole.length : PERIOD;
    plait_status status =
        copy_view(ctx, plait_host(whole.type, period, done), plait_slice(whole, 0, done, 1));
    /* On the host, the source had better stay in cache. */
    int64_t most = whole.memory == PLAIT_HOST ? 8 * PERIOD : whole.length;
    while (status == PLAIT_OK && done < whole.length) {
        int64_t n = done < most ? done : most;
        n = n < whole.length - done ? n : whole.length - done;
        status = copy_view(ctx, plait_slice(whole, 0, n, 1), plait_slice(whole, done, n, 1));
        done += n;
    }
    return status;
}

static int64_t cache_bytes(const plait_info *info, int level)
{
    static const int64_t if_unknown[] = {32 << 10, 1 << 20, 32 << 20};
    return info->cache_bytes[level - 1] ? info->cache_bytes[level - 1] : if_unknown[level - 1];
}

int64_t memory_bytes(const plait_info *info)
{
    int64_t largest = 32 << 20;
    for (int level = 2; level <= 3; level++)
        largest = cache_bytes(info, level) > largest ? cache_bytes(info, level) : largest;
    return 4 * largest;
}

int64_t length_of_size(const char *size, int64_t footprint, const plait_info *info)
{
    char *unit;
    int64_t number = strtoll(size, &unit, 10);
    if (strcmp(size, "mem") == 0)
        return memory_bytes(info) / footprint;
    if (strcmp(size, "l1") == 0 || strcmp(size, "l2") == 0)
        return cache_bytes(info, size[1] - '0') / 2 / footprint;
    if (number <= 0 || number >> 40)
        return 0;
    if (strcmp(unit, "k") == 0 || strcmp(unit, "m") == 0)
        return (number << (*unit == 'k' ? 10 : 20)) / footprint;
    return *unit ? 0 : number;
}

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}
