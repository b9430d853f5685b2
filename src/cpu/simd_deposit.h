/* The functions of simd_bins.h in one precision; it includes this once for each.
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
PL_INLINE int TYPED(pl_shift)(const struct pl_bins *bins, enum pl_terms terms)
{
    if (TYPED(pl_is_ordinary)(bins))
        return 0;
    int shift = -pl_bins_unit(DIGITS, (int)bins->top) / (terms == PL_SQUARES ? 2 : 1);
    return shift >= BIAS ? BIAS - 1 : shift <= -BIAS ? 1 - BIAS : shift;
}

/* A register of terms; or of the values to be squared. */
PL_INLINE VECTOR TYPED(pl_operands)(enum pl_terms terms, const char *a, const char *b, size_t at,
                                    int bytes)
{
    VECTOR v = (VECTOR)pl_load(a + at, bytes);
    return terms == PL_PRODUCTS ? v * (VECTOR)pl_load(b + at, bytes) : v;
}

PL_INLINE struct pl_term TYPED(pl_term)(enum pl_terms terms, REAL operand)
{
    return terms == PL_SQUARES ? TYPED(pl_bins_square)(operand) : TYPED(pl_bins_term)(operand);
}

PL_INLINE struct pl_term TYPED(pl_term_at)(enum pl_terms terms, const char *a, const char *b, int i)
{
    size_t at = (size_t)i * sizeof(REAL);
    return TYPED(pl_term)(terms, TYPED(pl_operands)(terms, a, b, at, sizeof(REAL))[0]);
}

typedef struct {
    VECTOR anchors[3];
    VECTOR largest; /* of the terms with their fractions cleared, which makes a NaN infinite */
    WORDS sums[3];
} TYPED(pl_slicer);

PL_INLINE void TYPED(pl_slice)(TYPED(pl_slicer) * s, enum pl_terms terms, VECTOR t)
{
    if (terms == PL_SQUARES)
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

/* Adds a run to the bins of its even and its odd lanes, which may be the same, and which must be
 * ordinary unless `scaled`. If a term is special or too large, it changes nothing and gives false.
 */
PL_INLINE bool TYPED(pl_try_run)(struct pl_bins *even, struct pl_bins *odd, enum pl_terms terms,
                                 const char *a, const char *b, size_t bytes, bool scaled)
{
    const int shifts[2] = {scaled ? TYPED(pl_shift)(even, terms) : 0,
                           scaled ? TYPED(pl_shift)(odd, terms) : 0};
    const int times = terms == PL_SQUARES ? 2 : 1;
    const VECTOR unit = TYPED(pl_powers)(pl_bins_unit(DIGITS, (int)even->top) + times * shifts[0],
                                         pl_bins_unit(DIGITS, (int)odd->top) + times * shifts[1]);
    const VECTOR scale = TYPED(pl_powers)(shifts[0], shifts[1]);
    const VECTOR anchor = unit * (REAL)(3LL << (DIGITS - 2));
    const REAL step = (REAL)(1LL << WIDTH);
    TYPED(pl_slicer) s = {.anchors = {anchor, anchor * (1 / step), anchor * (1 / step / step)}};

    /* Each register is loaded a turn ahead, as the chain of a slice is too long for the scheduler.
     */
    size_t at = 0;
    if (bytes >= PL_BYTES) {
        VECTOR next = TYPED(pl_operands)(terms, a, b, 0, PL_BYTES);
        for (at = PL_BYTES; at + 2 * sizeof(VECTOR) <= bytes; at += 2 * sizeof(VECTOR)) {
            pl_prefetch(a + at, 2 * PL_BYTES);
            if (terms == PL_PRODUCTS)
                pl_prefetch(b + at, 2 * PL_BYTES);
            VECTOR between = TYPED(pl_operands)(terms, a, b, at, PL_BYTES);
            TYPED(pl_slice)(&s, terms, next * scale);
            next = TYPED(pl_operands)(terms, a, b, at + PL_BYTES, PL_BYTES);
            TYPED(pl_slice)(&s, terms, between * scale);
        }
        TYPED(pl_slice)(&s, terms, next * scale);
    }
    for (; at < bytes; at += PL_BYTES) {
        int part = bytes - at < PL_BYTES ? (int)(bytes - at) : PL_BYTES;
        TYPED(pl_slice)(&s, terms, TYPED(pl_operands)(terms, a, b, at, part) * scale);
    }

    VECTOR too_large = TYPED(pl_or_zero)((MASK)(s.largest >= unit * (step / 2)), unit);
    if (TYPED(pl_largest)(too_large, 1)[0] != 0)
        return false;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        MASK slices = (MASK)(s.sums[k] - (WORDS)s.anchors[k] * (uint32_t)(at / PL_BYTES));
        int64_t totals[2] = {0, 0};
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++)
            totals[i % 2] += slices[i];
        pl_bins_credit(even, k, (pl_word)totals[0], pl_bins_sign((pl_word)totals[0]));
        pl_bins_credit(odd, k, (pl_word)totals[1], pl_bins_sign((pl_word)totals[1]));
    }
    return true;
}

