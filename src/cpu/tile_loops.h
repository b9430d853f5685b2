/* The tile evaluator's loops outside its machine, in one precision. tile_frame.h includes this once
 * for each. They read exactly `lanes` lanes. */

#define LANES (int)(PL_BYTES / sizeof(REAL))
#define AT(p, i, count) \
    ((VECTOR)pl_load((p) + (size_t)(i) * sizeof(REAL), (count) * (int)sizeof(REAL)))
#define RUN 16 /* registers */

PL_INLINE void TYPED(math_loop)(int function, pl_bits *to, const char *a, const char *b)
{
    for (int i = 0; i < PL_TILE; i++)
        to[i] = (pl_bits)TYPED(pl_math)(function, AT(a, i * LANES, LANES), AT(b, i * LANES, LANES));
}

/* The two shortest functions gain most from a loop that keeps their constants in registers. */
PL_APART void TYPED(math)(int function, pl_bits *to, const char *a, const char *b)
{
    if (function == PL_MATH_exp)
        TYPED(math_loop)(PL_MATH_exp, to, a, b);
    else if (function == PL_MATH_log)
        TYPED(math_loop)(PL_MATH_log, to, a, b);
    else
        TYPED(math_loop)(function, to, a, b);
}

/* The operations for which the machine has no step, on a tile. */
static void TYPED(apply)(const struct pl_node *node, pl_bits *to, const char *const *args)
{
    if (node->op == PL_MATH) {
        TYPED(math)(node->index, to, args[0], args[1]);
        return;
    }
#define ARG(number) AT(args[number], i *LANES, LANES)
    for (int i = 0; i < PL_TILE; i++) {
        VECTOR a = ARG(0);
        if (node->op == PL_LOGB)
            a = TYPED(pl_logb)(a);
        else if (node->op == PL_LDEXP)
            a = TYPED(pl_ldexp)(a, ARG(1));
        for (int lane = 0; node->op == PL_FMA && lane < LANES; lane++)
            a[lane] = sizeof(REAL) == 8
                          ? (REAL)fma((double)a[lane], (double)ARG(1)[lane], (double)ARG(2)[lane])
                          : fmaf((float)a[lane], (float)ARG(1)[lane], (float)ARG(2)[lane]);
        to[i] = (pl_bits)a;
    }
#undef ARG
}

/* ---- Sums ---- */

PL_INLINE VECTOR TYPED(add_term)(VECTOR sum, int form, struct terms terms, int i, int count)
{
    VECTOR a = AT(terms.a, i, count), next;
    switch (form) {
    case PL_SUM_ALONE: next = sum + a; break;
    case PL_SUM_ABSOLUTE: next = sum + TYPED(pl_abs)(a); break;
    case PL_SUM_LARGEST: next = TYPED(pl_largest_step)(sum, a, LANES); break;
    case PL_SUM_SQUARE: next = TYPED(pl_fma)(a, a, sum); break;
    case PL_SUM_SCALED: next = TYPED(pl_add_square)(sum, a, terms.bin); break;
    case PL_SUM_SWAPPED: next = TYPED(pl_fma)(TYPED(pl_swap)(a), AT(terms.b, i, count), sum); break;
    case PL_SUM_PAIRED: next = TYPED(pl_fma)(a, TYPED(pl_swap)(AT(terms.b, i, count)), sum); break;
    default: next = TYPED(pl_fma)(a, AT(terms.b, i, count), sum);
    }
    return TYPED(pl_first_lanes)(count, next, sum);
}

/* The sums of a pair follow each other. */
PL_INLINE void TYPED(add_to_way)(VECTOR *sums, int way, int ways, int form, struct terms terms,
                                 int i, int count)
{
    const bool paired = form == PL_SUM_PAIRED;
    sums[way] = TYPED(add_term)(sums[way], paired ? PL_SUM_PRODUCT : form, terms, i, count);
    if (paired)
        sums[ways + way] = TYPED(add_term)(sums[ways + way], form, terms, i, count);
}

