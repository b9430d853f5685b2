/* Binned sums (ir/binned.h) of whole runs, in SIMD registers. They give the same totals as the
 * scalar functions there, and read exactly `lanes` lanes. In f32 and f64:
 *
 *   pl_deposit_(bins, a, b, lanes, element_lanes)
 *       adds a * b, or a if b is NULL. With two lanes to an element, the odd ones go to bins[1].
 *   pl_deposit_paired_(bins, a, b, lanes)
 *       does that for complex elements, and also adds a * swap(b) to bins[2] and bins[3].
 *   pl_deposit_squares_(bins, a, lanes, copies)
 *       `copies` is 2 if each value stands in both lanes of its element; it counts once. */
#ifndef PLAIT_CPU_SIMD_BINS_H
#define PLAIT_CPU_SIMD_BINS_H

#include "cpu/simd/simd.h"
#include "ir/binned.h"

#include <stdlib.h>

enum pl_term_kind { PL_VALUES, PL_SQUARES, PL_PRODUCTS, PL_CROSS_PRODUCTS /* a * swap(b) */ };

/* A lane's total of this many slices, and in f64 that of a whole register, cannot overflow. */
enum { PL_RUN_REGISTERS = 512 };

static inline bool pl_rounds_to_nearest(void)
{
    static const volatile float one = 1;
    return one + 0x1p-30F == one - 0x1p-30F;
}

#define REAL float
#define VECTOR pl_vf32
#define MASK pl_mf32
#define WORDS pl_bits
#define DIGITS 24
#define BIAS 127
#define TYPED(name) name##_f32
#include "cpu/simd/deposit-inl.h"

#define REAL double
#define VECTOR pl_vf64
#define MASK pl_mf64
#define WORDS pl_bits64
#define DIGITS 53
#define BIAS 1023
#define TYPED(name) name##_f64
#include "cpu/simd/deposit-inl.h"

#endif
