/* The root of the prelude of generated C: the SIMD primitives, and what the loops of
 * codegen/cpu/text/ are written with. */
#ifndef PLAIT_CPU_SIMD_LOOPS_H
#define PLAIT_CPU_SIMD_LOOPS_H

#include "cpu/simd/simd.h"
#include "ir/pattern.h"

/* The modes of a step, as bits. */
enum {
    PL_FIRST = 1,      /* it holds the member's first element */
    PL_SCAN = 2,       /* its search keeps the largest value, and no position */
    PL_CUT = 4,        /* it ends a segment */
    PL_BACKWARDS = 8,  /* every increment is -1, */
    PL_ALTERNATE = 16, /* or 2 */
    PL_CLAMPED = 32    /* its norms take their terms through pl_clamp */
};

PL_INLINE int pl_mode(int64_t element)
{
    return element == 0 ? PL_FIRST : 0;
}

PL_INLINE int pl_known_increment(int mode)
{
    return mode & PL_BACKWARDS ? -1 : mode & PL_ALTERNATE ? 2 : 0;
}

#define PL_ROW(...) ((struct pl_expected){__VA_ARGS__, .may_equal = 0})

/* Calls `step` for up to eight steps of `elements` from i, or `pair` for up to four pairs of them,
 * each with the number of its accumulator. Unlike a loop, this is unrolled before the compiler
 * decides whether the accumulators can stay in registers. */
#define PL_STEPS(steps, step, f, a, i, elements)         \
    do {                                                 \
        PL_TWO_STEPS(0, steps, step, f, a, i, elements); \
        PL_TWO_STEPS(2, steps, step, f, a, i, elements); \
        PL_TWO_STEPS(4, steps, step, f, a, i, elements); \
        PL_TWO_STEPS(6, steps, step, f, a, i, elements); \
    } while (0)
#define PL_TWO_STEPS(s, steps, step, f, a, i, elements) \
    if ((s) < (steps))                                  \
        step(f, a, s, (i) + (s) * (elements));          \
    if ((s) + 1 < (steps))                              \
    step(f, a, (s) + 1, (i) + ((s) + 1) * (elements))

#define PL_PAIRS(steps, pair, f, a, i, elements, streams) \
    do {                                                  \
        pair(f, a, 0, i, streams);                        \
        if ((steps) > 2)                                  \
            pair(f, a, 2, (i) + 2 * (elements), streams); \
        if ((steps) > 4) {                                \
            pair(f, a, 4, (i) + 4 * (elements), streams); \
            pair(f, a, 6, (i) + 6 * (elements), streams); \
        }                                                 \
    } while (0)

#endif