/* Looks for a run's largest terms first. Special values and directed rounding go one by one. */
PL_APART void TYPED(pl_deposit_slowly)(struct pl_bins *even, struct pl_bins *odd,
                                       enum pl_terms terms, const char *a, const char *b, int lanes)
{
    const size_t bytes = (size_t)lanes * sizeof(REAL);
    MASK largest = {0};
    for (size_t at = 0; at < bytes; at += PL_BYTES) {
        VECTOR v = bytes - at < PL_BYTES ? TYPED(pl_operands)(terms, a, b, at, (int)(bytes - at))
                                         : TYPED(pl_operands)(terms, a, b, at, PL_BYTES);
        largest = (MASK)TYPED(pl_max)(TYPED(pl_abs)(v), (VECTOR)largest);
    }
    /* A zero stands as the least term there is, and so gets anchors in range. */
    const VECTOR tops = (VECTOR)(largest | ((largest == 0) & 1));
    bool finite = true;
    for (int i = 0; i < LANES; i++) {
        struct pl_term term = TYPED(pl_term)(terms, tops[i]);
        finite &= !term.special;
        if (finite)
            pl_bins_admit(i % 2 ? odd : even, DIGITS, term);
    }
    if (finite && pl_rounds_to_nearest() && TYPED(pl_try_run)(even, odd, terms, a, b, bytes, true))
        return;
    for (int i = 0; i < lanes; i++)
        pl_bins_add(i % 2 ? odd : even, DIGITS, TYPED(pl_term_at)(terms, a, b, i));
}

PL_INLINE void TYPED(pl_deposit_runs)(struct pl_bins *even, struct pl_bins *odd,
                                      enum pl_terms terms, const char *a, const char *b, int lanes)
{
    if (!even->top && lanes > 0) {
        pl_bins_admit(even, DIGITS, TYPED(pl_term_at)(terms, a, b, 0));
        if (odd != even)
            pl_bins_admit(odd, DIGITS, TYPED(pl_term_at)(terms, a, b, 1));
    }
    while (lanes > 0 && !(even->special & odd->special & PL_BINS_NAN)) {
        const int count = lanes < PL_RUN_REGISTERS * LANES ? lanes : PL_RUN_REGISTERS * LANES;
        const size_t bytes = (size_t)count * sizeof(REAL);
        if (!TYPED(pl_is_ordinary)(even) || !TYPED(pl_is_ordinary)(odd) ||
            !pl_rounds_to_nearest() || !TYPED(pl_try_run)(even, odd, terms, a, b, bytes, false))
            TYPED(pl_deposit_slowly)(even, odd, terms, a, b, count);
        a += bytes, b += bytes, lanes -= count;
    }
}

static inline void TYPED(pl_deposit)(struct pl_bins *bins, const char *a, const char *b, int lanes,
                                     int element_lanes)
{
    if (b)
        TYPED(pl_deposit_runs)(bins, bins + element_lanes - 1, PL_PRODUCTS, a, b, lanes);
    else
        TYPED(pl_deposit_runs)(bins, bins + element_lanes - 1, PL_VALUES, a, a, lanes);
}

static inline void TYPED(pl_deposit_squares)(struct pl_bins *bins, const char *a, int lanes,
                                             int copies)
{
    struct pl_bins unused = *bins;
    TYPED(pl_deposit_runs)(bins, copies == 2 ? &unused : bins, PL_SQUARES, a, a, lanes);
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
