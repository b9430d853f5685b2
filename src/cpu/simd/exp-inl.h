/* floor, exp and log of one precision, for math-inl.h, and what the files that it includes share
 * with them. exp and log are within 2 ulp, with or without a fused multiply-add.
 *
 * A register with a rare argument takes extra steps, which change no bit of its other lanes. The
 * terms of each series minimise the greatest relative
 * error of its function. */

#define IN_F64(f64, f32) (REAL)(sizeof(REAL) == 8 ? (f64) : (f32))
#define ALL(x) TYPED(pl_splat)((REAL)(x))
#define BITS __typeof__(__builtin_choose_expr(sizeof(REAL) == 8, (pl_bits64){0}, (pl_bits){0}))
#define SIGN_BIT (8 * (int)sizeof(REAL) - 1)
#define FRACTION_BITS (sizeof(REAL) == 8 ? 52 : 23)
#define BIAS IN_F64(1023, 127)
#define WHOLE IN_F64(0x1p52, 0x1p23) /* from here, the last bit of a number is worth 1 */
#define COUNT_OF(terms) (int)(sizeof(terms) / sizeof *(terms))
#define TERMS(f64, f32) sizeof(REAL) == 8 ? (f64) : (f32), (int)IN_F64(COUNT_OF(f64), COUNT_OF(f32))
/* ln 2 in two parts, the first so short that its product with an exponent is exact. */
#define LN2_HIGH IN_F64(0x1.62e42fefp-1, 0x1.62ep-1)
#define LN2_LOW IN_F64(0x1.473de6af278edp-34, 0x1.0bfbe8p-15)

PL_INLINE VECTOR TYPED(pl_floor)(VECTOR v)
{
#if PL_BYTES == 64
    return sizeof(REAL) == 8 ? (VECTOR)_mm512_floor_pd((__m512d)v)
                             : (VECTOR)_mm512_floor_ps((__m512)v);
#elif PL_BYTES == 32
    return sizeof(REAL) == 8 ? (VECTOR)_mm256_floor_pd((__m256d)v)
                             : (VECTOR)_mm256_floor_ps((__m256)v);
#elif defined(PL_ISA_NEON)
    return sizeof(REAL) == 8 ? (VECTOR)vrndmq_f64((float64x2_t)v)
                             : (VECTOR)vrndmq_f32((float32x4_t)v);
#else
    MASK sign = (MASK)v & (MASK)ALL(-0.0), is_small = TYPED(pl_lt)(TYPED(pl_abs)(v), ALL(WHOLE));
    VECTOR shift = TYPED(pl_or_zero)(is_small, (VECTOR)((MASK)ALL(WHOLE) | sign));
    VECTOR near = v + shift - shift;
    near -= TYPED(pl_or_zero)(TYPED(pl_lt)(v, near), ALL(1));
    return (VECTOR)((MASK)TYPED(pl_abs)(near) | sign);
#endif
}

/* Whether any lane has its sign bit set. */
PL_INLINE bool TYPED(pl_any)(MASK m)
{
    return pl_word_signs((pl_bits)m) & (sizeof(REAL) == 8 ? 0xAAAA : 0xFFFF);
}

/* Has the sign bit set where |x| > limit or x is a NaN, which would make a comparison raise an
 * exception. */
PL_INLINE MASK TYPED(pl_beyond)(VECTOR x, REAL limit)
{
    return (MASK)ALL(limit) - (MASK)TYPED(pl_abs)(x);
}

/* By pairs of terms, which halves the chain of operations that wait for each other. */
PL_INLINE VECTOR TYPED(pl_series)(const double *terms, int count, VECTOR x)
{
    VECTOR square = x * x, sum = ALL(terms[count - 1]);
    if (count % 2 == 0)
        sum = TYPED(pl_fma)(sum, x, ALL(terms[count - 2]));
#pragma GCC unroll 8
    for (int i = (count - 3) & ~1; i >= 0; i -= 2)
        sum = TYPED(pl_fma)(sum, square, TYPED(pl_fma)(ALL(terms[i + 1]), x, ALL(terms[i])));
    return sum;
}

/* The whole number nearest to x * factor, in any rounding mode. */
PL_INLINE VECTOR TYPED(pl_multiple)(VECTOR x, double factor)
{
    return TYPED(pl_floor)(TYPED(pl_fma)(x, ALL(factor), ALL(0.5)));
}

/* 2^k exp(r) with |r| <= ln(2) / 2. The rare steps here and in log are in line, since a call would
 * keep a loop's constants out of registers. */
