/* The instructions that reduce, in one precision, and in the order of ir/order.c. They read no lane
 * past the last. */

#define LANES (int)(PL_BYTES / sizeof(REAL))
#define SOME(p, i, count) \
    ((VECTOR)pl_load_input((p) + (size_t)(i) * sizeof(REAL), count, sizeof(REAL)))
#define AT(p, i) SOME(p, i, LANES)

PL_INLINE MASK TYPED(kept_bits)(const struct pl_instruction *in)
{
    return ~(MASK)TYPED(pl_splat)(in->absolute ? (REAL)-0.0 : 0);
}

/* Takes `count` lanes of one register into an accumulator; of a pair, also into its partner. */
PL_INLINE void TYPED(take)(int op, VECTOR *sum, VECTOR *partner, VECTOR a, VECTOR b, MASK keep,
                           int bin, int count)
{
    VECTOR next;
    switch (op) {
    case PL_ADD_TERMS: next = *sum + TYPED(pl_or_zero)(keep, a); break;
    case PL_KEEP_LARGEST: next = TYPED(pl_larger)(*sum, TYPED(pl_or_zero)(keep, a)); break;
    case PL_ADD_SQUARES: next = TYPED(pl_fma)(a, a, *sum); break;
    case PL_ADD_SCALED_SQUARES: next = TYPED(pl_add_square)(*sum, a, bin); break;
    default: next = TYPED(pl_fma)(a, b, *sum);
    }
    *sum = TYPED(pl_first_lanes)(count, next, *sum);
    if (op == PL_ADD_PAIRED)
        *partner =
            TYPED(pl_first_lanes)(count, TYPED(pl_fma)(a, TYPED(pl_swap)(b), *partner), *partner);
}

/* A chunk starts with the first accumulator. */
PL_INLINE void TYPED(accumulate_in)(const struct frame *f, const struct pl_instruction *in, int op,
                                    int ways)
{
    const char *a = address(f, in->args[0]),
               *b = address(f, in->args[op == PL_ADD_PRODUCTS || op == PL_ADD_PAIRED]);
    const MASK keep = TYPED(kept_bits)(in);
    const int bin = op == PL_ADD_SCALED_SQUARES ? f->bins[in->index] : 0;
    VECTOR *const home = (VECTOR *)sums_of(f, in->index);
    VECTOR *const next = (VECTOR *)sums_of(f, in->index + (op == PL_ADD_PAIRED));
    VECTOR sums[PL_MAX_ACCUMULATORS], partners[PL_MAX_ACCUMULATORS];
    const int64_t lanes = f->lanes;
    int64_t i = 0;
#define TAKE(a, b, count) TYPED(take)(op, &sums[way], &partners[way], a, b, keep, bin, count)
#pragma GCC unroll 8
    for (int way = 0; way < ways; way++)
        sums[way] = home[way], partners[way] = next[way];
    for (const int64_t end = lanes & -(int64_t)(ways * LANES); i != end; i += ways * LANES) {
#pragma GCC unroll 8
        for (int way = 0; way < ways; way++)
            TAKE(AT(a, i + way * LANES), AT(b, i + way * LANES), LANES);
    }
#pragma GCC unroll 8
    for (int way = 0; way < ways; way++, i += LANES) {
        const int part = pl_part(lanes, LANES);
        if (i + LANES <= lanes)
            TAKE(AT(a, i), AT(b, i), LANES);
        else if (i < lanes)
            TAKE(SOME(a, i, part), SOME(b, i, part), part);
        home[way] = sums[way];
        if (op == PL_ADD_PAIRED)
            next[way] = partners[way];
    }
#undef TAKE
}

PL_INLINE void TYPED(accumulate)(const struct frame *f, const struct pl_instruction *in, int op)
{
    if (f->ways == 8 && op != PL_ADD_PAIRED)
        TYPED(accumulate_in)(f, in, op, 8);
    else if (f->ways == 4)
        TYPED(accumulate_in)(f, in, op, 4);
    else if (f->ways == 2)
        TYPED(accumulate_in)(f, in, op, 2);
    else
        TYPED(accumulate_in)(f, in, op, 1);
}

PL_INLINE void TYPED(clear)(const struct frame *f, int r)
{
    const bool adds = pl_adds(f->it->ir->facts.reductions[r].kind);
    for (int way = 0; way < f->ways; way++)
        ((VECTOR *)sums_of(f, r))[way] = TYPED(pl_splat)(adds ? 0 : -INFINITY);
}

/* All accumulators of a reduction as one. */
PL_INLINE VECTOR TYPED(merge)(const struct frame *f, int r, bool adds)
{
    const VECTOR *s = (const VECTOR *)sums_of(f, r);
    VECTOR top = s[0];
    for (int way = 1; !adds && way < f->ways; way++)
        top = TYPED(pl_larger)(top, s[way]);
    if (!adds || f->ways == 1)
        return top;
    if (f->ways == 8)
        return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
    return f->ways == 4 ? (s[0] + s[2]) + (s[1] + s[3]) : s[0] + s[1];
}

/* Sets the state of a reduction that has kept all its terms in accumulators. */
PL_INLINE void TYPED(fold)(const struct frame *f, int r)
{
    const struct pl_ir *ir = f->it->ir;
    const struct pl_reduction *reduction = &ir->facts.reductions[r];
    if (reduction->segment_bytes || reduction->kind == PL_ARGMAX)
        return;
    if (reduction->kind == PL_LARGEST)
        *state_of(f, r) = TYPED(pl_fold_largest)(TYPED(merge)(f, r, false));
    else if (reduction->kind == PL_SUM)
        *state_of(f, r) = TYPED(pl_fold_sum)(TYPED(merge)(f, r, true), ir->facts.lanes);
    else
        *state_of(f, r) = TYPED(pl_fold_norm)(TYPED(merge)(f, r, true), pl_norm_copies(ir, r),
                                              f->bins ? f->bins[r] : PL_NORM_MIDDLE);
}

