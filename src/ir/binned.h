/* Binned sums, whose value does not depend on the order of their terms. This text is C, OpenCL C
 * and CUDA C; the GPU emitter defines PL_BINS_FUNCTION, PL_HAS_F64 and int64_t before it.
 *
 * Bins lie on one fixed grid, and each has a unit, a power of two. A term's slice in a bin is the
 * term rounded to that bin's unit, less the term rounded to the next higher unit. So a slice
 * depends on its term alone, and is a whole number of units. A sum keeps the exact totals of the
 * slices in three bins, from the highest that any term reaches. Nothing carries from bin to bin, so
 * those below can be dropped at any time. */
#ifndef PLAIT_IR_BINNED_H
#define PLAIT_IR_BINNED_H

#ifndef PL_BINS_FUNCTION
#include <stdint.h>
#define PL_BINS_FUNCTION static inline __attribute__((always_inline))
#define PL_BINS_UNROLL _Pragma("GCC unroll 6")
#define PL_HAS_F64 1
#else
#define PL_BINS_UNROLL
#endif

typedef unsigned long pl_u64; /* 64 bits in all three languages */

/* All zeros is the empty sum. */
struct pl_bins {
    int64_t top;            /* the highest bin that any term reaches */
    int64_t special;        /* which of NaN, +inf and -inf were among the terms */
    pl_u64 low[3], high[3]; /* the totals of bins top, top - 1 and top - 2, in two's complement */
};

enum { PL_BINS_NAN = 1, PL_BINS_PLUS_INF = 2, PL_BINS_MINUS_INF = 4 };

/* ---- The grid. A precision is named by its digits: 24 or 53. ---- */

/* Bin PL_BINS_HOME takes terms under 2^PL_BINS_LIMIT, so those near 1 are far from an edge. */
enum { PL_BINS_HOME = 64, PL_BINS_LIMIT = 10 };

PL_BINS_FUNCTION int pl_bins_width(int digits)
{
    return digits == 24 ? 22 : 50;
}

/* The exponent of a bin's unit. */
PL_BINS_FUNCTION int pl_bins_unit(int digits, int bin)
{
    return (bin - PL_BINS_HOME - 1) * pl_bins_width(digits) + PL_BINS_LIMIT + 1;
}

/* The lowest bin for which a term under 2^exponent is less than half of the next unit. */
PL_BINS_FUNCTION int pl_bins_reach(int digits, int exponent)
{
    return (exponent - pl_bins_unit(digits, 0)) / pl_bins_width(digits);
}

/* ---- Totals ---- */

PL_BINS_FUNCTION void pl_bins_raise(struct pl_bins *bins, int64_t top)
{
    for (int step = 0; step < 3 && bins->top + step < top; step++) {
        for (int k = 2; k > 0; k--) {
            bins->low[k] = bins->low[k - 1];
            bins->high[k] = bins->high[k - 1];
        }
        bins->low[0] = bins->high[0] = 0;
    }
    if (bins->top < top)
        bins->top = top;
}

PL_BINS_FUNCTION void pl_bins_credit(struct pl_bins *bins, int k, pl_u64 low, pl_u64 high)
{
    bins->low[k] += low;
    bins->high[k] += high + (bins->low[k] < low);
}

/* The word that extends the sign of this one. */
PL_BINS_FUNCTION pl_u64 pl_bins_sign(pl_u64 word)
{
    return 0 - (word >> 63);
}

PL_BINS_FUNCTION void pl_bins_merge(struct pl_bins *into, const struct pl_bins *from)
{
    struct pl_bins other = *from;
    pl_bins_raise(into, other.top);
    pl_bins_raise(&other, into->top);
    into->special |= other.special;
    for (int k = 0; k < 3; k++)
        pl_bins_credit(into, k, other.low[k], other.high[k]);
}

/* ---- Terms. Integer arithmetic keeps them clear of rounding and flush-to-zero modes. ---- */

/* size * 2^exponent, or a special value. */
struct pl_term {
    pl_u64 size;
    int exponent, negative, special;
};

PL_BINS_FUNCTION struct pl_term pl_bins_decode(int digits, pl_u64 bits)
{
    const int most = digits == 24 ? 255 : 2047, field = (int)(bits >> (digits - 1)) & most;
    const pl_u64 one = (pl_u64)1 << (digits - 1), fraction = bits & (one - 1);
    struct pl_term term;
    term.size = field ? one + fraction : fraction;
    term.exponent = (field ? field : 1) - most / 2 - (digits - 1);
    term.negative = (int)(bits >> (digits == 24 ? 31 : 63));
    term.special = term.negative ? PL_BINS_MINUS_INF : PL_BINS_PLUS_INF;
    term.special = field < most ? 0 : fraction ? PL_BINS_NAN : term.special;
    return term;
}

