/* The loops of scan.h. Compiled once for each ISA. */
#include "cpu/scan.h"
#include "codegen/cpu/schedule.h"
#include "cpu/simd/simd.h"

enum { RUN = 4 * PL_BYTES };

static bool has_any(pl_bits64 v, uint64_t mask)
{
    uint64_t all = 0;
    for (int lane = 0; lane < PL_BYTES / 8; lane++)
        all |= v[lane];
    return all & mask;
}

/* Less one, an aligned pointer has all its low bits, and only a null one gains its top bit. */
static bool has_bad_pointer(const char *table, int64_t count, uint64_t misaligned)
{
    pl_bits64 any = {0}, all = ~any;
    int64_t at = 0;
    for (; at + RUN <= 8 * count; at += RUN) {
        pl_bits64 p[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            p[i] = (pl_bits64)pl_load(table + at + (int64_t)i * PL_BYTES, PL_BYTES) - 1;
        any |= (p[0] | p[1]) | (p[2] | p[3]);
        all &= (p[0] & p[1]) & (p[2] & p[3]);
    }
    for (; at < 8 * count; at += 8) {
        any |= pl_load_lane(table + at, 8) - 1;
        all &= pl_load_lane(table + at, 8) - 1;
    }
    return has_any(any, 1ULL << 63) || has_any(~all, misaligned);
}

/* The top bit of an index's lane is set if it is negative, or if either difference is. */
PL_INLINE pl_bits64 outside(pl_bits v, int size, int64_t first, int64_t last)
{
    const pl_bits64 wide = (pl_bits64)v;
    if (size == 8)
        return wide | (wide - (uint64_t)first) | ((uint64_t)last - wide);
    return (pl_bits64)(v | (v - (uint32_t)first) | ((uint32_t)last - v));
}

PL_INLINE bool has_outsider(const char *indices, int64_t count, int size, int64_t first,
                            int64_t last)
{
    const int64_t length = pl_distant_length(count * size, PL_MAX_DISTANT_BLOCKS, RUN, 1);
    pl_bits64 found = {0};
    for (int64_t done = 0; done < length; done += RUN)
        for (int64_t at = done; at < PL_MAX_DISTANT_BLOCKS * length; at += length)
#pragma GCC unroll 4
            for (int i = 0; i < RUN; i += PL_BYTES)
                found |= outside(pl_load(indices + at + i, PL_BYTES), size, first, last);
    int64_t i = PL_MAX_DISTANT_BLOCKS * length / size;
    for (; i + PL_BYTES / size <= count; i += PL_BYTES / size)
        found |= outside(pl_load(indices + i * size, PL_BYTES), size, first, last);
    for (; i < count; i++) {
        int64_t index = size == 8 ? ((const int64_t *)indices)[i] : ((const int32_t *)indices)[i];
        if (index < first || index > last)
            return true;
    }
    return has_any(found, size == 8 ? 1ULL << 63 : 0x8000000080000000);
}

static bool has_bad_index(const char *indices, int64_t count, int size, int64_t first, int64_t last)
{
    if (size == 8)
        return has_outsider(indices, count, 8, first, last);
    return has_outsider(indices, count, 4, first, last < INT32_MAX ? last : INT32_MAX);
}

const struct pl_scanner PL_NAME(pl_scanner) = {has_bad_pointer, has_bad_index};