/* The chunk is a segment, and the library's runtime does what it does for compiled loops. */
PL_APART void TYPED(settle)(const struct frame *f, const struct pl_instruction *in)
{
    const struct pl_ir *ir = f->it->ir;
    const int r = in->index;
    const bool is_norm = ir->facts.reductions[r].kind == PL_NORM;
    const struct pl_terms terms = {address(f, in->args[0]),
                                   in->args[1].kind ? address(f, in->args[1]) : NULL,
                                   (int)f->lanes,
                                   is_norm ? pl_norm_copies(ir, r) : ir->facts.lanes,
                                   f->ways,
                                   sizeof(REAL) == 8};
    if (in->op == PL_DEPOSIT) {
        f->operands->runtime->settle(is_norm               ? PL_BIN_SQUARES
                                     : pl_is_paired(ir, r) ? PL_BIN_PAIRED
                                                           : PL_BIN_SUM,
                                     &terms, state_of(f, r));
        return;
    }
    TYPED(pl_settle_norm)(f->operands->runtime, TYPED(merge)(f, r, true), terms, state_of(f, r));
    TYPED(clear)(f, r);
}

/* The terms of one register from i. Those past `end` lose to any. */
PL_INLINE VECTOR TYPED(candidates)(const char *a, MASK keep, int64_t i, int64_t end)
{
    if (PL_LIKELY(i + LANES <= end))
        return TYPED(pl_or_zero)(keep, AT(a, i));
    const int part = pl_part(end - i, LANES);
    return TYPED(pl_first_lanes)(part, TYPED(pl_or_zero)(keep, SOME(a, i, part)),
                                 TYPED(pl_splat)(-INFINITY));
}

/* The largest of the terms [i, end) in every lane, NaNs aside. */
PL_INLINE VECTOR TYPED(largest_of)(const char *a, MASK keep, int64_t i, int64_t end,
                                   int element_lanes)
{
    const VECTOR none = TYPED(pl_splat)(-INFINITY);
    VECTOR tops[4] = {none, none, none, none};
    for (; i + 4 * LANES <= end; i += 4 * LANES)
#pragma GCC unroll 4
        for (int way = 0; way < 4; way++)
            tops[way] = TYPED(pl_max)(TYPED(pl_or_zero)(keep, AT(a, i + way * LANES)), tops[way]);
    for (; i < end; i += LANES)
        tops[0] = TYPED(pl_max)(TYPED(candidates)(a, keep, i, end), tops[0]);
    return TYPED(pl_largest)(
        TYPED(pl_max)(TYPED(pl_max)(tops[0], tops[1]), TYPED(pl_max)(tops[2], tops[3])),
        element_lanes);
}

/* Finding a position costs several times as much as finding the largest value. So this first finds
 * the run of terms that has a larger value than all before it, and looks only there. */
PL_APART void TYPED(find_largest)(const struct frame *f, const struct pl_instruction *in)
{
    enum { RUN = 32 * LANES };
    const char *a = address(f, in->args[0]);
    const MASK keep = TYPED(kept_bits)(in);
    const int element_lanes = f->it->ir->facts.lanes;
    const int64_t lanes = f->lanes;
    struct pl_state *state = state_of(f, in->index);
    const bool nan_wins = f->first == 0 && isnan(*(const REAL *)a);
    REAL top = nan_wins ? INFINITY : (REAL)state->sum[0];
    int64_t at = state->at == PL_NOWHERE ? 0 : -1;
    for (int64_t i = 0; i < lanes; i += RUN) {
        const REAL own =
            TYPED(largest_of)(a, keep, i, i + RUN < lanes ? i + RUN : lanes, element_lanes)[0];
        at = own > top ? i : at;
        top = own > top ? own : top;
    }
    if (at < 0)
        return;
    unsigned found = nan_wins || top == -INFINITY;
    while (!found &&
           !(found = pl_word_signs((pl_bits)(TYPED(candidates)(a, keep, at, lanes) == top))))
        at += LANES;
    at = (at + __builtin_ctz(found) / (PL_WORDS / LANES)) & -element_lanes;
    *state =
        (struct pl_state){{top, in->args[1].kind ? ((const REAL *)address(f, in->args[1]))[at] : 0},
                          f->first + (at >> (element_lanes - 1))};
}

PL_INLINE void TYPED(reduce)(const struct frame *f, const struct pl_instruction *in)
{
    switch (in->op) {
    case PL_ADD_TERMS: TYPED(accumulate)(f, in, PL_ADD_TERMS); break;
    case PL_ADD_PRODUCTS: TYPED(accumulate)(f, in, PL_ADD_PRODUCTS); break;
    case PL_ADD_PAIRED: TYPED(accumulate)(f, in, PL_ADD_PAIRED); break;
    case PL_KEEP_LARGEST: TYPED(accumulate)(f, in, PL_KEEP_LARGEST); break;
    case PL_FIND_LARGEST: TYPED(find_largest)(f, in); break;
    case PL_ADD_SQUARES:
        if (f->bins && f->bins[in->index] != PL_NORM_MIDDLE)
            TYPED(accumulate)(f, in, PL_ADD_SCALED_SQUARES);
        else
            TYPED(accumulate)(f, in, PL_ADD_SQUARES);
        break;
    default: TYPED(settle)(f, in);
    }
}

#undef LANES
#undef SOME
#undef AT
#undef REAL
#undef VECTOR
#undef OTHER
#undef MASK
#undef TYPED
