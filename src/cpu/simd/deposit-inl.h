/* The functions of bins.h in one precision; it includes this once for each.
 *
 * Adding a term to an anchor, a number whose last place is a bin's unit, rounds it to that unit,
 * and leaves the slice in the low bits of the sum. Those are added up as integers. A run is first
 * tried with the top that the sum already has, which is nearly always high enough. */

#define LANES (int)(PL_BYTES / sizeof(REAL))
#define WIDTH pl_bins_width(DIGITS)

/* 2^even and 2^odd, both normal numbers. */
PL_INLINE VECTOR TYPED(pl_powers)(int even, int odd)
{
    const MASK zero = {0};
    return TYPED(pl_pair)((VECTOR)((zero + (even + BIAS)) << (DIGITS - 1)),
                          (VECTOR)((zero + (odd + BIAS)) << (DIGITS - 1)));
}

/* Whether the anchors of these bins are in range as they stand, and all that matters is normal. */
PL_INLINE bool TYPED(pl_is_ordinary)(const struct pl_bins *bins)
{
    return abs(pl_bins_unit(DIGITS, (int)bins->top)) < BIAS - 2 * DIGITS;
}

/* The exponent of the factor that makes them so. */
PL_INLINE int TYPED(pl_shift)(const struct pl_bins *bins, enum pl_term_kind terms)
{
    if (TYPED(pl_is_ordinary)(bins))
        return 0;
    int shift = -pl_bins_unit(DIGITS, (int)bins->top) / (terms == PL_SQUARES ? 2 : 1);
    return shift >= BIAS ? BIAS - 1 : shift <= -BIAS ? 1 - BIAS : shift;
}

/* A register of terms; or of the values to be squared. */
PL_INLINE VECTOR TYPED(pl_operands)(enum pl_term_kind terms, const char *a, const char *b,
                                    size_t at, int bytes)
{
    VECTOR x = (VECTOR)pl_load(a + at, bytes);
    if (terms < PL_PRODUCTS)
        return x;
    VECTOR y = (VECTOR)pl_load(b + at, bytes);
    return x * (terms == PL_PRODUCTS ? y : TYPED(pl_swap)(y));
}

PL_INLINE struct pl_term TYPED(pl_term)(enum pl_term_kind terms, REAL operand)
{
    return terms == PL_SQUARES ? TYPED(pl_bins_square)(operand) : TYPED(pl_bins_term)(operand);
}

PL_INLINE struct pl_term TYPED(pl_term_at)(enum pl_term_kind terms, const char *a, const char *b,
                                           int i)
{
    REAL x, y;
    memcpy(&x, a + (size_t)i * sizeof x, sizeof x);
    memcpy(&y, b + (size_t)(i ^ (terms == PL_CROSS_PRODUCTS)) * sizeof y, sizeof y);
    return TYPED(pl_term)(terms, terms < PL_PRODUCTS ? x : x * y);
}

/* One sum on its way through a run. Its even and its odd lanes may have the same bins. */
typedef struct {
    enum pl_term_kind terms;
    struct pl_bins *even, *odd;
    VECTOR scale, unit, anchors[3];
    VECTOR largest; /* of the terms with their fractions cleared, which makes a NaN infinite */
    WORDS sums[3];
} TYPED(pl_slicer);

/* The bins must be ordinary, unless `scaled`. */
PL_INLINE TYPED(pl_slicer) TYPED(pl_begin_run)(struct pl_bins *even, struct pl_bins *odd,
                                               enum pl_term_kind terms, bool scaled)
{
    const int shifts[2] = {scaled ? TYPED(pl_shift)(even, terms) : 0,
                           scaled ? TYPED(pl_shift)(odd, terms) : 0};
    const int times = terms == PL_SQUARES ? 2 : 1;
    const VECTOR unit = TYPED(pl_powers)(pl_bins_unit(DIGITS, (int)even->top) + times * shifts[0],
                                         pl_bins_unit(DIGITS, (int)odd->top) + times * shifts[1]);
    const VECTOR anchor = unit * (REAL)(3LL << (DIGITS - 2));
    const REAL step = 1 / (REAL)(1LL << WIDTH);
    return (TYPED(pl_slicer)){terms, even,
                              odd,   TYPED(pl_powers)(shifts[0], shifts[1]),
                              unit,  .anchors = {anchor, anchor * step, anchor * (step * step)}};
}