/* The first register goes to the first way. */
PL_INLINE void TYPED(add_in_ways)(VECTOR *sums, int ways, int form, struct terms terms, int lanes)
{
    const int count = form == PL_SUM_PAIRED ? 2 * ways : ways;
    VECTOR held[PL_MAX_WAYS];
    int i = 0;
#pragma GCC unroll 8
    for (int way = 0; way < count; way++)
        held[way] = sums[way];
    for (int end = lanes & -(ways * LANES); i != end; i += ways * LANES) {
#pragma GCC unroll 8
        for (int way = 0; way < ways; way++)
            TYPED(add_to_way)(held, way, ways, form, terms, i + way * LANES, LANES);
    }
#pragma GCC unroll 8
    for (int way = 0; way < ways; way++, i += LANES) {
        if (i + LANES > lanes) {
            if (i < lanes)
                TYPED(add_to_way)(held, way, ways, form, terms, i, pl_part(lanes - i, LANES));
            break;
        }
        TYPED(add_to_way)(held, way, ways, form, terms, i, LANES);
    }
#pragma GCC unroll 8
    for (int way = 0; way < count; way++)
        sums[way] = held[way];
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

/* Squares, which norms need at length, have a loop for each number of ways. */
PL_APART void TYPED(add_terms)(pl_bits *into, int ways, int form, const char *a, const char *b,
                               int lanes, int bin)
{
#define IN_WAYS(form, count)                                 \
    case (count)*PL_LOOP_FORM_COUNT + (form):                \
        TYPED(add_in_ways)(sums, count, form, terms, lanes); \
        return
#define IN_TURN(form) \
    case form: TYPED(add_in_turn)(sums, ways, form, terms, lanes); return
    VECTOR *sums = (VECTOR *)into;
    const struct terms terms = {a, b, bin};
    switch (ways * PL_LOOP_FORM_COUNT + form) {

        IN_WAYS(PL_SUM_SQUARE, 8);
        IN_WAYS(PL_SUM_SQUARE, 4);
        IN_WAYS(PL_SUM_SQUARE, 2);
        IN_WAYS(PL_SUM_SQUARE, 1);

    default: break;
    }
    switch (form) {
        IN_TURN(PL_SUM_ALONE);
        IN_TURN(PL_SUM_ABSOLUTE);
        IN_TURN(PL_SUM_SQUARE);
        IN_TURN(PL_SUM_SCALED);
        IN_TURN(PL_SUM_PRODUCT);
        IN_TURN(PL_SUM_SWAPPED);
        IN_TURN(PL_SUM_LARGEST);
    default: /* a pair has four ways for each sum, also in a short block that uses one */
        TYPED(add_in_turn)(sums, ways, PL_SUM_PRODUCT, terms, lanes);
        TYPED(add_in_turn)(sums + 4, ways, PL_SUM_PAIRED, terms, lanes);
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

/* All of a block that is longer than a tile, for a kernel that is only this sum or pair of sums. */
PL_INLINE void TYPED(sum_block)(int ways, int form, struct terms terms, int lanes,
                                int element_lanes, bool norm, struct pl_state *states)
{
    const int pairs = form == PL_SUM_PAIRED ? 2 : 1;
    VECTOR sums[PL_MAX_WAYS] = {{0}};
    int head = (int)pl_to_aligned(terms.a, sizeof(REAL), LANES) & -element_lanes;
    if (head > 0 && lanes >= PL_PEEL_STEPS * LANES) {
        for (int i = 0; i < pairs; i++) {
            int own = pairs == 2 && i == 0 ? PL_SUM_PRODUCT : form;
            VECTOR sum = TYPED(add_term)((VECTOR){0}, own, terms, 0, pl_part(head, LANES));
            sums[i * ways + ways - 1] = TYPED(pl_rotate)(sum, head);
        }
        terms.a += (size_t)head * sizeof(REAL);
        terms.b += (size_t)head * sizeof(REAL);
        lanes -= head;
    }
    TYPED(add_in_ways)(sums, ways, form, terms, lanes);
    for (int i = 0; i < pairs; i++)
        states[i] = TYPED(pl_fold_sum)(TYPED(fold_ways)((pl_bits *)&sums[i * ways], ways),
                                       norm ? 1 : element_lanes);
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

/* The start of the first run of lanes that holds the largest term, NaNs aside. Finding positions
 * costs several times as much as this. */
PL_INLINE int TYPED(best_run)(const char *a, MASK keep, int lanes, int element_lanes)
{
    const int whole = lanes & -(RUN * LANES);
    REAL top = -INFINITY;
    int best = 0;
    for (int start = 0; start < lanes; start += RUN * LANES) {
        VECTOR even = TYPED(pl_splat)(-INFINITY), odd = even;
        if (start < whole) {
#pragma GCC unroll 8
            for (int i = 0; i < RUN * LANES; i += 2 * LANES) {
                even = TYPED(pl_max)(TYPED(candidate)(a, keep, start + i, LANES), even);
                odd = TYPED(pl_max)(TYPED(candidate)(a, keep, start + i + LANES, LANES), odd);
            }
        }
        for (int i = start; start == whole && i < lanes; i += LANES) {
            int part = lanes - i < LANES ? lanes - i : LANES;
            VECTOR v = TYPED(pl_first_lanes)(part, TYPED(candidate)(a, keep, i, part), even);
            even = TYPED(pl_max)(v, even);
        }
        REAL own = TYPED(pl_largest)(TYPED(pl_max)(even, odd), element_lanes)[0];
        best = own > top ? start : best;
        top = own > top ? own : top;
    }
    return best;
}

/* The terms start at element `first`. A carried value is read from b once its position is known. */
static struct pl_state TYPED(argmax)(const char *a, const char *b, bool absolute, int lanes,
                                     int element_lanes, int64_t first)
{
    const MASK keep = TYPED(kept_bits)(absolute);
    const int shift = element_lanes - 1;
    bool nan_wins = first == 0 && isnan(AT(a, 0, 1)[0]);
    int start =
        nan_wins || lanes <= RUN * LANES ? 0 : TYPED(best_run)(a, keep, lanes, element_lanes);
    int end = lanes - start < RUN * LANES ? lanes : start + RUN * LANES;
    TYPED(pl_best) best = TYPED(pl_no_best)();
    MASK here = TYPED(pl_positions)(element_lanes);
    for (int i = start; i < end; i += LANES, here += LANES >> shift) {
        VECTOR v = TYPED(candidate)(a, keep, i, end - i < LANES ? end - i : LANES);
        TYPED(pl_argmax)(&best, v, here, end - i < LANES ? end - i : LANES, first + i == 0);
    }
    struct pl_state state = TYPED(pl_fold_best)(best, element_lanes, first + (start >> shift));
    if (b)
        state.sum[1] = AT(b, (state.at - first) << shift, 1)[0];
    return state;
}

#undef LANES
#undef AT
#undef RUN
#undef REAL
#undef VECTOR
#undef MASK
#undef TYPED
