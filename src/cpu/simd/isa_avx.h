/* The primitives of simd.h for AVX2 and AVX-512. */
#ifndef PLAIT_CPU_SIMD_AVX_H
#define PLAIT_CPU_SIMD_AVX_H

#include <immintrin.h>

#if PL_BYTES == 64
#define AVX(name) _mm512_##name
#define PL_LOW(v) _mm512_castsi512_si256((__m512i)(v))
#define PL_FROM_LOW(v) ((pl_bits)_mm512_zextsi256_si512((__m256i)(v)))
typedef __m256 pl_half_f32;

PL_INLINE pl_bits pl_load_part(const char *p, int bytes)
{
    if (__builtin_constant_p(bytes) && bytes == 32)
        return PL_FROM_LOW(_mm256_loadu_si256((const __m256i *)p));
    return (pl_bits)_mm512_maskz_loadu_epi8((1ULL << bytes) - 1, p);
}

PL_INLINE void pl_store_part(char *p, int bytes, pl_bits v)
{
    if (__builtin_constant_p(bytes) && bytes == 32)
        _mm256_storeu_si256((__m256i *)p, PL_LOW(v));
    else
        _mm512_mask_storeu_epi8(p, (1ULL << bytes) - 1, (__m512i)v);
}

PL_INLINE void pl_stream(char *p, int bytes, pl_bits v)
{
    if (bytes == 64)
        _mm512_stream_si512((__m512i *)p, (__m512i)v);
    else if (bytes == 32)
        _mm256_stream_si256((__m256i *)p, PL_LOW(v));
    else
        pl_store_part(p, bytes, v);
}

PL_INLINE pl_bits pl_to_high16(pl_bits v)
{
    return (pl_bits)_mm512_cvtepu16_epi32(PL_LOW(v)) << 16;
}

PL_INLINE pl_bits pl_from_high16(pl_bits v)
{
    return PL_FROM_LOW(_mm512_cvtepi32_epi16((__m512i)(v >> 16)));
}

PL_INLINE pl_bits pl_load_masked(const char *p, pl_mf32 mask)
{
    return (pl_bits)_mm512_maskz_loadu_epi32(_mm512_movepi32_mask((__m512i)mask), p);
}

/* A whole register; or with a constant step of 0, one element in all lanes. A broadcast from memory
 * needs no shuffle, and the gather instructions are slow on AMD. */
PL_INLINE pl_bits pl_load_spaced(struct pl_places p, int size)
{
    __m512 v = _mm512_setzero_ps();
#pragma GCC unroll 16
    for (int i = 0; i < 64 / size; i++) {
        __m128 low = _mm_setzero_ps();
        memcpy(&low, pl_element(p, i), (size_t)size);
        __m512 all = size == 4   ? _mm512_broadcastss_ps(low)
                     : size == 8 ? _mm512_broadcast_f32x2(low)
                                 : _mm512_broadcast_f32x4(low);
        if (__builtin_constant_p(p.step) && p.step == 0)
            return (pl_bits)all;
        v = _mm512_mask_mov_ps(v, (__mmask16)(((1U << size / 4) - 1) << i * size / 4), all);
    }
    return (pl_bits)v;
}

#define pl_compare_f32(a, b, how) _mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, how))
#define pl_compare_f64(a, b, how) _mm512_movm_epi64(_mm512_cmp_pd_mask(a, b, how))

/* Compilers turn these into a masked move or one ternary logic instruction. */
PL_INLINE pl_vf32 pl_select_f32(pl_mf32 m, pl_vf32 a, pl_vf32 b)
{
    return (pl_vf32)((m & (pl_mf32)a) | (~m & (pl_mf32)b));
}

PL_INLINE pl_vf64 pl_select_f64(pl_mf64 m, pl_vf64 a, pl_vf64 b)
{
    return (pl_vf64)((m & (pl_mf64)a) | (~m & (pl_mf64)b));
}

#else
#include "cpu/simd/partial.h"

#define AVX(name) _mm256_##name
#define PL_LOW(v) _mm256_castsi256_si128((__m256i)(v))
#define PL_FROM_LOW(v) ((pl_bits)_mm256_zextsi128_si256((__m128i)(v)))
typedef __m128 pl_half_f32;

PL_INLINE pl_bits pl_load_part(const char *p, int bytes)
{
    if (bytes <= 16)
        return PL_FROM_LOW(pl_load_pieces(p, bytes));
    return (pl_bits)_mm256_set_m128i((__m128i)pl_load_pieces(p + 16, bytes & 15),
                                     (__m128i)pl_load_pieces(p, 16));
}

PL_INLINE void pl_store_part(char *p, int bytes, pl_bits v)
{
    if (bytes <= 16) {
        pl_store_pieces(p, bytes, (pl_u32x4)PL_LOW(v));
        return;
    }
    pl_store_pieces(p, 16, (pl_u32x4)PL_LOW(v));
    pl_store_pieces(p + 16, bytes & 15, (pl_u32x4)_mm256_extracti128_si256((__m256i)v, 1));
}

