/* sin, cos and atan2 of one precision, for exp-inl.h, whose macros and rules they share. They are
 * within 3 ulp, with or without a fused multiply-add. A rare lane, which is huge or not finite, is
 * computed as a zero and then given the C library's value. */

__attribute__((unused, cold)) PL_APART VECTOR TYPED(pl_mend)(VECTOR value, MASK rare, int function,
                                                             VECTOR a, VECTOR b)
{
    for (int i = 0; i < LANES; i++)
        if (rare[i])
            value[i] = (REAL)pl_math(function, a[i], b[i]);
    return value;
}

/* x - k pi / 2, from enough parts of pi / 2 to be accurate for the x nearest to a multiple. With no
 * fused multiply-add, all parts but the last are so short that their products with k are exact. */
PL_INLINE VECTOR TYPED(pl_less_quadrants)(VECTOR x, VECTOR k)
{
#if defined(__x86_64__) && PL_BYTES == 16
#define LARGEST_ANGLE IN_F64(0x1p26, 0x1p13)
    static const double f64[] = {0x1.921fb54p0, 0x1.10b461p-30, 0x1.a62633p-58,
                                 0x1.45c06e0e68948p-86};
    static const double f32[] = {0x1.92p0, 0x1.fb4p-12, 0x1.444p-24, 0x1.68c234p-39};
#else
#define LARGEST_ANGLE IN_F64(0x1p40, 0x1p17)
    static const double f64[] = {0x1.921fb54442d18p0, 0x1.1a62633145c07p-54,
                                 -0x1.f1976b7ed8fbcp-110};
    static const double f32[] = {0x1.921fb6p0, -0x1.777a5cp-25, -0x1.ee59dap-50};
#endif
#pragma GCC unroll 4
    for (int i = 0; i < COUNT_OF(f64); i++)
        x = TYPED(pl_fma)(k, ALL(-IN_F64(f64[i], f32[i])), x);
    return x;
}

/* |x| = k pi / 2 + r with |r| <= pi / 4, and k chooses among sin(r), cos(r) and their negatives.
 * Only that choice depends on `function`, so a sin and a cos of one argument share the rest. */
PL_INLINE VECTOR TYPED(pl_sin_or_cos)(int function, VECTOR x)
{
    static const double sin64[] = {-0x1.5555555555548p-3,  0x1.111111110f73p-7,
                                   -0x1.a01a019be9224p-13, 0x1.71de35552cc41p-19,
                                   -0x1.ae5e4b858ae07p-26, 0x1.5d8b5630c9bcap-33};
    static const double cos64[] = {-0x1.fffffffffff95p-2,  0x1.555555554ef8dp-5,
                                   -0x1.6c16c163f8799p-10, 0x1.a019f80ca2b14p-16,
                                   -0x1.27df3fa11c507p-22, 0x1.1b89b53e2d064p-29};
    static const double sin32[] = {-0x1.555544p-3, 0x1.1106bap-7, -0x1.9915cp-13};
    static const double cos32[] = {-0x1.ffffacp-2, 0x1.553d2ep-5, -0x1.641454p-10};
    MASK rare = TYPED(pl_beyond)(x, LARGEST_ANGLE) >> SIGN_BIT;
    VECTOR size = TYPED(pl_or_zero)(~rare, TYPED(pl_abs)(x));
    VECTOR k = TYPED(pl_multiple)(size, 0.6366197723675814);
    VECTOR r = TYPED(pl_less_quadrants)(size, k), square = r * r;
    VECTOR sine = TYPED(pl_fma)(r * square, TYPED(pl_series)(TERMS(sin64, sin32), square), r);
    VECTOR cosine = TYPED(pl_fma)(square, TYPED(pl_series)(TERMS(cos64, cos32), square), ALL(1));
    /* The two low bits of k, each in the place of the sign. */
    BITS odd = (BITS)(k + WHOLE) << SIGN_BIT, half_turn = (BITS)(k + WHOLE) << (SIGN_BIT - 1);
    BITS sign = half_turn ^ (function == PL_MATH_sin ? (BITS)x : odd);
    VECTOR value = function == PL_MATH_sin ? TYPED(pl_select)((MASK)odd >> SIGN_BIT, cosine, sine)
                                           : TYPED(pl_select)((MASK)odd >> SIGN_BIT, sine, cosine);
    value = (VECTOR)((BITS)value ^ (sign & (BITS)ALL(-0.0)));
    return PL_LIKELY(!TYPED(pl_any)(rare)) ? value : TYPED(pl_mend)(value, rare, function, x, x);
}

/* The angle of (high, low), in the first octant, is atan(t) with t = low / high, or pi / 4 more
 * with t = (low - high) / (low + high). Either way |t| <= 1 / 2. Reflections give the other
 * octants. */
PL_INLINE VECTOR TYPED(pl_atan2)(VECTOR y, VECTOR x)
{
    static const double f64[] = {
        -0x1.555555555513bp-2, 0x1.99999999212a5p-3, -0x1.249248fe159e2p-3, 0x1.c71c657969b56p-4,
        -0x1.745bf18604a1ap-4, 0x1.3b025b8cbecdcp-4, -0x1.1063d99cd83bdp-4, 0x1.d8bf585200ad3p-5,
        -0x1.855f39c223a2dp-5, 0x1.063c18594c848p-5, -0x1.942163ce5bd4dp-7};
    static const double f32[] = {-0x1.555512p-2, 0x1.997b06p-3, -0x1.2249b2p-3, 0x1.9ffb98p-4,
                                 -0x1.a3dab2p-5};
    const REAL pi = (REAL)3.141592653589793, largest = IN_F64(0x1p1022, 0x1p126);
    MASK rare = (TYPED(pl_beyond)(y, largest) | TYPED(pl_beyond)(x, largest)) >> SIGN_BIT;
    VECTOR up = TYPED(pl_or_zero)(~rare, TYPED(pl_abs)(y));
    VECTOR across = TYPED(pl_or_zero)(~rare, TYPED(pl_abs)(x));
    MASK steep = (MASK)(up > across);
    VECTOR high = TYPED(pl_max)(up, across), low = TYPED(pl_select)(steep, across, up);
    MASK turned = (MASK)(low + low > high);
    VECTOR divisor = high + TYPED(pl_or_zero)(turned, low);
    divisor = (VECTOR)((MASK)divisor | ((MASK)(divisor == 0) & (MASK)ALL(1)));
    VECTOR t = (low - TYPED(pl_or_zero)(turned, high)) / divisor, square = t * t;
    VECTOR angle = TYPED(pl_fma)(t * square, TYPED(pl_series)(TERMS(f64, f32), square), t);
    angle += TYPED(pl_or_zero)(turned, ALL(pi / 4));
    angle = TYPED(pl_select)(steep, pi / 2 - angle, angle);
    angle = TYPED(pl_select)((MASK)x >> SIGN_BIT, pi - angle, angle);
    angle = (VECTOR)((MASK)angle | ((MASK)y & (MASK)ALL(-0.0)));
    return PL_LIKELY(!TYPED(pl_any)(rare)) ? angle
                                           : TYPED(pl_mend)(angle, rare, PL_MATH_atan2, y, x);
}

#undef LARGEST_ANGLE
