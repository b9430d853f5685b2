/* The tile evaluator's SIMD loops in one precision. tile_run.c includes this once for each. A count
 * of lanes is rounded up to whole registers. */

#define LANES (int)(PL_BYTES / sizeof(REAL))
#define AT(tile) ((VECTOR)pl_load((tile) + (size_t)i * sizeof(REAL), PL_BYTES))
#define EACH_REGISTER(value)               \
    for (int i = 0; i < lanes; i += LANES) \
    pl_store(to + (size_t)i * sizeof(REAL), PL_BYTES, (pl_bits)(value), false)

static void TYPED(fill)(char *to, const struct pl_node *node, struct pair value, int lanes)
{
    VECTOR v = node->kind == PL_CONDITION
                   ? (VECTOR)TYPED(pl_truth)(value.lane[0] != 0)
                   : TYPED(pl_splat2)((REAL)value.lane[0], (REAL)value.lane[1]);
    EACH_REGISTER(v);
}

static void TYPED(operate)(int op, char *to, const char *a, const char *b, const char *c, int lanes)
{
    switch (op) {
    case PL_RE: EACH_REGISTER(TYPED(pl_re)(AT(a))); break;
    case PL_IM: EACH_REGISTER(TYPED(pl_im)(AT(a))); break;
    case PL_SWAP: EACH_REGISTER(TYPED(pl_swap)(AT(a))); break;
    case PL_CONJ: EACH_REGISTER(TYPED(pl_conj)(AT(a))); break;
    case PL_PAIR: EACH_REGISTER(TYPED(pl_pair)(AT(a), AT(b))); break;
    case PL_NEG: EACH_REGISTER(-AT(a)); break;
    case PL_ABS: EACH_REGISTER(TYPED(pl_abs)(AT(a))); break;
    case PL_SQRT: EACH_REGISTER(TYPED(pl_sqrt)(AT(a))); break;
    case PL_FLOOR: EACH_REGISTER(TYPED(pl_floor)(AT(a))); break;
    case PL_LOGB: EACH_REGISTER(TYPED(pl_logb)(AT(a))); break;
    case PL_ADD: EACH_REGISTER(AT(a) + AT(b)); break;
    case PL_SUB: EACH_REGISTER(AT(a) - AT(b)); break;
    case PL_MUL: EACH_REGISTER(AT(a) * AT(b)); break;
    case PL_DIV: EACH_REGISTER(AT(a) / AT(b)); break;
    case PL_MIN: EACH_REGISTER(TYPED(pl_min)(AT(a), AT(b))); break;
    case PL_MAX: EACH_REGISTER(TYPED(pl_max)(AT(a), AT(b))); break;
    case PL_LDEXP: EACH_REGISTER(TYPED(pl_ldexp)(AT(a), AT(b))); break;
    case PL_FMA: EACH_REGISTER(TYPED(pl_fma)(AT(a), AT(b), AT(c))); break;
    case PL_SELECT: EACH_REGISTER(TYPED(pl_select)((MASK)AT(a), AT(b), AT(c))); break;
    case PL_EQ: EACH_REGISTER(AT(a) == AT(b)); break;
    case PL_LT: EACH_REGISTER(AT(a) < AT(b)); break;
    case PL_LE: EACH_REGISTER(AT(a) <= AT(b)); break;
    case PL_AND: EACH_REGISTER((MASK)AT(a) & (MASK)AT(b)); break;
    case PL_OR: EACH_REGISTER((MASK)AT(a) | (MASK)AT(b)); break;
    default: EACH_REGISTER(~(MASK)AT(a));
    }
}

/* Each lane twice, in place; and every second lane. */
static void TYPED(spread)(char *to, int lanes)
{
    for (int i = (lanes - 1) / LANES * LANES; i >= 0; i -= LANES) {
        VECTOR v = (VECTOR)pl_load(to + (size_t)i / 2 * sizeof(REAL), PL_BYTES / 2);
        pl_store(to + (size_t)i * sizeof(REAL), PL_BYTES, (pl_bits)TYPED(pl_spread)(v), false);
    }
}

static void TYPED(pack)(char *to, const char *from, int lanes)
{
    for (int i = 0; i < lanes; i += LANES)
        pl_store(to + (size_t)i / 2 * sizeof(REAL), PL_BYTES / 2, (pl_bits)TYPED(pl_pack)(AT(from)),
                 false);
}

/* Adds a, or a * b, to the accumulators in turn. The tile starts `done` lanes into its block. */
static void TYPED(add_terms)(VECTOR *sums, int ways, int64_t done, const char *a, const char *b,
                             int lanes)
{
    for (int way = 0; way < ways && way * LANES < lanes; way++) {
        VECTOR *slot = &sums[(done / LANES + way) & (ways - 1)], sum = *slot;
        int i = way * LANES;
        if (b)
            for (; i + LANES <= lanes; i += ways * LANES)
                sum = TYPED(pl_fma)(AT(a), AT(b), sum);
        for (; i < lanes; i += ways * LANES) {
            VECTOR next = sum + AT(a);
            if (b)
                next = TYPED(pl_fma)(AT(a), AT(b), sum);
            sum = TYPED(pl_first_lanes)(lanes - i < LANES ? lanes - i : LANES, next, sum);
        }
        *slot = sum;
    }
}

static struct pl_state TYPED(fold_terms)(VECTOR *sums, int ways, int element_lanes)
{
    for (int half = ways / 2; half > 0; half /= 2)
        for (int way = 0; way < half; way++)
            sums[way] += sums[way + half];
    return TYPED(pl_fold_sum)(sums[0], element_lanes);
}

PL_INLINE struct pl_state TYPED(sum_squares)(const char *a, int lanes, int copies, int bin)
{
    VECTOR sum = {0};
    for (int i = 0; i < lanes; i += LANES)
        sum = TYPED(pl_first_lanes)(lanes - i < LANES ? lanes - i : LANES,
                                    TYPED(pl_add_square)(sum, AT(a), bin), sum);
    return TYPED(pl_fold_norm)(sum, copies, bin);
}

/* The values are still in their tile, so a sum that leaves its range can be done again. */
static struct pl_state TYPED(norm)(const char *a, int lanes, int copies)
{
    struct pl_state plain = TYPED(sum_squares)(a, lanes, copies, PL_NORM_MIDDLE);
    int bin = pl_norm_bin(PRECISION, plain.sum[0]);
    return bin == PL_NORM_MIDDLE ? plain : TYPED(sum_squares)(a, lanes, copies, bin);
}

static struct pl_state TYPED(argmax)(const char *a, int lanes, int element_lanes, int64_t first)
{
    TYPED(pl_best) best = TYPED(pl_no_best)();
    MASK here = TYPED(pl_positions)(element_lanes);
    for (int i = 0; i < lanes; i += LANES, here += LANES / element_lanes)
        TYPED(pl_argmax)(&best, AT(a), here, lanes - i < LANES ? lanes - i : LANES, first + i == 0);
    return TYPED(pl_fold_best)(best, element_lanes, first);
}

#undef LANES
#undef AT
#undef EACH_REGISTER
#undef REAL
#undef VECTOR
#undef MASK
#undef PRECISION
#undef TYPED
