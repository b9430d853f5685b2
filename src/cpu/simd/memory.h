/* Moving elements between memory and registers. No byte outside the elements is touched. */
#ifndef PLAIT_CPU_SIMD_MEMORY_H
#define PLAIT_CPU_SIMD_MEMORY_H

typedef uint16_t pl_bits16 __attribute__((vector_size(PL_BYTES)));
typedef uint64_t pl_bits64 __attribute__((vector_size(PL_BYTES)));

enum { PL_LINE = 64 /* bytes */ };

/* Tells the compiler that a count is less than a whole step, which is a power of two. */
PL_INLINE int pl_part(int64_t count, int step)
{
    return (int)count & (step - 1);
}

/* Where the last whole run of `run` elements from i ends. A run is a power of two. */
PL_INLINE int64_t pl_runs_end(int64_t i, int64_t n, int run)
{
    return n - ((n - i) & (run - 1));
}

/* Asks for the lines that lie `ahead` of these bytes. Past a vector's end that neither faults nor
 * reads. */
PL_INLINE void pl_prefetch(const char *p, int bytes, unsigned ahead)
{
#pragma GCC unroll 8
    for (int line = 0; line < bytes; line += PL_LINE)
        __builtin_prefetch((const void *)((uintptr_t)p + ahead + (unsigned)line));
}

/* The elements of `size` bytes before the next multiple of a step's bytes. */
PL_INLINE int64_t pl_to_aligned(const char *p, int size, int step)
{
    return (int64_t)(-(uintptr_t)p % (size_t)(size * step) / (size_t)size);
}

PL_INLINE bool pl_is_aligned(const char *p, int bytes)
{
    return (uintptr_t)p % (size_t)bytes == 0;
}

/* Whether a run of this many bytes from p can be streamed in registers. */
PL_INLINE bool pl_can_stream(const char *p, int bytes)
{
    return pl_is_aligned(p, bytes < PL_BYTES ? bytes : PL_BYTES);
}

PL_INLINE pl_bits pl_load(const char *p, int bytes)
{
    if (bytes < PL_BYTES)
        return pl_load_part(p, bytes);
    pl_vf32 v;
    memcpy(&v, p, sizeof v);
    return (pl_bits)v;
}

PL_INLINE void pl_store(char *p, int bytes, pl_bits v, bool stream)
{
    if (stream)
        pl_stream(p, bytes, v);
    else if (bytes < PL_BYTES)
        pl_store_part(p, bytes, v);
    else
        memcpy(p, &v, sizeof v);
}

/* The top bit of each 32-bit word. */
PL_INLINE unsigned pl_word_signs(pl_bits v)
{
#if PL_BYTES == 64
    return _mm512_movepi32_mask((__m512i)v);
#elif PL_BYTES == 32
    return (unsigned)_mm256_movemask_ps((__m256)v);
#elif defined(__x86_64__)
    return (unsigned)_mm_movemask_ps((__m128)v);
#else
    const pl_bits64 bits = (pl_bits64)(v >> 31 << (pl_bits){0, 1, 2, 3});
    return (unsigned)((bits[0] | bits[1]) | (bits[0] | bits[1]) >> 32);
#endif
}

PL_INLINE uint64_t pl_load_lane(const char *p, int size)
{
    uint64_t lane = 0;
    memcpy(&lane, p, (size_t)size);
    return lane;
}

/* Elements of a vector that the kernel does not write: no recent store has to be forwarded. */
PL_INLINE pl_bits pl_load_input(const char *p, int count, int size)
{
#if defined(PL_ISA_AVX2)
    if (!__builtin_constant_p(count) && size >= 4)
        return pl_load_words(p, count * size / 4);
#endif
    return pl_load(p, count * size);
}

#include "cpu/simd/strided.h"

#include "cpu/simd/sites.h"

/* Storage types to and from the types that they compute in. */

#define pl_from_f32(v) ((pl_vf32)(v))
#define pl_from_f64(v) ((pl_vf64)(v))
#define pl_to_f32(v) ((pl_bits)(v))
#define pl_to_f64(v) ((pl_bits)(v))

#define pl_from_i64(v) __builtin_convertvector((pl_mf64)(v), pl_vf64)

/* The values are in range, and are truncated. */
#define pl_to_i64(v) ((pl_bits) __builtin_convertvector(v, pl_mf64))

PL_INLINE pl_bits pl_to_i32(pl_vf64 v)
{
    typedef int32_t narrow __attribute__((vector_size(PL_BYTES / 2)));
    const narrow integers = __builtin_convertvector(v, narrow);
    return pl_load((const char *)&integers, sizeof integers);
}

PL_INLINE pl_vf32 pl_from_bf16(pl_bits v)
{
    return (pl_vf32)pl_to_high16(v);
}

/* Rounds to nearest even. Every NaN becomes all ones. */
PL_INLINE pl_bits pl_to_bf16(pl_vf32 v)
{
    pl_bits bits = (pl_bits)v, is_nan = (pl_bits)(v != v); // NOLINT(misc-redundant-expression)
    return pl_from_high16((bits + 0x7FFF + (bits >> 16 & 1)) | is_nan);
}

/* Two steps of bf16 can share a register's worth of memory with no shuffle: one takes its even
 * elements, and the next the odd ones. */
PL_INLINE pl_vf32 pl_split_bf16(pl_bits v, bool odd)
{
    return (pl_vf32)(odd ? v & 0xFFFF0000 : v << 16);
}

/* A NaN must have no low bits that round into its exponent; one made from bf16 values, and from
 * scalars that have been through pl_quiet_nan, has none. */
PL_INLINE pl_bits pl_join_bf16(pl_vf32 even, pl_vf32 odd)
{
    pl_bits low = (pl_bits)even, high = (pl_bits)odd;
    low += 0x7FFF + (low >> 16 & 1);
    high += 0x7FFF + (high >> 16 & 1);
    return low >> 16 | (high & 0xFFFF0000);
}

PL_INLINE float pl_quiet_nan(float x)
{
    return isnan(x) ? NAN : x;
}

#endif
