/* Keeps Plait's own ways of computing from raising floating-point exceptions that the formula does
 * not. Include it first, as it sets how all later code is compiled. */
#ifndef PLAIT_CPU_SIMD_EXCEPTIONS_H
#define PLAIT_CPU_SIMD_EXCEPTIONS_H

/* Clang would turn x / (d == 0 ? 1 : d) into a choice of two quotients, and compute in spare lanes.
 * GCC does neither. */
#if defined(__clang__) && (defined(__x86_64__) || __clang_major__ >= 16)
#pragma clang fp exceptions(maytrap)
#endif

#include "base/inline.h"

#include <fenv.h>
#include <stdbool.h>

/* From pl_hold to pl_release, `exceptions` (FE_OVERFLOW, ...) do not trap. If they were `spurious`,
 * their flags are then put back as they were. */
#if defined(__x86_64__)

typedef unsigned pl_held; /* MXCSR, whose flags have the bits of <fenv.h> */
enum { PL_MASK_SHIFT = 7 };

PL_INLINE unsigned pl_read_environment(void)
{
    unsigned bits;
#if defined(__AVX__)
    __asm__ volatile("vstmxcsr %0" : "=m"(bits) : : "memory");
#else
    __asm__ volatile("stmxcsr %0" : "=m"(bits) : : "memory");
#endif
    return bits;
}

PL_INLINE void pl_write_environment(unsigned bits)
{
    __asm__ volatile("ldmxcsr %0" : : "m"(bits) : "memory");
}

PL_INLINE pl_held pl_hold(unsigned exceptions)
{
    const pl_held before = pl_read_environment();
    if (PL_RARELY(~before & exceptions << PL_MASK_SHIFT))
        pl_write_environment(before | exceptions << PL_MASK_SHIFT);
    return before;
}

PL_INLINE void pl_release(pl_held before, unsigned exceptions, bool spurious)
{
    if (PL_LIKELY(!spurious) && PL_LIKELY(!(~before & exceptions << PL_MASK_SHIFT)))
        return;
    const unsigned now = pl_read_environment();
    const unsigned restored = exceptions << PL_MASK_SHIFT | (spurious ? exceptions : 0);
    if (PL_RARELY((now ^ before) & restored))
        pl_write_environment((now & ~restored) | (before & restored));
}

#else

typedef fenv_t pl_held;

PL_INLINE pl_held pl_hold(unsigned exceptions)
{
    (void)exceptions;
    pl_held before;
    feholdexcept(&before);
    return before;
}

PL_INLINE void pl_release(pl_held before, unsigned exceptions, bool spurious)
{
    if (spurious)
        feclearexcept((int)exceptions);
    feupdateenv(&before);
}

#endif
#endif
