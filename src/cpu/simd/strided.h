/* Steps of a vector whose increment is not 1. No byte between its elements is touched. */
#ifndef PLAIT_CPU_SIMD_STRIDED_H
#define PLAIT_CPU_SIMD_STRIDED_H

/* The 32-bit words of v in the order F(0, x), F(1, x), ... */
#if defined(__clang__) || __GNUC__ >= 12
#define PL_REORDER(v, F, x) __builtin_shufflevector(v, v, PL_EACH_F32(F, x))
#else
#define PL_REORDER(v, F, x) __builtin_shuffle(v, (pl_mf32){PL_EACH_F32(F, x)})
#endif
#define PL_BY_WORDS(size, v, F) \
    ((size) == 4 ? PL_REORDER(v, F, 1) : (size) == 8 ? PL_REORDER(v, F, 2) : PL_REORDER(v, F, 4))

enum { PL_WORDS = PL_BYTES / 4 };

/* A whole register at increment -1, of elements of at least 4 bytes. */
PL_INLINE pl_bits pl_load_backwards(const char *p, int size)
{
#define PL_MIRROR(i, words) ((i) ^ (PL_WORDS - (words)))
    pl_bits v = pl_load(p + size - PL_BYTES, PL_BYTES);
    return PL_BY_WORDS(size, v, PL_MIRROR);
#undef PL_MIRROR
}

#if PL_BYTES > 16
/* The same at increment 2: the first half of the elements fall in the even places of one masked
 * load, and the rest in the odd places of another. */
PL_INLINE pl_bits pl_load_alternate(const char *p, int size)
{
#define PL_IS_EVEN(i, words) ((i) / (words) % 2 - 1)
#define PL_UNZIP(i, words)                                                                      \
    (((i) / (words)*2 * (words) % PL_WORDS + ((i) >= PL_WORDS / 2) * (words) + (i) % (words)) % \
     PL_WORDS)
    const pl_mf32 even = {PL_EACH_F32(PL_IS_EVEN, size / 4)};
    pl_prefetch(p, 2 * PL_BYTES); /* on AMD, masked loads from L3 take thrice as long without */
    pl_bits v = pl_load_masked(p, even) | pl_load_masked(p + PL_BYTES - size, ~even);
    return PL_BY_WORDS(size, v, PL_UNZIP);
#undef PL_IS_EVEN
#undef PL_UNZIP
}
#endif

/* `known` is the increment, if the caller has made sure that it is -1 or 2; else 0. */
PL_INLINE pl_bits pl_gather(const char *p, int64_t inc, int count, int size, int known)
{
#define PL_LANE(i, bytes) ((i) < count ? pl_load_lane(p + (i)*inc * (bytes), bytes) : 0)
#define PL_HALF(i, _) ((i) / 2 < count ? pl_load_lane(p + ((i) / 2 * inc * 2 + (i) % 2) * 8, 8) : 0)
    bool fills = __builtin_constant_p(count) && count * size == PL_BYTES && size >= 4;
    if (fills && known == -1)
        return pl_load_backwards(p, size);
#if PL_BYTES > 16
    if (fills && known == 2 && size < 16)
        return pl_load_alternate(p, size);
    if (size >= 4 && (fills || (__builtin_constant_p(count) && count == 1)))
        return pl_load_spaced(p, fills ? inc * size : 0, NULL, size);
#endif
    switch (size) {
    case 2: return (pl_bits)(pl_bits16){PL_EACH_F32(PL_LANE, 2)};
    case 4: return (pl_bits){PL_EACH_F32(PL_LANE, 4)};
    case 8: return (pl_bits)(pl_bits64){PL_EACH_F64(PL_LANE, 8)};
    default: return (pl_bits)(pl_bits64){PL_EACH_F64(PL_HALF, 0)};
    }
#undef PL_LANE
#undef PL_HALF
}

PL_INLINE void pl_scatter(char *p, int64_t inc, int count, int size, pl_bits v)
{
    if (!__builtin_constant_p(count)) {
        char buffer[PL_BYTES];
        pl_store(buffer, PL_BYTES, v, false);
        pl_copy_elements(p, inc, buffer, 1, count, size);
        return;
    }
#if defined(PL_ISA_AVX2)
    if (size == 16 && count == 2) {
        _mm256_storeu2_m128((float *)(p + inc * size), (float *)p, (__m256)v);
        return;
    }
#endif
#pragma GCC unroll 16
    for (int64_t i = 0; i < count; i++)
        memcpy(p + i * inc * size, (const char *)&v + i * size, (size_t)size);
}

#endif