PL_INLINE void pl_stream(char *p, int bytes, pl_bits v)
{
    if (bytes == 32)
        _mm256_stream_si256((__m256i *)p, (__m256i)v);
    else if (bytes == 16)
        _mm_stream_si128((__m128i *)p, PL_LOW(v));
    else
        pl_store_part(p, bytes, v);
}

PL_INLINE pl_bits pl_load_masked(const char *p, pl_mf32 mask)
{
    return (pl_bits)_mm256_maskload_ps((const float *)p, (__m256i)mask);
}

PL_INLINE pl_bits pl_load_words(const char *p, int words)
{
    return pl_load_masked(p, (pl_mf32){0, 1, 2, 3, 4, 5, 6, 7} < words);
}

PL_INLINE __m256 pl_broadcast(const char *p, int size)
{
    if (size == 4)
        return _mm256_broadcast_ss((const float *)p);
    if (size == 8)
        return _mm256_castpd_ps(_mm256_broadcast_sd((const double *)p));
    return _mm256_broadcast_ps((const __m128 *)p);
}

/* A whole register; or with a constant step of 0, one element in all lanes. A broadcast from memory
 * needs no shuffle, and the gather instructions are slow on AMD. */
PL_INLINE pl_bits pl_load_spaced(struct pl_places p, int size)
{
    if (__builtin_constant_p(p.step) && p.step == 0)
        return (pl_bits)pl_broadcast(p.start, size);
#define PL_ELEMENT(i) pl_broadcast(pl_element(p, i), size)
    __m256 halves[2];
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++) {
        halves[i] = PL_ELEMENT(0);
        if (size == 8)
            halves[i] = _mm256_blend_ps(halves[i], PL_ELEMENT(1), 0xCC);
        if (size == 4)
            halves[i] = _mm256_blend_ps(_mm256_blend_ps(halves[i], PL_ELEMENT(1), 0x22),
                                        _mm256_blend_ps(PL_ELEMENT(2), PL_ELEMENT(3), 0x88), 0xCC);
        p = pl_advance(p, 16 / size);
    }
#undef PL_ELEMENT
    return (pl_bits)_mm256_blend_ps(halves[0], halves[1], 0xF0);
}

/* After a load the broadcast is free, which leaves one shuffle. An index of -1 gives zero. */
PL_INLINE pl_bits pl_to_high16(pl_bits v)
{
    const __m256i bytes = _mm256_setr_epi16(-1, 0x100, -1, 0x302, -1, 0x504, -1, 0x706, -1, 0x908,
                                            -1, 0xB0A, -1, 0xD0C, -1, 0xF0E);
    return (pl_bits)_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(PL_LOW(v)), bytes);
}

PL_INLINE pl_bits pl_from_high16(pl_bits v)
{
    const __m256i bytes = _mm256_set1_epi64x(0x0F0E0B0A07060302);
    return (pl_bits)_mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)v, bytes), 0x08);
}

#define pl_compare_f32(a, b, how) _mm256_cmp_ps(a, b, how)
#define pl_compare_f64(a, b, how) _mm256_cmp_pd(a, b, how)

PL_INLINE pl_vf32 pl_select_f32(pl_mf32 m, pl_vf32 a, pl_vf32 b)
{
    return _mm256_blendv_ps(b, a, (__m256)m);
}

PL_INLINE pl_vf64 pl_select_f64(pl_mf64 m, pl_vf64 a, pl_vf64 b)
{
    return _mm256_blendv_pd(b, a, (__m256d)m);
}
#endif

PL_INLINE pl_vf32 pl_from_f16(pl_bits v)
{
    return AVX(cvtph_ps)(PL_LOW(v));
}

PL_INLINE pl_bits pl_to_f16(pl_vf32 v)
{
    return PL_FROM_LOW(AVX(cvtps_ph)(v, _MM_FROUND_TO_NEAREST_INT));
}

PL_INLINE pl_vf64 pl_convert_f64(pl_vf32 v)
{
    return AVX(cvtps_pd)((pl_half_f32)PL_LOW(v));
}

PL_INLINE pl_vf32 pl_convert_f32(pl_vf64 v)
{
    return (pl_vf32)PL_FROM_LOW(AVX(cvtpd_ps)(v));
}

PL_INLINE pl_vf64 pl_from_i32(pl_bits v)
{
    return AVX(cvtepi32_pd)(PL_LOW(v));
}

#define pl_fma_f32(...) ((pl_vf32)AVX(fmadd_ps)(__VA_ARGS__))
#define pl_fma_f64(...) ((pl_vf64)AVX(fmadd_pd)(__VA_ARGS__))
#define pl_sqrt_f32(...) ((pl_vf32)AVX(sqrt_ps)(__VA_ARGS__))
#define pl_sqrt_f64(...) ((pl_vf64)AVX(sqrt_pd)(__VA_ARGS__))
#define pl_max_f32(...) ((pl_vf32)AVX(max_ps)(__VA_ARGS__))
#define pl_max_f64(...) ((pl_vf64)AVX(max_pd)(__VA_ARGS__))

#endif