PL_INLINE void TYPED(pl_slice)(TYPED(pl_slicer) * s, VECTOR operands)
{
    VECTOR t = operands * s->scale;
    if (s->terms == PL_SQUARES)
        t *= t;
    s->largest = TYPED(pl_max)(s->largest, TYPED(pl_or_zero)((MASK)TYPED(pl_splat)(INFINITY), t));
    /* Only the sums with an anchor round. `rest` is the second anchor less the first slice. */
    VECTOR first = t + s->anchors[0];
    VECTOR rest = (s->anchors[0] + s->anchors[1]) - first;
    VECTOR second = t + rest;
    VECTOR third = (t + (rest - second)) + s->anchors[2];
    s->sums[0] += (WORDS)first;
    s->sums[1] += (WORDS)second;
    s->sums[2] += (WORDS)third;
}

/* Slices a run for one sum, or for two if there is an `other`. Operands are loaded a turn ahead, as
 * the chain of a slice is longer than a scheduler looks. */
PL_INLINE void TYPED(pl_slice_run)(TYPED(pl_slicer) * s, TYPED(pl_slicer) * other, const char *a,
                                   const char *b, size_t bytes)
{
    const size_t step = other ? sizeof(VECTOR) : 2 * sizeof(VECTOR);
    size_t at = 0;
    if (bytes >= step + PL_BYTES) {
        VECTOR next = TYPED(pl_operands)(s->terms, a, b, 0, PL_BYTES);
        for (; at + step + PL_BYTES <= bytes; at += step) {
            pl_prefetch(a + at, (int)step, 512);
            if (s->terms >= PL_PRODUCTS)
                pl_prefetch(b + at, (int)step, 512);
            VECTOR between = other ? TYPED(pl_operands)(other->terms, a, b, at, PL_BYTES)
                                   : TYPED(pl_operands)(s->terms, a, b, at + PL_BYTES, PL_BYTES);
            TYPED(pl_slice)(s, next);
            next = TYPED(pl_operands)(s->terms, a, b, at + step, PL_BYTES);
            TYPED(pl_slice)(other ? other : s, between);
        }
    }
    for (; at < bytes; at += PL_BYTES) {
        int part = bytes - at < PL_BYTES ? (int)(bytes - at) : PL_BYTES;
        TYPED(pl_slice)(s, TYPED(pl_operands)(s->terms, a, b, at, part));
        if (other)
            TYPED(pl_slice)(other, TYPED(pl_operands)(other->terms, a, b, at, part));
    }
}

/* Adds the run to the bins. If a term was special or too large, it changes nothing and is false. */
PL_INLINE bool TYPED(pl_end_run)(const TYPED(pl_slicer) * s, size_t bytes)
{
    const MASK too_large = (MASK)(s->largest >= s->unit * (REAL)(1LL << (WIDTH - 1)));
    if (TYPED(pl_largest)(TYPED(pl_or_zero)(too_large, s->unit), 1)[0] != 0)
        return false;
    const uint32_t registers = (uint32_t)((bytes + PL_BYTES - 1) / PL_BYTES);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        MASK slices = (MASK)(s->sums[k] - (WORDS)s->anchors[k] * registers);
        int64_t totals[2] = {0, 0};
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++)
            totals[i % 2] += slices[i];
        pl_bins_credit(s->even, k, (pl_u64)totals[0], pl_bins_sign((pl_u64)totals[0]));
        pl_bins_credit(s->odd, k, (pl_u64)totals[1], pl_bins_sign((pl_u64)totals[1]));
    }
    return true;
}

/* Looks for a run's largest terms first. Special values and directed rounding go one by one. */
PL_APART void TYPED(pl_deposit_slowly)(struct pl_bins *even, struct pl_bins *odd,
                                       enum pl_term_kind terms, const char *a, const char *b,
                                       int lanes)
{
    if (even->special & odd->special & PL_BINS_NAN)
        return;
    const size_t bytes = (size_t)lanes * sizeof(REAL);
    MASK largest = {0};
    for (size_t at = 0; at < bytes; at += PL_BYTES) {
        VECTOR v = bytes - at < PL_BYTES ? TYPED(pl_operands)(terms, a, b, at, (int)(bytes - at))
                                         : TYPED(pl_operands)(terms, a, b, at, PL_BYTES);
        largest = (MASK)TYPED(pl_max)(TYPED(pl_abs)(v), (VECTOR)largest);
    }
    /* A zero stands as the least term there is, and so gets anchors in range. */
    const VECTOR tops = (VECTOR)(largest | ((largest == 0) & 1));
    bool in_registers = pl_rounds_to_nearest();
    for (int i = 0; i < LANES && in_registers; i++) {
        struct pl_term term = TYPED(pl_term)(terms, tops[i]);
        in_registers = !term.special;
        if (in_registers)
            pl_bins_admit(i % 2 ? odd : even, DIGITS, term);
    }
    if (in_registers) {
        TYPED(pl_slicer) s = TYPED(pl_begin_run)(even, odd, terms, true);
        TYPED(pl_slice_run)(&s, NULL, a, b, bytes);
        if (TYPED(pl_end_run)(&s, bytes))
            return;
    }
    for (int i = 0; i < lanes; i++)
        pl_bins_add(i % 2 ? odd : even, DIGITS, TYPED(pl_term_at)(terms, a, b, i));
}

