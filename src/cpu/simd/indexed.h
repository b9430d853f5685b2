/* Steps of a vector that is reached through checked i32 indices. */
#ifndef PLAIT_CPU_SIMD_INDEXED_H
#define PLAIT_CPU_SIMD_INDEXED_H

PL_INLINE char *pl_indexed(const char *p, const char *indices, int i, int size)
{
    return (char *)p + (int64_t)((const int32_t *)indices)[i] * size;
}

/* Single loads, as the gather instructions are slow on AMD. */
PL_INLINE pl_bits pl_load_indexed(const char *p, const char *indices, int count, int size)
{
#if PL_BYTES > 16
    if (!indices)
        __builtin_unreachable();
    if (__builtin_constant_p(count) && count * size == PL_BYTES && size >= 4)
        return pl_load_spaced(p, size, (const int32_t *)indices, size);
#endif
    pl_bits v = {0};
    for (int i = 0; i < count; i++)
        memcpy((char *)&v + (size_t)(i * size), pl_indexed(p, indices, i, size), (size_t)size);
    return v;
}

/* In order, so that repeated indices all have their effect. `adds` is 0, or the type of the parts
 * that are added to. */
PL_INLINE void pl_store_indexed(char *p, const char *indices, int count, int size, pl_bits v,
                                int adds)
{
#pragma GCC unroll 16
    for (int i = 0; i < count; i++) {
        char *to = pl_indexed(p, indices, i, size);
        if (!adds)
            memcpy(to, (const char *)&v + (size_t)(i * size), (size_t)size);
        for (int part = 0; adds == PLAIT_F32 && part < size / 4; part++)
            ((float *)to)[part] += ((pl_vf32)v)[i * size / 4 + part];
        for (int part = 0; adds == PLAIT_F64 && part < size / 8; part++)
            ((double *)to)[part] += ((pl_vf64)v)[i * size / 8 + part];
    }
}

#endif
