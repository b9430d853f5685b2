/* Steps of interleaved sites, and the integers of block fixed point.
 *
 * Each 16-byte lane of a register takes the sites that fill it, so the shuffles that sort them into
 * components never cross a lane, and are the same on every ISA (codegen/cpu/sites.c). */
#ifndef PLAIT_CPU_SIMD_SITES_H
#define PLAIT_CPU_SIMD_SITES_H

enum { PL_WIDE_LANES = PL_BYTES / 16 };

/* The places of another component. */
PL_INLINE struct pl_places pl_further(struct pl_places p, int64_t bytes)
{
    p.start += bytes;
    return p;
}

/* Copies `count` sites to the room for a whole step, and fills it with the first. */
PL_INLINE char *pl_pad_sites(char *room, const char *p, int count, int bytes, int step)
{
    for (int i = 0; i < step; i++)
        memcpy(room + i * bytes, p + (i < count ? i * bytes : 0), (size_t)bytes);
    return room;
}

/* For each lane, `bytes` that lie `distance` after those of the one before; they go end to end. */
PL_INLINE pl_bits pl_load_lanes(const char *p, int distance, int bytes)
{
#if PL_BYTES == 32
    if (bytes == 16)
        return (pl_bits)_mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps((const float *)p)),
                                             _mm_loadu_ps((const float *)(p + distance)), 1);
#endif
    if (bytes > 1)
        return pl_gather((struct pl_places){(char *)p, distance, NULL, 0, 0}, PL_WIDE_LANES, bytes,
                         0);
    uint32_t word = 0;
    for (int i = 0; i < PL_WIDE_LANES; i++)
        word |= (uint32_t)(uint8_t)p[i * distance] << 8 * i;
    return (pl_bits){word};
}

PL_INLINE void pl_store_lanes(char *p, int distance, int bytes, pl_bits v)
{
    pl_scatter((struct pl_places){p, distance, NULL, 0, 0}, PL_WIDE_LANES, bytes, v, 0);
}

#if defined(__clang__) || __GNUC__ >= 12
#define PL_MIX(a, b, F, x) __builtin_shufflevector(a, b, PL_EACH_F32(F, x))
#else
#define PL_MIX(a, b, F, x) __builtin_shuffle(a, b, (pl_mf32){PL_EACH_F32(F, x)})
#endif

/* In `how`, a constant, bits 0 and 1 are a choice for a and for b, and the rest is the number of
 * words in an element: 1 or 2. pl_zip takes elements in turn from the low or the high half of each
 * lane of a and of b. pl_unzip takes the even or the odd elements of a, and then those of b. */
#define PL_ZIP_FROM(i, how) ((i) % 4 / ((how) >> 2) % 2)
#define PL_ZIP(i, how)                                                                       \
    (PL_ZIP_FROM(i, how) * PL_WORDS + (i) / 4 * 4 + ((how) >> PL_ZIP_FROM(i, how) & 1) * 2 + \
     ((how) >> 2 == 1 ? (i) % 4 / 2 : (i) % 2))
#define PL_UNZIPPED(i, how)                                                             \
    ((i) % 4 / 2 * PL_WORDS + (i) / 4 * 4 + ((how) >> (i) % 4 / 2 & 1) * ((how) >> 2) + \
     (i) % 2 * (3 - ((how) >> 2)))
#define pl_zip(a, b, how) PL_MIX(a, b, PL_ZIP, how)
#define pl_unzip(a, b, how) PL_MIX(a, b, PL_UNZIPPED, how)

/* Fills each lane with the element of it whose number is in bits 0 and 1 of `how`. */
#define PL_REPEATED(i, how) ((i) / 4 * 4 + ((how)&3) * ((how) >> 2) + (i) % ((how) >> 2))
#define pl_repeat_site(v, how) PL_MIX(v, v, PL_REPEATED, how)

/* ---- Fixed point: integers in the low part of a register, to and from f32 ---- */

typedef int8_t pl_q8s __attribute__((vector_size(PL_BYTES / 4)));

PL_INLINE pl_vf32 pl_from_q16(pl_bits v)
{
    return __builtin_convertvector((pl_mf32)pl_to_high16(v) >> 16, pl_vf32);
}

PL_INLINE pl_vf32 pl_from_q8(pl_bits v)
{
#if PL_BYTES == 32
    return _mm256_cvtepi32_ps(_mm256_cvtepi8_epi32(PL_LOW(v)));
#else
    pl_q8s integers;
    memcpy(&integers, &v, sizeof integers);
    return __builtin_convertvector(__builtin_convertvector(integers, pl_mf32), pl_vf32);
#endif
}

/* The nearest integers. When rounding is upwards, one may be 1 beyond the range of its type. */
PL_INLINE pl_mf32 pl_nearest(pl_vf32 v)
{
#if PL_BYTES > 16
    return (pl_mf32)AVX(cvtps_epi32)(v);
#elif defined(__x86_64__)
    return (pl_mf32)_mm_cvtps_epi32(v);
#else
    PL_HIDE(v);
    return __builtin_convertvector(v + 0x1.8p23F - 0x1.8p23F, pl_mf32);
#endif
}

PL_INLINE pl_bits pl_to_q16(pl_vf32 v)
{
    const pl_mf32 whole = pl_nearest(v);
    return pl_from_high16((pl_bits)(whole + (whole > INT16_MAX)) << 16);
}

PL_INLINE pl_bits pl_to_q8(pl_vf32 v)
{
    const pl_mf32 whole = pl_nearest(v);
    const pl_q8s integers = __builtin_convertvector(whole + (whole > INT8_MAX), pl_q8s);
    return pl_load((const char *)&integers, sizeof integers);
}

/* A full register of 16-bit integers is two of f32: the low half of each lane, and the high. */
PL_INLINE pl_vf32 pl_split_q16(pl_bits v, bool high)
{
#if PL_BYTES == 64
    const __m512i bits = (__m512i)v;
#elif PL_BYTES == 32
    const __m256i bits = (__m256i)v;
#endif
#if PL_BYTES > 16
    const pl_mf32 twice =
        (pl_mf32)(high ? AVX(unpackhi_epi16)(bits, bits) : AVX(unpacklo_epi16)(bits, bits));
    return __builtin_convertvector(twice >> 16, pl_vf32);
#else
    return pl_from_q16(high ? (pl_bits){v[2], v[3]} : v);
#endif
}

PL_INLINE pl_bits pl_join_q16(pl_vf32 low, pl_vf32 high)
{
#if PL_BYTES > 16
    return (pl_bits)AVX(packs_epi32)(AVX(cvtps_epi32)(low), AVX(cvtps_epi32)(high));
#else
    return (pl_bits)(pl_bits64){((pl_bits64)pl_to_q16(low))[0], ((pl_bits64)pl_to_q16(high))[0]};
#endif
}

#endif
