/* Steps of a vector whose increment is not 1, or that is reached through checked indices. No byte
 * between its elements is touched. */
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

/* The first element of v, in all of its places. */
PL_INLINE pl_bits pl_repeat(pl_bits v, int size)
{
#define PL_WRAP(i, words) ((i) % (words))
    if (size == 2)
        return (pl_bits)((pl_bits16){0} + ((pl_bits16)v)[0]);
    return PL_BY_WORDS(size, v, PL_WRAP);
#undef PL_WRAP
}

/* Fills a step that has only `count` elements, and zeros after them, with copies of the first. The
 * spare lanes then raise no exception that the elements do not. */
PL_INLINE pl_bits pl_pad(pl_bits v, int count, int size, int step)
{
#define PL_WORD(i, _) (i)
#define PL_HALVES(i, _) 2 * (i), 2 * (i) + 1
    typedef int16_t halves __attribute__((vector_size(PL_BYTES)));
    if (__builtin_constant_p(count) && (count == step || count == 1))
        return count == step ? v : pl_repeat(v, size);
    const pl_bits spare = size == 2
                              ? (pl_bits)((halves){PL_EACH_F32(PL_HALVES, 0)} >= (int16_t)count)
                              : (pl_bits)((pl_mf32){PL_EACH_F32(PL_WORD, 0)} >= count * (size / 4));
    return v | (spare & pl_repeat(v, size));
#undef PL_WORD
#undef PL_HALVES
}

/* The low half twice: f32 values in a pass of f64 would otherwise be followed by zeros. */
PL_INLINE pl_vf32 pl_twice(pl_vf32 v)
{
#define PL_WRAP(i, words) ((i) % (words))
    return PL_REORDER(v, PL_WRAP, PL_WORDS / 2);
#undef PL_WRAP
}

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
    pl_prefetch(p, 2 * PL_BYTES,
                512); /* on AMD, masked loads from L3 take thrice as long without */
    pl_bits v = pl_load_masked(p, even) | pl_load_masked(p + PL_BYTES - size, ~even);
    return PL_BY_WORDS(size, v, PL_UNZIP);
#undef PL_IS_EVEN
#undef PL_UNZIP
}
#endif

/* `known` is the increment, if the caller has made sure that it is -1 or 2; else 0. */
PL_INLINE pl_bits pl_gather(struct pl_places p, int count, int size, int known)
{
#define PL_LANE(i, bytes) ((i) < count ? pl_load_lane(pl_element(p, i), bytes) : 0)
#define PL_HALF(i, _) ((i) / 2 < count ? pl_load_lane(pl_element(p, (i) / 2) + (i) % 2 * 8, 8) : 0)
    bool fills = __builtin_constant_p(count) && count * size == PL_BYTES && size >= 4;
    if (fills && known == -1)
        return pl_load_backwards(p.start, size);
#if PL_BYTES > 16
    if (fills && known == 2 && size < 16)
        return pl_load_alternate(p.start, size);
    if (fills)
        return pl_load_spaced(p, size);
    if (size >= 4 && __builtin_constant_p(count) && count == 1)
        return pl_load_spaced((struct pl_places){.start = pl_element(p, 0)}, size);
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

/* pl_pad for what that gives, in which a single element may stand in all places already. */
PL_INLINE pl_bits pl_pad_gathered(pl_bits v, int count, int size, int step)
{
    const bool is_repeated =
        PL_BYTES > 16 && size >= 4 && __builtin_constant_p(count) && count == 1;
    return is_repeated ? v : pl_pad(v, count, size, step);
}

/* Stores elements that lie end to end at `from`. It goes in order, so that repeated indices all
 * have their effect. `adds` is 0, or the size of the parts that are added to what is there. */
PL_INLINE void pl_scatter_from(struct pl_places p, int count, int size, const char *from, int adds)
{
#pragma GCC unroll 2
    for (int64_t i = 0; i < count; i++, from += size) {
        char *to = pl_element(p, i);
        if (!adds)
            memcpy(to, from, (size_t)size);
        for (int part = 0; adds == 4 && part < size / 4; part++)
            ((float *)to)[part] += pl_float_from_bits((uint32_t)pl_load_lane(from + 4 * part, 4));
        for (int part = 0; adds == 8 && part < size / 8; part++)
            ((double *)to)[part] += ((pl_vf64)(pl_bits64){pl_load_lane(from + 8 * part, 8)})[0];
    }
}

PL_INLINE void pl_scatter(struct pl_places p, int count, int size, pl_bits v, int adds)
{
    if (!__builtin_constant_p(count)) {
        const pl_bits buffer = v;
        pl_scatter_from(p, count, size, (const char *)&buffer, adds);
        return;
    }
#if defined(PL_ISA_AVX2)
    if (size == 16 && count == 2 && !adds) {
        _mm_storeu_ps((float *)pl_element(p, 0), _mm256_castps256_ps128((__m256)v));
        _mm_storeu_ps((float *)pl_element(p, 1), _mm256_extractf128_ps((__m256)v, 1));
        return;
    }
#endif
    /* All indices come first. A load may have to wait for the address of each store before it, and
     * then one index would wait for another. */
    char *places[PL_BYTES / 2];
#pragma GCC unroll 16
    for (int64_t i = 0; i < count; i++)
        places[i] = pl_element(p, i);
#pragma GCC unroll 16
    for (int64_t i = 0; i < count; i++) {
        char *to = places[i];
        if (!adds)
            memcpy(to, (const char *)&v + i * size, (size_t)size);
        for (int part = 0; adds == 4 && part < size / 4; part++)
            ((float *)to)[part] += ((pl_vf32)v)[i * size / 4 + part];
        for (int part = 0; adds == 8 && part < size / 8; part++)
            ((double *)to)[part] += ((pl_vf64)v)[i * size / 8 + part];
    }
}

#endif
