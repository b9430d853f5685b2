/* The primitives of simd.h for 16-byte registers: NEON, and the baseline of any little-endian CPU.
 */
#ifndef PLAIT_CPU_SIMD_128_H
#define PLAIT_CPU_SIMD_128_H

#include "cpu/simd/partial.h"

#if defined(PL_ISA_NEON)
#include <arm_neon.h>
#elif defined(__x86_64__)
#include <emmintrin.h>
#endif

typedef uint16_t pl_u16x8 __attribute__((vector_size(16)));

#define pl_load_part pl_load_pieces
#define pl_store_part pl_store_pieces

PL_INLINE void pl_stream(char *p, int bytes, pl_bits v)
{
#if defined(__x86_64__)
    if (bytes == 16) {
        _mm_stream_si128((__m128i *)p, (__m128i)v);
        return;
    }
#endif
    pl_store_part(p, bytes, v); /* Arm cores detect a stream of stores by themselves */
}

PL_INLINE pl_vf32 pl_select_f32(pl_mf32 m, pl_vf32 a, pl_vf32 b)
{
    return (pl_vf32)((m & (pl_mf32)a) | (~m & (pl_mf32)b));
}

PL_INLINE pl_vf64 pl_select_f64(pl_mf64 m, pl_vf64 a, pl_vf64 b)
{
    return (pl_vf64)((m & (pl_mf64)a) | (~m & (pl_mf64)b));
}

PL_INLINE pl_vf32 pl_max_f32(pl_vf32 a, pl_vf32 b)
{
    return pl_select_f32((pl_mf32)(a > b), a, b);
}

PL_INLINE pl_vf64 pl_max_f64(pl_vf64 a, pl_vf64 b)
{
    return pl_select_f64((pl_mf64)(a > b), a, b);
}

PL_INLINE pl_vf64 pl_from_i32(pl_bits v)
{
    return (pl_vf64){(int32_t)v[0], (int32_t)v[1]};
}

#if defined(PL_ISA_NEON)

/* GCC does not let NEON's own types meet ours in a conditional, so each result is cast. */
#define pl_fma_f32(a, b, c) ((pl_vf32)vfmaq_f32(c, a, b))
#define pl_fma_f64(a, b, c) ((pl_vf64)vfmaq_f64(c, a, b))
#define pl_sqrt_f32(v) ((pl_vf32)vsqrtq_f32(v))
#define pl_sqrt_f64(v) ((pl_vf64)vsqrtq_f64(v))
#define pl_to_high16(v) ((pl_bits)vshll_n_u16(vget_low_u16((uint16x8_t)(v)), 16))
#define pl_from_high16(v) ((pl_bits)vcombine_u16(vshrn_n_u32((uint32x4_t)(v), 16), vdup_n_u16(0)))
#define pl_convert_f64(v) ((pl_vf64)vcvt_f64_f32(vget_low_f32(v)))
#define pl_convert_f32(v) ((pl_vf32)vcombine_f32(vcvt_f32_f64(v), vdup_n_f32(0)))
#define pl_from_f16(v) ((pl_vf32)vcvt_f32_f16((float16x4_t)vget_low_u16((uint16x8_t)(v))))
#define pl_to_f16(v) ((pl_bits)vcombine_u16((uint16x4_t)vcvt_f16_f32(v), vdup_n_u16(0)))

#else

#define PL_FMA_LANE(i, fma) fma(a[i], b[i], c[i], true)
#define PL_APPLY(i, function) function(v[i])
#define PL_APPLY_16(i, function) function(((pl_u16x8)v)[i])

PL_INLINE pl_vf32 pl_fma_f32(pl_vf32 a, pl_vf32 b, pl_vf32 c)
{
#if defined(__x86_64__)
    return a * b + c;
#else
    return (pl_vf32){PL_EACH_4(PL_FMA_LANE, pl_fmaf)};
#endif
}

PL_INLINE pl_vf64 pl_fma_f64(pl_vf64 a, pl_vf64 b, pl_vf64 c)
{
#if defined(__x86_64__)
    return a * b + c;
#else
    return (pl_vf64){PL_EACH_2(PL_FMA_LANE, pl_fma)};
#endif
}

PL_INLINE pl_vf32 pl_sqrt_f32(pl_vf32 v)
{
    return (pl_vf32){PL_EACH_4(PL_APPLY, sqrtf)};
}

PL_INLINE pl_vf64 pl_sqrt_f64(pl_vf64 v)
{
    return (pl_vf64){PL_EACH_2(PL_APPLY, sqrt)};
}

PL_INLINE pl_bits pl_to_high16(pl_bits v)
{
    return (pl_bits){PL_EACH_4(PL_APPLY_16, (uint32_t))} << 16;
}

PL_INLINE pl_bits pl_from_high16(pl_bits v)
{
    v >>= 16;
    return (pl_bits)(pl_u16x8){PL_EACH_4(PL_APPLY, (uint16_t))};
}

PL_INLINE pl_vf64 pl_convert_f64(pl_vf32 v)
{
#if defined(__x86_64__)
    return _mm_cvtps_pd(v);
#else
    return (pl_vf64){v[0], v[1]};
#endif
}

PL_INLINE pl_vf32 pl_convert_f32(pl_vf64 v)
{
    return (pl_vf32){(float)v[0], (float)v[1]};
}

/* These two are long, so they stay out of line. */
__attribute__((unused)) PL_APART pl_vf32 pl_from_f16(pl_bits v)
{
    return (pl_vf32){PL_EACH_4(PL_APPLY_16, pl_decode_f16)};
}

__attribute__((unused)) PL_APART pl_bits pl_to_f16(pl_vf32 v)
{
    return (pl_bits)(pl_u16x8){PL_EACH_4(PL_APPLY, pl_encode_f16)};
}

#endif
#endif
