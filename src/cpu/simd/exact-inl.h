/* logb, ldexp and fmod of one precision, for exp-inl.h, whose macros they share. They give the bits
 * of the C library's, which they call for a register with a rare lane. */

__attribute__((unused, cold)) PL_APART VECTOR TYPED(pl_logb_lanes)(VECTOR v)
{
    return (VECTOR){EACH (APPLY, logb)};
}

PL_INLINE VECTOR TYPED(pl_logb)(VECTOR v)
{
    const BITS size = (BITS)TYPED(pl_abs)(v), least = (BITS)ALL(IN_F64(0x1p-1022, 0x1p-126));
    if (PL_RARELY(TYPED(pl_any)((MASK)((size - least) | (size + least)))))
        return TYPED(pl_logb_lanes)(v);
    return (VECTOR)(size >> FRACTION_BITS | (BITS)ALL(WHOLE)) - ALL(WHOLE + BIAS);
}

__attribute__((unused, cold)) PL_APART VECTOR TYPED(pl_ldexp_lanes)(VECTOR v, VECTOR e)
{
    return (VECTOR){EACH (SCALE, 0)};
}

PL_INLINE VECTOR TYPED(pl_ldexp)(VECTOR v, VECTOR e)
{
    if (PL_RARELY(TYPED(pl_any)(TYPED(pl_beyond)(e, BIAS - 1))))
        return TYPED(pl_ldexp_lanes)(v, e);
    e = TYPED(pl_copysign)(TYPED(pl_floor)(TYPED(pl_abs)(e)), e);
    return v * (VECTOR)((BITS)(e + (WHOLE + BIAS)) << FRACTION_BITS);
}

/* The rounded quotient has the right whole part, or one too many. Either way the remainder is exact
 * in a fused multiply-add. */
PL_INLINE VECTOR TYPED(pl_fmod)(VECTOR x, VECTOR y)
{
    const BITS least = (BITS)ALL(IN_F64(0x1p-1022, 0x1p-126));
    const BITS top = (BITS)TYPED(pl_abs)(x), bottom = (BITS)TYPED(pl_abs)(y);
    const BITS most_apart = (BITS)ALL(WHOLE / 2) - (BITS)ALL(1);
    MASK rare = (MASK)((top + least) | (bottom + least) | (bottom - least) |
                       ((bottom >> 1) + (most_apart >> 1) - (top >> 1)));
    rare = PL_HAS_FMA ? rare >> SIGN_BIT : TYPED(pl_truth)(1);
    const VECTOR a = TYPED(pl_or_zero)(~rare, (VECTOR)top);
    const VECTOR b = TYPED(pl_select)(rare, ALL(1), (VECTOR)bottom);
    VECTOR rest = TYPED(pl_fma)(-TYPED(pl_floor)(a / b), b, a);
    rest = TYPED(pl_copysign)(rest + TYPED(pl_or_zero)((MASK)(rest < 0), b), x);
    return PL_LIKELY(!TYPED(pl_any)(rare)) ? rest : TYPED(pl_mend)(rest, rare, PL_MATH_fmod, x, y);
}
