/* The SIMD primitives under generated loops and the interpreter, which so give the same bits. A
 * file that includes this is compiled once for each ISA, with PL_ISA_AVX512, PL_ISA_AVX2,
 * PL_ISA_NEON or none defined. A file named -inl.h is included once for each precision. */
#ifndef PLAIT_CPU_SIMD_H
#define PLAIT_CPU_SIMD_H

#include "cpu/simd/exceptions.h"

#include "base/half.h"
#include "base/inline.h"
#include "codegen/cpu/interface.h"
#include "ir/functions.h"

#include <string.h>

/* PL_EACH_n(F, x) is F(0, x), ..., F(n - 1, x). */
#define PL_EACH_2(F, x) F(0, x), F(1, x)
#define PL_EACH_4(F, x) PL_EACH_2(F, x), F(2, x), F(3, x)
#define PL_EACH_8(F, x) PL_EACH_4(F, x), F(4, x), F(5, x), F(6, x), F(7, x)
#define PL_EACH_16(F, x) \
    PL_EACH_8(F, x), F(8, x), F(9, x), F(10, x), F(11, x), F(12, x), F(13, x), F(14, x), F(15, x)

#if defined(PL_ISA_AVX512)
#define PL_NAME(name) name##_avx512
#define PL_BYTES 64
#define PL_EACH_F32 PL_EACH_16
#define PL_EACH_F64 PL_EACH_8
#elif defined(PL_ISA_AVX2)
#define PL_NAME(name) name##_avx2
#define PL_BYTES 32
#define PL_EACH_F32 PL_EACH_8
#define PL_EACH_F64 PL_EACH_4
#else
#if defined(PL_ISA_NEON)
#define PL_NAME(name) name##_neon
#else
#define PL_NAME(name) name##_baseline
#endif
#define PL_BYTES 16
#define PL_EACH_F32 PL_EACH_4
#define PL_EACH_F64 PL_EACH_2
#endif

/* Values, the masks that comparing them gives, and raw storage. */
typedef float pl_vf32 __attribute__((vector_size(PL_BYTES)));
typedef double pl_vf64 __attribute__((vector_size(PL_BYTES)));
typedef int32_t pl_mf32 __attribute__((vector_size(PL_BYTES)));
typedef int64_t pl_mf64 __attribute__((vector_size(PL_BYTES)));
typedef uint32_t pl_bits __attribute__((vector_size(PL_BYTES)));

/* Whether the ISA has a multiply-add that rounds once. */
#if defined(__x86_64__) && PL_BYTES == 16
#define PL_HAS_FMA 0
#else
#define PL_HAS_FMA 1
#endif

/* Hides where a value came from. Compilers fold a negation into a multiply-add before it, which
 * changes the sign of a zero. */
#if defined(__x86_64__)
#define PL_HIDE(value) __asm__("" : "+v"(value))
#elif defined(__aarch64__)
#define PL_HIDE(value) __asm__("" : "+w"(value))
#else
#define PL_HIDE(value) __asm__("" : "+m"(value))
#endif

/* In reproducible mode a multiply-add is `exact` on every ISA. */
PL_INLINE float pl_fmaf(float a, float b, float c, bool exact)
{
    float sum = PL_HAS_FMA || exact ? __builtin_fmaf(a, b, c) : a * b + c;
    PL_HIDE(sum);
    return sum;
}

PL_INLINE double pl_fma(double a, double b, double c, bool exact)
{
    double sum = PL_HAS_FMA || exact ? __builtin_fma(a, b, c) : a * b + c;
    PL_HIDE(sum);
    return sum;
}

/* A function of scalars. A compiler that knew its arguments would round it in its own way. */
PL_INLINE double pl_host_math(int function, double a, double b)
{
    PL_HIDE(a);
    return pl_math(function, a, b);
}

/* The borrowed functions are only right when rounding is to nearest. */
PL_INLINE const struct pl_routines *pl_usable_routines(const struct pl_runtime *runtime)
{
    return runtime->routines && fegetround() == FE_TONEAREST ? runtime->routines : NULL;
}

/* Where the elements of a vector lie: element i is `step` bytes times i from `start`, or if there
 * are indices of `index_size` bytes, times index number i. */
struct pl_places {
    char *start;
    int64_t step;
    const char *indices;
    int64_t index_step;
    int index_size;
};

PL_INLINE char *pl_element(struct pl_places p, int64_t i)
{
    if (p.index_size == 0)
        return p.start + i * p.step;
    const void *index = p.indices + i * p.index_step;
    return p.start +
           (p.index_size == 8 ? *(const int64_t *)index : *(const int32_t *)index) * p.step;
}

/* The places from element i on. */
PL_INLINE struct pl_places pl_advance(struct pl_places p, int64_t i)
{
    if (p.index_size == 0)
        p.start += i * p.step;
    else
        p.indices += i * p.index_step;
    return p;
}

/* Each of these two defines what needs an instruction of its own:
 *   pl_load_part, pl_store_part   the first bytes of a register; a load zeroes the rest
 *   pl_stream                     an aligned store past the caches; the driver has the fence
 *   pl_from_f16, pl_to_f16        halves in the low part of a register, to and from f32
 *   pl_to_high16, pl_from_high16  16-bit lanes there, to and from the high halves of 32-bit ones
 *   pl_convert_f64, _f32          the low half of an f32 register, to and from f64
 *   pl_from_i32                   the low half of a register of integers, to f64
 *   pl_fma_, pl_sqrt_, pl_max_, pl_select_, in f32 and f64 */
#if PL_BYTES > 16
#include "cpu/simd/isa_avx.h"
#else
#include "cpu/simd/isa_128.h"
#endif

#include "cpu/simd/memory.h"

#define REAL float
#define VECTOR pl_vf32
#define MASK pl_mf32
#define EACH PL_EACH_F32
#define TYPED(name) name##_f32
#include "cpu/simd/math-inl.h"

#define REAL double
#define VECTOR pl_vf64
#define MASK pl_mf64
#define EACH PL_EACH_F64
#define TYPED(name) name##_f64
#include "cpu/simd/math-inl.h"

/* The positions of a step's `count` elements of so many `lanes`, padded as a vector's are. */
PL_INLINE pl_vf64 pl_count_from(int64_t first, int count, int lanes)
{
    const pl_vf64 steps = __builtin_convertvector(pl_positions_f64(lanes), pl_vf64);
    return (double)first + pl_unpad_f64(count * lanes, steps);
}

#endif
