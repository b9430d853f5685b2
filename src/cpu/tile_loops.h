/* The tile evaluator's loops outside its machine, in one precision. tile_run.c includes this once
 * for each. They read exactly `lanes` lanes. */

#define LANES (int)(PL_BYTES / sizeof(REAL))
#define AT(p, i, count) \
    ((VECTOR)pl_load((p) + (size_t)(i) * sizeof(REAL), (count) * (int)sizeof(REAL)))
#define BEST TYPED(pl_best)

/* The operations for which the machine has no step, on a tile. */
static void TYPED(apply)(const struct pl_node *node, pl_bits *to, const char *const *args)
{
#define EACH(value)                                  \
    for (int i = 0; i < PL_TILE * LANES; i += LANES) \
    to[i / LANES] = (pl_bits)(value)
#define ARG(number) AT(args[number], i, LANES)
    if (node->op == PL_MATH) {
        EACH (TYPED(pl_math)(node->index, ARG(0), ARG(1)))
            ;
    } else if (node->op == PL_FLOOR) {
        EACH (TYPED(pl_floor)(ARG(0)))
            ;
    } else if (node->op == PL_LOGB) {
        EACH (TYPED(pl_logb)(ARG(0)))
            ;
    } else if (node->op == PL_LDEXP) {
        EACH (TYPED(pl_ldexp)(ARG(0), ARG(1)))
            ;
    } else {
        for (int i = 0; i < PL_TILE * LANES; i += LANES) {
            VECTOR v = ARG(0), b = ARG(1), c = ARG(2);
            for (int lane = 0; lane < LANES; lane++)
                v[lane] = sizeof(REAL) == 8 ? (REAL)fma(v[lane], b[lane], c[lane])
                                            : fmaf((float)v[lane], (float)b[lane], (float)c[lane]);
            to[i / LANES] = (pl_bits)v;
        }
    }
#undef EACH
#undef ARG
}

/* ---- Sums ---- */

PL_INLINE VECTOR TYPED(add_term)(VECTOR sum, int form, struct terms terms, int i, int count)
{
    VECTOR a = AT(terms.a, i, count), next;
    switch (form) {
    case PL_SUM_ALONE: next = sum + a; break;
    case SUM_ABSOLUTE: next = sum + TYPED(pl_abs)(a); break;
    case PL_SUM_SQUARE: next = TYPED(pl_fma)(a, a, sum); break;
    case SUM_SCALED: next = TYPED(pl_add_square)(sum, a, terms.bin); break;
    case PL_SUM_SWAPPED: next = TYPED(pl_fma)(TYPED(pl_swap)(a), AT(terms.b, i, count), sum); break;
    case SUM_PAIRED: next = TYPED(pl_fma)(a, TYPED(pl_swap)(AT(terms.b, i, count)), sum); break;
    default: next = TYPED(pl_fma)(a, AT(terms.b, i, count), sum);
    }
    return TYPED(pl_first_lanes)(count, next, sum);
}

/* The first register goes to the first way. The sums of a pair follow each other. */
PL_INLINE void TYPED(add_in_ways)(VECTOR *sums, int ways, int form, struct terms terms, int lanes)
{
    const bool paired = form == SUM_PAIRED;
    const int first = paired ? PL_SUM_PRODUCT : form, count = paired ? 2 * ways : ways;
    VECTOR held[PL_MAX_WAYS];
    int i = 0;
#pragma GCC unroll 8
    for (int way = 0; way < count; way++)
        held[way] = sums[way];
    for (int end = lanes & -(ways * LANES); i != end; i += ways * LANES) {
#pragma GCC unroll 8
        for (int way = 0; way < count; way++)
            held[way] = TYPED(add_term)(held[way], way < ways ? first : form, terms,
                                        i + way % ways * LANES, LANES);
    }
#pragma GCC unroll 8
    for (int way = 0; way < count; way++)
        sums[way] = held[way];
    for (; i < lanes; i += LANES, sums++) {
        int part = lanes - i < LANES ? lanes - i : LANES;
        sums[0] = TYPED(add_term)(sums[0], first, terms, i, part);
        if (paired)
            sums[ways] = TYPED(add_term)(sums[ways], form, terms, i, part);
    }
}

/* For any number of ways, with the sums in memory. */
PL_INLINE void TYPED(add_in_turn)(VECTOR *sums, int ways, int form, struct terms terms, int lanes)
{
    int i = 0, way = 0;
    for (; i + LANES <= lanes; i += LANES, way = (way + 1) & (ways - 1))
        sums[way] = TYPED(add_term)(sums[way], form, terms, i, LANES);
    if (i < lanes)
        sums[way] = TYPED(add_term)(sums[way], form, terms, i, pl_part(lanes - i, LANES));
}