/* Whether a run can be tried with these bins. Empty ones take their top from its first terms. */
PL_INLINE bool TYPED(pl_can_try)(struct pl_bins *even, struct pl_bins *odd, enum pl_term_kind terms,
                                 const char *a, const char *b)
{
    if (!even->top) { // NOLINT(clang-analyzer-core.NullDereference): only `cross` may be null
        pl_bins_admit(even, DIGITS, TYPED(pl_term_at)(terms, a, b, 0));
        if (odd != even)
            pl_bins_admit(odd, DIGITS, TYPED(pl_term_at)(terms, a, b, 1));
    }
    return TYPED(pl_is_ordinary)(even) && TYPED(pl_is_ordinary)(odd) && pl_rounds_to_nearest();
}

/* `cross` is NULL, or the two bins for the cross products. */
PL_INLINE void TYPED(pl_deposit_runs)(struct pl_bins *even, struct pl_bins *odd,
                                      struct pl_bins *cross, enum pl_term_kind terms, const char *a,
                                      const char *b, int lanes)
{
    while (lanes > 0) {
        const int count = lanes < PL_RUN_REGISTERS * LANES ? lanes : PL_RUN_REGISTERS * LANES;
        const size_t bytes = (size_t)count * sizeof(REAL);
        bool done = false, cross_done = !cross;
        if (TYPED(pl_can_try)(even, odd, terms, a, b) &&
            (!cross || TYPED(pl_can_try)(cross, cross + 1, PL_CROSS_PRODUCTS, a, b))) {
            TYPED(pl_slicer) s = TYPED(pl_begin_run)(even, odd, terms, false), other = s;
            if (cross)
                other = TYPED(pl_begin_run)(cross, cross + 1, PL_CROSS_PRODUCTS, false);
            TYPED(pl_slice_run)(&s, cross ? &other : NULL, a, b, bytes);
            done = TYPED(pl_end_run)(&s, bytes);
            cross_done = !cross || TYPED(pl_end_run)(&other, bytes);
        }
        if (!done)
            TYPED(pl_deposit_slowly)(even, odd, terms, a, b, count);
        if (!cross_done)
            TYPED(pl_deposit_slowly)(cross, cross + 1, PL_CROSS_PRODUCTS, a, b, count);
        a += bytes, b += bytes, lanes -= count;
    }
}

static inline void TYPED(pl_deposit)(struct pl_bins *bins, const char *a, const char *b, int lanes,
                                     int element_lanes)
{
    if (b)
        TYPED(pl_deposit_runs)(bins, bins + element_lanes - 1, NULL, PL_PRODUCTS, a, b, lanes);
    else
        TYPED(pl_deposit_runs)(bins, bins + element_lanes - 1, NULL, PL_VALUES, a, a, lanes);
}

static inline void TYPED(pl_deposit_paired)(struct pl_bins *bins, const char *a, const char *b,
                                            int lanes)
{
    TYPED(pl_deposit_runs)(bins, bins + 1, bins + 2, PL_PRODUCTS, a, b, lanes);
}

static inline void TYPED(pl_deposit_squares)(struct pl_bins *bins, const char *a, int lanes,
                                             int copies)
{
    struct pl_bins unused = *bins;
    TYPED(pl_deposit_runs)(bins, copies == 2 ? &unused : bins, NULL, PL_SQUARES, a, a, lanes);
}

#undef LANES
#undef WIDTH
#undef REAL
#undef VECTOR
#undef MASK
#undef WORDS
#undef DIGITS
#undef BIAS
#undef TYPED
