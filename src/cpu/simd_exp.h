/* floor, exp and log of one precision, for simd_math.h. exp and log are within 2 ulp, with or
 * without a fused multiply-add. */

#define IN_F64(f64, f32) (REAL)(sizeof(REAL) == 8 ? (f64) : (f32))
#define ALL(x) TYPED(pl_splat)((REAL)(x))
#define FRACTION_BITS (sizeof(REAL) == 8 ? 52 : 23)
#define BIAS IN_F64(1023, 127)
#define WHOLE IN_F64(0x1p52, 0x1p23) /* from here, the last bit of a number is worth 1 */
#define SHIFT_RIGHT(m, bits) \
    (sizeof(REAL) == 8 ? (MASK)((pl_bits64)(m) >> (bits)) : (MASK)((pl_bits)(m) >> ((bits)&31)))
#define POWER_OF_TWO(m) \
    (sizeof(REAL) == 8 ? (VECTOR)((pl_bits64)(m) << 52) : (VECTOR)((pl_bits)(m) << 23))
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
    MASK sign = (MASK)v & (MASK)ALL(-0.0), is_small = (MASK)(TYPED(pl_abs)(v) < WHOLE);
    VECTOR shift = TYPED(pl_or_zero)(is_small, (VECTOR)((MASK)ALL(WHOLE) | sign));
    VECTOR near = v + shift - shift;
    near -= TYPED(pl_or_zero)((MASK)(near > v), ALL(1));
    return (VECTOR)((MASK)TYPED(pl_abs)(near) | sign);
#endif
}

/* An even number of terms, as two chains that do not wait for each other. */
PL_INLINE VECTOR TYPED(pl_series)(const double *terms, int count, VECTOR x)
{
    VECTOR square = x * x, even = ALL(terms[count - 2]), odd = ALL(terms[count - 1]);
#pragma GCC unroll 8
    for (int i = count - 4; i >= 0; i -= 2) {
        even = TYPED(pl_fma)(even, square, ALL(terms[i]));
        odd = TYPED(pl_fma)(odd, square, ALL(terms[i + 1]));
    }
    return TYPED(pl_fma)(odd, x, even);
}

/* 2^k exp(r) with |r| <= ln(2) / 2, by Taylor's series. 2^k is applied in two halves, so that a
 * result that is subnormal or too large is rounded like any product. */
PL_INLINE VECTOR TYPED(pl_exp)(VECTOR x)
{
    static const double terms[] = {1. / 2,       1. / 6,        1. / 24,        1. / 120,
                                   1. / 720,     1. / 5040,     1. / 40320,     1. / 362880,
                                   1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800};
    /* In this order the limits let a NaN through. */
    x = -TYPED(pl_max)(ALL(IN_F64(-710, -89)), -TYPED(pl_max)(ALL(IN_F64(-746, -104)), x));
    VECTOR k = TYPED(pl_floor)(TYPED(pl_fma)(x, ALL(1.4426950408889634), ALL(0.5)));
    VECTOR r = TYPED(pl_fma)(k, ALL(-LN2_LOW), TYPED(pl_fma)(k, ALL(-LN2_HIGH), x));
    VECTOR rest = TYPED(pl_series)(terms, sizeof(REAL) == 8 ? 12 : 6, r);
    MASK both = (MASK)(k + (WHOLE + 2 * BIAS)), half = SHIFT_RIGHT(both, 1);
    return (1 + TYPED(pl_fma)(r * r, rest, r)) * POWER_OF_TWO(half) *
           POWER_OF_TWO((pl_bits64)both - (pl_bits64)half);
}

/* x = 2^k (1 + f) with 1 + f within a factor of sqrt(2) of 1, and log(1 + f) = 2 atanh(s) with
 * s = f / (2 + f). The series starts with 2 s = f - s f, so its largest part is exact. */
PL_INLINE VECTOR TYPED(pl_log)(VECTOR x)
{
    static const double terms[] = {2. / 3,  2. / 5,  2. / 7,  2. / 9,  2. / 11,
                                   2. / 13, 2. / 15, 2. / 17, 2. / 19, 2. / 21};
    const MASK root_half = (MASK)ALL(0.7071067811865476), one = (MASK)ALL(1);
    MASK positive = (MASK)(x > 0), tiny = positive & (MASK)(x < IN_F64(0x1p-1022, 0x1p-126));
    MASK bits = (MASK)TYPED(pl_abs)(x * TYPED(pl_select)(tiny, ALL(0x1p60), ALL(1)));
    bits = (MASK)((pl_bits64)bits + (pl_bits64)(one - root_half));
    VECTOR k = (VECTOR)(SHIFT_RIGHT(bits, FRACTION_BITS) | (MASK)ALL(WHOLE)) -
               TYPED(pl_select)(tiny, ALL(WHOLE + BIAS + 60), ALL(WHOLE + BIAS));
    VECTOR f = (VECTOR)((bits & ~(MASK)ALL(-INFINITY)) + root_half) - 1;
    VECTOR s = f / (2 + f), square = s * s;
    VECTOR rest = TYPED(pl_series)(terms, sizeof(REAL) == 8 ? 10 : 4, square);
    VECTOR small = TYPED(pl_fma)(s, TYPED(pl_fma)(square, rest, -f), k * LN2_LOW);
    VECTOR value = TYPED(pl_fma)(k, ALL(LN2_HIGH), f + small);
    VECTOR outside = TYPED(pl_select)((MASK)(x == 0), ALL(-INFINITY), ALL(NAN));
    return TYPED(pl_select)(positive, TYPED(pl_select)((MASK)(x == INFINITY), x, value), outside);
}

#undef IN_F64
#undef ALL
#undef FRACTION_BITS
#undef BIAS
#undef WHOLE
#undef SHIFT_RIGHT
#undef POWER_OF_TWO
#undef LN2_HIGH
#undef LN2_LOW