/* size * 2^shift, rounded to nearest even, modulo 2^64. The size is under 2^62. */
PL_BINS_FUNCTION pl_u64 pl_bins_nearest(pl_u64 size, int shift)
{
    if (shift >= 0)
        return shift < 64 ? size << shift : 0;
    const int drop = shift > -63 ? -shift : 63;
    return (size + ((pl_u64)1 << (drop - 1)) - 1 + (size >> drop & 1)) >> drop;
}

/* Raises the top as far as a term needs. */
PL_BINS_FUNCTION void pl_bins_admit(struct pl_bins *bins, int digits, struct pl_term term)
{
    if (term.special)
        bins->special |= term.special;
    else if (term.size && term.exponent + digits >= pl_bins_unit(digits, (int)bins->top + 1))
        pl_bins_raise(bins, pl_bins_reach(digits, term.exponent + digits));
}

PL_BINS_FUNCTION void pl_bins_add(struct pl_bins *bins, int digits, struct pl_term term)
{
    pl_bins_admit(bins, digits, term);
    const int width = pl_bins_width(digits);
    const int shift = term.exponent - pl_bins_unit(digits, (int)bins->top);
    pl_u64 above = 0;
    for (int k = 0; k < 3 && !term.special; k++) {
        const pl_u64 rounded = pl_bins_nearest(term.size, shift + k * width);
        const pl_u64 size = rounded - (above << width), slice = term.negative ? 0 - size : size;
        pl_bins_credit(bins, k, slice, pl_bins_sign(slice));
        above = rounded;
    }
}

/* The square of x, from the rounded square of its size: the exponent has no limits. */
PL_BINS_FUNCTION struct pl_term pl_bins_square(struct pl_term x, struct pl_term size_squared)
{
    size_squared.exponent += 2 * x.exponent;
    size_squared.special = x.special == PL_BINS_MINUS_INF ? PL_BINS_PLUS_INF : x.special;
    return size_squared;
}

/* ---- Results ---- */

/* Sets a signed integer of four words to itself * 2^shift, plus one of two words. */
PL_BINS_FUNCTION void pl_bins_append(pl_u64 *words, int shift, pl_u64 low, pl_u64 high)
{
    PL_BINS_UNROLL
    for (int i = 3; i >= 0; i--)
        words[i] = words[i] << shift | (i ? words[i - 1] >> (64 - shift) : 0);
    pl_u64 carry = 0;
    PL_BINS_UNROLL
    for (int i = 0; i < 4; i++) {
        const pl_u64 sum = words[i] + (i == 0 ? low : i == 1 ? high : pl_bins_sign(high));
        const pl_u64 overflow = sum < words[i];
        words[i] = sum + carry;
        carry = overflow | (words[i] < sum);
    }
}

/* The exact sum of the three bins, rounded once. A size that is not 0 has all its digits. */
PL_BINS_FUNCTION struct pl_term pl_bins_total(const struct pl_bins *bins, int digits)
{
    pl_u64 words[4] = {0, 0, 0, 0};
    PL_BINS_UNROLL
    for (int k = 0; k < 3; k++)
        pl_bins_append(words, pl_bins_width(digits), bins->low[k], bins->high[k]);

    struct pl_term total = {0, 0, (int)(words[3] >> 63), (int)bins->special};
    const pl_u64 sign = pl_bins_sign(words[3]);
    pl_u64 carry = sign & 1, first = 0, second = 0, rest = 0;
    PL_BINS_UNROLL
    for (int i = 0; i < 4; i++) {
        words[i] = (words[i] ^ sign) + carry;
        carry = carry && words[i] == 0;
    }
    /* Finds the two leading words, and whether anything lies below them. */
    pl_u64 previous = 0, below = 0;
    PL_BINS_UNROLL
    for (int i = 0; i < 4; i++) {
        if (words[i]) {
            first = words[i], second = previous, rest = below;
            total.exponent = pl_bins_unit(digits, (int)bins->top - 2) + 64 * i;
        }
        below |= previous;
        previous = words[i];
    }
    PL_BINS_UNROLL
    for (int step = 5; step >= 0; step--) {
        const int shift = 1 << step;
        if (first >> (64 - shift) == 0) {
            first = first << shift | second >> (64 - shift);
            second <<= shift;
            total.exponent -= shift;
        }
    }
    total.size = pl_bins_nearest(first >> 2 | ((first & 3) || second || rest), digits - 62);
    total.exponent += 64 - digits;
    return total;
}