PL_INLINE VECTOR TYPED(pl_exp)(VECTOR x)
{
    static const double f64[] = {
        0x1.000000000000ap-1,  0x1.55555555554fap-3,  0x1.555555555087fp-5,  0x1.1111111127bb2p-7,
        0x1.6c16c18429982p-10, 0x1.a01a012a68b3cp-13, 0x1.a0199a0dabefbp-16, 0x1.71df252d4f708p-19,
        0x1.28ad71a8d28c8p-22, 0x1.ad7fa76637e3p-26};
    static const double f32[] = {0x1.fffffcp-2, 0x1.555494p-3, 0x1.555894p-5, 0x1.12393ap-7,
                                 0x1.6a8166p-10};
    const VECTOR least = ALL(IN_F64(-746, -104)), most = ALL(IN_F64(710, 89));
    bool ordinary = !TYPED(pl_any)(TYPED(pl_beyond)(x, IN_F64(708, 87)));
    if (!PL_LIKELY(ordinary)) /* in this order the limits let a NaN through */
        x = TYPED(pl_min)(most, TYPED(pl_max)(least, x));
    VECTOR k = TYPED(pl_multiple)(x, 1.4426950408889634);
    VECTOR r = TYPED(pl_fma)(k, ALL(-LN2_LOW), TYPED(pl_fma)(k, ALL(-LN2_HIGH), x));
    VECTOR value = 1 + TYPED(pl_fma)(r * r, TYPED(pl_series)(TERMS(f64, f32), r), r);
    if (PL_LIKELY(ordinary))
        return (VECTOR)((BITS)value + ((BITS)(k + (REAL)1.5 * WHOLE) << FRACTION_BITS));
    /* 2^k is applied in two halves, so that a result that is subnormal or too large is rounded like
     * any product. A product that underflows is slow, so a sure zero is made without one. */
    BITS both = (BITS)(k + (WHOLE + 2 * BIAS)), half = both >> 1;
    value = TYPED(pl_or_zero)((MASK)(x != least), value);
    return value * (VECTOR)(half << FRACTION_BITS) * (VECTOR)((both - half) << FRACTION_BITS);
}

/* x = 2^k m with m = 1 + f within a factor of sqrt(2) of 1, and log(m) = 2 atanh(s) with
 * s = f / (m + 1). The series starts with 2 s = f - s f, so its largest part is exact. */
PL_INLINE VECTOR TYPED(pl_log)(VECTOR x)
{
    static const double f64[] = {0x1.5555555555592p-1, 0x1.999999997ff06p-2, 0x1.24924941e3065p-2,
                                 0x1.c71c52128fe1bp-3, 0x1.74663d59aee47p-3, 0x1.39a1dc7de1592p-3,
                                 0x1.2f0442540b3fap-3};
    static const double f32[] = {0x1.55557ap-1, 0x1.995ed6p-2, 0x1.31e088p-2};
    const BITS root_half = (BITS)ALL(0.7071067811865476),
               least = (BITS)ALL(IN_F64(0x1p-1022, 0x1p-126));
    BITS bits = (BITS)x;
    VECTOR offset = ALL(WHOLE + BIAS);
    /* Only a positive normal number has a clear sign bit both one exponent down and one up. */
    bool ordinary = !TYPED(pl_any)((MASK)((bits - least) | (bits + least)));
    if (!PL_LIKELY(ordinary)) {
        MASK tiny = (MASK)(TYPED(pl_abs)(x) < (VECTOR)least);
        bits = (BITS)(x * TYPED(pl_select)(tiny, ALL(0x1p60), ALL(1)));
        offset += TYPED(pl_or_zero)(tiny, ALL(60));
    }
    bits += (BITS)ALL(1) - root_half;
    VECTOR k = (VECTOR)(bits >> FRACTION_BITS | (BITS)ALL(WHOLE)) - offset;
    VECTOR m = (VECTOR)((bits & ~(BITS)ALL(-INFINITY)) + root_half), f = m - 1;
    VECTOR s = f / (m + 1), square = s * s;
    VECTOR rest = TYPED(pl_fma)(square, TYPED(pl_series)(TERMS(f64, f32), square), -f);
    VECTOR value = TYPED(pl_fma)(k, ALL(LN2_HIGH), f) + TYPED(pl_fma)(s, rest, k * LN2_LOW);
    if (PL_LIKELY(ordinary))
        return value;
    VECTOR outside = TYPED(pl_select)((MASK)(x == 0), ALL(-INFINITY), ALL(NAN));
    return TYPED(pl_select)((MASK)(x > 0), TYPED(pl_select)((MASK)(x == INFINITY), x, value),
                            outside);
}

#include "cpu/simd/trig-inl.h"

#include "cpu/simd/exact-inl.h"

#undef IN_F64
#undef ALL
#undef BITS
#undef SIGN_BIT
#undef FRACTION_BITS
#undef BIAS
#undef WHOLE
#undef COUNT_OF
#undef TERMS
#undef LN2_HIGH
#undef LN2_LOW