/* The usual numbers of ways have loops of their own. */
PL_APART void TYPED(add_terms)(pl_bits *into, int ways, int form, const char *a, const char *b,
                               int lanes, int bin)
{
#define IN_WAYS(form, count)                                 \
    case (count)*SUM_FORMS + (form):                         \
        TYPED(add_in_ways)(sums, count, form, terms, lanes); \
        return
#define IN_TURN(form) \
    case form: TYPED(add_in_turn)(sums, ways, form, terms, lanes); return
    VECTOR *sums = (VECTOR *)into;
    const struct terms terms = {a, b, bin};
    switch (ways * SUM_FORMS + form) {
        IN_WAYS(PL_SUM_ALONE, 8);
        IN_WAYS(SUM_ABSOLUTE, 8);
        IN_WAYS(PL_SUM_SQUARE, 8);
        IN_WAYS(PL_SUM_SQUARE, 4);
        IN_WAYS(PL_SUM_SQUARE, 2);
        IN_WAYS(PL_SUM_SQUARE, 1);
        IN_WAYS(PL_SUM_PRODUCT, 4);
        IN_WAYS(SUM_PAIRED, 4);
    default: break;
    }
    switch (form) {
        IN_TURN(PL_SUM_ALONE);
        IN_TURN(SUM_ABSOLUTE);
        IN_TURN(PL_SUM_SQUARE);
        IN_TURN(SUM_SCALED);
        IN_TURN(PL_SUM_PRODUCT);
        IN_TURN(PL_SUM_SWAPPED);
    default: /* a pair in a short block, whose second sum stands where a long block has it */
        TYPED(add_in_turn)(sums, ways, PL_SUM_PRODUCT, terms, lanes);
        TYPED(add_in_turn)(sums + 4, ways, SUM_PAIRED, terms, lanes);
    }
#undef IN_WAYS
#undef IN_TURN
}

PL_INLINE VECTOR TYPED(fold_ways)(const pl_bits *from, int ways)
{
    const VECTOR *s = (const VECTOR *)from;
    if (ways == 8)
        return ((s[0] + s[4]) + (s[2] + s[6])) + ((s[1] + s[5]) + (s[3] + s[7]));
    return ways == 4 ? (s[0] + s[2]) + (s[1] + s[3]) : ways == 2 ? s[0] + s[1] : s[0];
}

/* ---- Extremes ---- */

PL_INLINE VECTOR TYPED(candidate)(const char *a, MASK keep, int i, int count)
{
    return TYPED(pl_or_zero)(keep, AT(a, i, count));
}

PL_INLINE MASK TYPED(kept_bits)(bool absolute)
{
    return ~(MASK)TYPED(pl_splat)(absolute ? (REAL)-0.0 : 0);
}

static struct pl_state TYPED(largest)(const char *a, bool absolute, int lanes)
{
    const MASK keep = TYPED(kept_bits)(absolute);
    const VECTOR none = TYPED(pl_splat)(-INFINITY);
    VECTOR top[4] = {none, none, none, none}, all = none;
    int i = 0;
    for (; i + 4 * LANES <= lanes; i += 4 * LANES) {
#pragma GCC unroll 4
        for (int way = 0; way < 4; way++)
            top[way] = TYPED(pl_largest_step)(
                top[way], TYPED(candidate)(a, keep, i + way * LANES, LANES), LANES);
    }
    for (; i < lanes; i += LANES) {
        int part = lanes - i < LANES ? lanes - i : LANES;
        all = TYPED(pl_largest_step)(all, TYPED(candidate)(a, keep, i, part), part);
    }
#pragma GCC unroll 4
    for (int way = 0; way < 4; way++)
        all = TYPED(pl_largest_step)(all, top[way], LANES);
    return TYPED(pl_fold_largest)(all);
}

/* The terms start at element `first`. A carried value is read from b once its position is known. */
static struct pl_state TYPED(argmax)(const char *a, const char *b, bool absolute, int lanes,
                                     int element_lanes, int64_t first)
{
    const MASK keep = TYPED(kept_bits)(absolute);
    const int step = LANES / element_lanes;
    BEST best = TYPED(pl_no_best)(), other = best;
    MASK here = TYPED(pl_positions)(element_lanes);
    int i = 0;
    while (i < lanes) {
        int part = lanes - i < LANES ? lanes - i : LANES;
        TYPED(pl_argmax)(&best, TYPED(candidate)(a, keep, i, part), here, part, first + i == 0);
        for (i += LANES, here += step; i + 2 * LANES <= lanes; i += 2 * LANES, here += 2 * step) {
            TYPED(pl_argmax)(&other, TYPED(candidate)(a, keep, i, LANES), here, LANES, false);
            TYPED(pl_argmax)
            (&best, TYPED(candidate)(a, keep, i + LANES, LANES), here + step, LANES, false);
        }
    }
    best = TYPED(pl_better)(best, other);
    struct pl_state state = TYPED(pl_fold_best)(best, element_lanes, first);
    if (b)
        state.sum[1] = AT(b, (state.at - first) * element_lanes, 1)[0];
    return state;
}

#undef LANES
#undef AT
#undef BEST
#undef REAL
#undef VECTOR
#undef MASK
#undef TYPED