/* The bits of a total. One that is subnormal has no more digits than fit. */
PL_BINS_FUNCTION pl_u64 pl_bins_encode(int digits, struct pl_term total)
{
    const int most = digits == 24 ? 255 : 2047, field = total.exponent + most / 2 + (digits - 1);
    const pl_u64 one = (pl_u64)1 << (digits - 1), infinity = most * one;
    const pl_u64 minus = (pl_u64)1 << (digits == 24 ? 31 : 63);
    if (total.special == PL_BINS_PLUS_INF || total.special == PL_BINS_MINUS_INF)
        return total.special == PL_BINS_PLUS_INF ? infinity : minus | infinity;
    if (total.special)
        return infinity | one / 2;
    if (!total.size)
        return 0;
    const pl_u64 size = field >= most ? infinity
                        : field > 0   ? (field - 1) * one + total.size
                                      : total.size >> (1 - field);
    return total.negative ? minus | size : size;
}

/* Moves a sum of squares into range, and gives 0, 1 or 2: is it the middle, the small or the big
 * sum of state.h? Those scale by the square of 2^88 or 2^600. */
PL_BINS_FUNCTION int pl_bins_rescale(struct pl_term *total, int digits)
{
    const int up = digits == 24 ? 88 : 600, exponent = total->exponent + digits;
    const int which = total->special ? 0 : exponent < -up ? 1 : exponent > up ? 2 : 0;
    total->exponent += which == 1 ? 2 * up : which == 2 ? -2 * up : 0;
    return which;
}

/* ---- What callers use: pl_bins_add_f32, pl_bins_add_square_f32, pl_bins_sum_f32 and
 * pl_bins_norm_f32, and the same for f64 ---- */

#define PL_BINS_PRECISION(name, real, word, digits)                                      \
    union pl_bins_##name {                                                               \
        real value;                                                                      \
        word bits;                                                                       \
    };                                                                                   \
    PL_BINS_FUNCTION struct pl_term pl_bins_term_##name(real x)                          \
    {                                                                                    \
        const union pl_bins_##name both = {x};                                           \
        return pl_bins_decode(digits, both.bits);                                        \
    }                                                                                    \
    PL_BINS_FUNCTION struct pl_term pl_bins_square_##name(real x)                        \
    {                                                                                    \
        const struct pl_term term = pl_bins_term_##name(x);                              \
        const real size = (real)(int64_t)term.size;                                      \
        return pl_bins_square(term, pl_bins_term_##name(size * size));                   \
    }                                                                                    \
    PL_BINS_FUNCTION real pl_bins_real_##name(struct pl_term total)                      \
    {                                                                                    \
        union pl_bins_##name both;                                                       \
        both.bits = (word)pl_bins_encode(digits, total);                                 \
        return both.value;                                                               \
    }                                                                                    \
    PL_BINS_FUNCTION void pl_bins_add_##name(struct pl_bins *bins, real term)            \
    {                                                                                    \
        pl_bins_add(bins, digits, pl_bins_term_##name(term));                            \
    }                                                                                    \
    PL_BINS_FUNCTION void pl_bins_add_square_##name(struct pl_bins *bins, real x)        \
    {                                                                                    \
        pl_bins_add(bins, digits, pl_bins_square_##name(x));                             \
    }                                                                                    \
    PL_BINS_FUNCTION real pl_bins_sum_##name(const struct pl_bins *bins)                 \
    {                                                                                    \
        return pl_bins_real_##name(pl_bins_total(bins, digits));                         \
    }                                                                                    \
    PL_BINS_FUNCTION void pl_bins_norm_##name(const struct pl_bins *bins, real(*middle), \
                                              real(*small), real(*big))                  \
    {                                                                                    \
        struct pl_term total = pl_bins_total(bins, digits);                              \
        const int which = pl_bins_rescale(&total, digits);                               \
        const real sum = pl_bins_real_##name(total);                                     \
        *middle = which == 0 ? sum : 0, *small = which == 1 ? sum : 0;                   \
        *big = which == 2 ? sum : 0;                                                     \
    }

PL_BINS_PRECISION(f32, float, unsigned, 24)
#if PL_HAS_F64
PL_BINS_PRECISION(f64, double, pl_u64, 53)
#endif

#endif
