/* The lane operations and accumulators of one precision. simd.h includes this once for f32 and
 * once for f64: TYPED(pl_abs) is pl_abs_f32, then pl_abs_f64. */

#define LANES (int)(PL_BYTES / sizeof(REAL))
#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE(a, b, F, x) __builtin_shufflevector(a, b, EACH (F, x))
#else
#define SHUFFLE(a, b, F, x) __builtin_shuffle(a, b, (MASK){EACH (F, x)})
#endif
#define SAME(i, x) (x)
#define NUMBER(i, _) (i)
#define FLIP(i, bit) (((i) ^ (bit)) % LANES)
#define PART(i, part) ((i) / 2 * 2 + (part))
#define BLEND(i, _) ((i) + (i) % 2 * LANES)
#define HALVE(i, _) ((i) / 2)
#define DOUBLE(i, _) ((i)*2 % LANES)
#define APPLY(i, function) (REAL) function((double)v[i])
#define SCALE(i, _) (REAL) pl_ldexp(v[i], e[i])

PL_INLINE VECTOR TYPED(pl_splat)(REAL x)
{
    return (VECTOR){EACH (SAME, x)};
}

/* Keeps a loaded value in its register. GCC would load it again for each use, which costs a fifth
 * of the speed in L2. */
PL_INLINE VECTOR TYPED(pl_once)(VECTOR v)
{
#if PL_BYTES > 16 && !defined(__clang__)
    PL_HIDE(v);
#endif
    return v;
}

/* v, of which the compiler knows nothing. */
PL_INLINE VECTOR TYPED(pl_hidden)(VECTOR v)
{
    PL_HIDE(v);
    return v;
}

PL_INLINE VECTOR TYPED(pl_pair)(VECTOR a, VECTOR b)
{
    return SHUFFLE(a, b, BLEND, 0);
}

PL_INLINE VECTOR TYPED(pl_splat2)(REAL even, REAL odd)
{
    return TYPED(pl_pair)(TYPED(pl_splat)(even), TYPED(pl_splat)(odd));
}

PL_INLINE MASK TYPED(pl_truth)(int holds)
{
    return (MASK){EACH (SAME, -holds)};
}

PL_INLINE VECTOR TYPED(pl_re)(VECTOR v)
{
    return SHUFFLE(v, v, PART, 0);
}

PL_INLINE VECTOR TYPED(pl_im)(VECTOR v)
{
    return SHUFFLE(v, v, PART, 1);
}

PL_INLINE VECTOR TYPED(pl_swap)(VECTOR v)
{
    return SHUFFLE(v, v, FLIP, 1);
}

/* The low lanes, each twice; and back. */
PL_INLINE VECTOR TYPED(pl_spread)(VECTOR v)
{
    return SHUFFLE(v, v, HALVE, 0);
}

PL_INLINE VECTOR TYPED(pl_pack)(VECTOR v)
{
    return SHUFFLE(v, v, DOUBLE, 0);
}

PL_INLINE VECTOR TYPED(pl_conj)(VECTOR v)
{
    return (VECTOR)((MASK)v ^ (MASK)TYPED(pl_splat2)(0, (REAL)-0.0));
}

PL_INLINE VECTOR TYPED(pl_or_zero)(MASK keep, VECTOR v)
{
    return (VECTOR)(keep & (MASK)v);
}

PL_INLINE VECTOR TYPED(pl_abs)(VECTOR v)
{
    return TYPED(pl_or_zero)(~(MASK)TYPED(pl_splat)((REAL)-0.0), v);
}

PL_INLINE VECTOR TYPED(pl_copysign)(VECTOR size, VECTOR sign)
{
    return (VECTOR)((MASK)TYPED(pl_abs)(size) | ((MASK)sign & (MASK)TYPED(pl_splat)((REAL)-0.0)));
}

/* a < b and a <= b, but with no exception for a quiet NaN. */
#if PL_BYTES > 16
PL_INLINE MASK TYPED(pl_lt)(VECTOR a, VECTOR b)
{
    return (MASK)TYPED(pl_compare)(a, b, _CMP_LT_OQ);
}

PL_INLINE MASK TYPED(pl_le)(VECTOR a, VECTOR b)
{
    return (MASK)TYPED(pl_compare)(a, b, _CMP_LE_OQ);
}
#else
PL_INLINE MASK TYPED(pl_lt)(VECTOR a, VECTOR b)
{
    const MASK numbers = (MASK)(a == a) & (MASK)(b == b); // NOLINT(misc-redundant-expression)
    a = TYPED(pl_or_zero)(numbers, a), b = TYPED(pl_or_zero)(numbers, b);
    PL_HIDE(a);
    PL_HIDE(b);
    return (MASK)(a < b);
}

PL_INLINE MASK TYPED(pl_le)(VECTOR a, VECTOR b)
{
    return TYPED(pl_lt)(a, b) | (MASK)(a == b);
}
#endif

PL_INLINE VECTOR TYPED(pl_min)(VECTOR a, VECTOR b)
{
    return TYPED(pl_select)((MASK)(a < b), a, b);
}

#include "cpu/simd/exp-inl.h"

static inline VECTOR TYPED(pl_math_lanes)(int function, VECTOR a, VECTOR b)
{
    for (int i = 0; i < LANES; i++)
        a[i] = (REAL)pl_math(function, a[i], b[i]);
    return a;
}

PL_INLINE VECTOR TYPED(pl_borrowed)(const struct pl_routines *routines, int function, VECTOR a,
                                    VECTOR b)
{
    void (*const routine)(void) = routines ? routines->of[function][sizeof(REAL) == 8] : NULL;
    if (PL_RARELY(!routine))
        return TYPED(pl_math_lanes)(function, a, b);
    return pl_takes_two(function) ? ((VECTOR(*)(VECTOR, VECTOR))routine)(a, b)
                                  : ((VECTOR(*)(VECTOR))routine)(a);
}

/* Function number `function` of PL_MATH_FUNCTIONS; one of a single argument ignores b. Without
 * `routines`, a borrowed one is the C library's, lane by lane. */
PL_INLINE VECTOR TYPED(pl_math)(const struct pl_routines *routines, int function, VECTOR a,
                                VECTOR b)
{
    switch (function) {
    case PL_MATH_exp: return TYPED(pl_exp)(a);
    case PL_MATH_log: return TYPED(pl_log)(a);
    case PL_MATH_sin:
    case PL_MATH_cos: return TYPED(pl_sin_or_cos)(function, a);
    case PL_MATH_atan: return TYPED(pl_atan2)(a, TYPED(pl_splat)(1));
    case PL_MATH_atan2: return TYPED(pl_atan2)(a, b);
    case PL_MATH_fmod: return TYPED(pl_fmod)(a, b);
    default: return TYPED(pl_borrowed)(routines, function, a, b);
    }
}

/* The same as a call, for a long formula. */
__attribute__((unused)) PL_APART VECTOR TYPED(pl_math_apart)(const struct pl_routines *routines,
                                                             int function, VECTOR a, VECTOR b)
{
    return TYPED(pl_math)(routines, function, a, b);
}

/* A multiply-add that rounds once on every ISA. */
PL_INLINE VECTOR TYPED(pl_exact_fma)(VECTOR a, VECTOR b, VECTOR c)
{
    if (PL_HAS_FMA)
        return TYPED(pl_fma)(a, b, c);
    for (int i = 0; i < LANES; i++)
        a[i] = sizeof(REAL) == 8 ? (REAL)pl_fma(a[i], b[i], c[i], true)
                                 : pl_fmaf((float)a[i], (float)b[i], (float)c[i], true);
    return a;
}

/* ---- Sums ---- */

PL_INLINE VECTOR TYPED(pl_add)(VECTOR a, VECTOR b)
{
    return a + b;
}

/* The first `count` lanes of a, and the rest of b. */
PL_INLINE VECTOR TYPED(pl_first_lanes)(int count, VECTOR a, VECTOR b)
{
    if (count == LANES)
        return a;
    return TYPED(pl_select)((MASK){EACH (NUMBER, 0)} < (MASK){EACH (SAME, count)}, a, b);
}

/* The terms of a padded step: copies of a term could make a sum overflow. */
PL_INLINE VECTOR TYPED(pl_unpad)(int count, VECTOR v)
{
    return TYPED(pl_first_lanes)(count, v, (VECTOR){0});
}

/* Lane `count` becomes lane 0. */
PL_INLINE VECTOR TYPED(pl_rotate)(VECTOR v, int64_t count)
{
#if defined(__clang__)
    const VECTOR twice[2] = {v, v};
    memcpy(&v, (const REAL *)twice + count, sizeof v);
    return v;
#else
    return __builtin_shuffle(v, (MASK){EACH (NUMBER, 0)} + (int)count);
#endif
}

/* Folds in halves, until `lanes` are left. */
PL_INLINE struct pl_state TYPED(pl_fold_sum)(VECTOR v, int lanes)
{
    if (LANES > 8)
        v += SHUFFLE(v, v, FLIP, 8);
    if (LANES > 4)
        v += SHUFFLE(v, v, FLIP, 4);
    if (LANES > 2)
        v += SHUFFLE(v, v, FLIP, 2);
    if (lanes == 1)
        return (struct pl_state){{v[0] + v[1], 0, 0}, 0};
    return (struct pl_state){{v[0], v[1], 0}, 0};
}

/* |v|; or if that is huge or NaN, about a limit whose square is out of a norm's range, and yet far
 * from overflow. It works on 32-bit words, which raises nothing. */
PL_INLINE VECTOR TYPED(pl_clamp)(VECTOR v)
{
    const bool is_f64 = sizeof(REAL) == 8;
    const pl_mf32 size = (pl_mf32)TYPED(pl_abs)(v);
    const pl_mf32 limit = (pl_mf32)TYPED(pl_splat)(is_f64 ? (REAL)0x1.000007FFFFFFFp490 : 0x1p50F);
#if PL_BYTES == 64
    return (VECTOR)_mm512_min_epi32((__m512i)size, (__m512i)limit);
#elif PL_BYTES == 32
    return (VECTOR)_mm256_min_epi32((__m256i)size, (__m256i)limit);
#else
    return (VECTOR)(size ^ ((size ^ limit) & (size > limit)));
#endif
}

PL_INLINE VECTOR TYPED(pl_add_square)(VECTOR sum, VECTOR v, int bin)
{
    if (!__builtin_constant_p(bin) || bin != PL_NORM_MIDDLE)
        v *= (REAL)pl_norm_scale(sizeof(REAL) == 8, bin);
    return TYPED(pl_fma)(v, v, sum);
}

/* `copies` is 2 if each square stands in both lanes of its element. */
PL_INLINE struct pl_state TYPED(pl_fold_norm)(VECTOR v, int copies, int bin)
{
    struct pl_state state = {{0, 0, 0}, 0};
    state.sum[bin] = TYPED(pl_fold_sum)(v, copies).sum[0];
    return state;
}

/* Adds the squares of `count` lanes to a segment's sum. If the step is `cut`, its last `head` lanes
 * start the `next` one. */
PL_INLINE void TYPED(pl_add_square_to_segments)(VECTOR *sum, VECTOR *next, VECTOR v, int count,
                                                bool cut, int head)
{
    const VECTOR zero = {0};
    if (cut) {
        *next = TYPED(pl_first_lanes)(count, TYPED(pl_fma)(v, v, zero), zero);
        count = LANES - head;
        *next = TYPED(pl_first_lanes)(count, zero, *next);
    }
    *sum = TYPED(pl_first_lanes)(count, TYPED(pl_fma)(v, v, *sum), *sum);
}

/* Adds a segment's sum of squares to a state; or if it left its range, its terms, scaled. */
PL_INLINE void TYPED(pl_settle_norm)(const struct pl_runtime *runtime, VECTOR squares,
                                     struct pl_terms terms, struct pl_state *state)
{
    const double sum = TYPED(pl_fold_sum)(squares, terms.element_lanes).sum[0];
    const int bin = pl_norm_bin(sizeof(REAL) == 8, sum);
    if (PL_LIKELY(bin == PL_NORM_MIDDLE))
        state->sum[PL_NORM_MIDDLE] += sum;
    else
        runtime->settle(bin == PL_NORM_BIG ? PL_BIG_SQUARES : PL_SMALL_SQUARES, &terms, state);
}

/* ---- Positions ---- */

/* For each lane, its largest value, where that was first seen, and another value from there. */
typedef struct {
    VECTOR value;
    MASK at;
    VECTOR carry;
} TYPED(pl_best);

PL_INLINE TYPED(pl_best) TYPED(pl_no_best)(void)
{
    return (TYPED(pl_best)){TYPED(pl_splat)(-INFINITY), {0}, {0}};
}

PL_INLINE MASK TYPED(pl_positions)(int lanes)
{
    return lanes == 1 ? (MASK){EACH (NUMBER, 0)} : (MASK){EACH (HALVE, 0)};
}

/* A NaN never wins, except in the vector's `first` place, where it counts as infinity. */
PL_INLINE void TYPED(pl_argmax)(TYPED(pl_best) * best, VECTOR v, MASK here, int count, bool first)
{
    if (first && isnan(v[0]))
        v = TYPED(pl_first_lanes)(1, TYPED(pl_splat)(INFINITY), v);
    v = TYPED(pl_first_lanes)(count, v, best->value);
    best->at = (MASK)TYPED(pl_select)((MASK)(v > best->value), (VECTOR)here, (VECTOR)best->at);
    best->value = TYPED(pl_max)(v, best->value);
}

/* Comes before pl_argmax on the same values, where a value is carried. The first element's is kept
 * whatever its size, at a position of -1 so that it wins the ties among infinities. */
PL_INLINE void TYPED(pl_carry)(TYPED(pl_best) * best, VECTOR v, VECTOR carry, int count, bool first)
{
    v = TYPED(pl_first_lanes)(count, v, best->value);
    best->carry = TYPED(pl_select)((MASK)(v > best->value), carry, best->carry);
    if (first) {
        best->carry[0] = carry[0];
        best->at[0] = -1;
    }
}

PL_INLINE TYPED(pl_best) TYPED(pl_better)(TYPED(pl_best) a, TYPED(pl_best) b)
{
    MASK wins = (MASK)(b.value > a.value) | ((MASK)(b.value == a.value) & (MASK)(b.at < a.at));
    return (TYPED(pl_best)){TYPED(pl_max)(b.value, a.value),
                            (MASK)TYPED(pl_select)(wins, (VECTOR)b.at, (VECTOR)a.at),
                            TYPED(pl_select)(wins, b.carry, a.carry)};
}

/* The largest of the first lanes of all elements, in every lane. No lane is a NaN. */
PL_INLINE VECTOR TYPED(pl_largest)(VECTOR v, int lanes)
{
    if (LANES > 8)
        v = TYPED(pl_max)(v, SHUFFLE(v, v, FLIP, 8));
    if (LANES > 4)
        v = TYPED(pl_max)(v, SHUFFLE(v, v, FLIP, 4));
    if (LANES > 2)
        v = TYPED(pl_max)(v, SHUFFLE(v, v, FLIP, 2));
    if (lanes == 1)
        return TYPED(pl_max)(v, SHUFFLE(v, v, FLIP, 1));
    return TYPED(pl_re)(v);
}

PL_INLINE struct pl_state TYPED(pl_fold_best)(TYPED(pl_best) best, int lanes, int64_t first)
{
    /* Taken from the bits of 1.0, positions become normal numbers, the earliest the largest. */
    const MASK one = (MASK)TYPED(pl_splat)(1);
    VECTOR top = TYPED(pl_largest)(best.value, lanes);
    VECTOR early = TYPED(pl_or_zero)((MASK)(best.value == top), (VECTOR)(one - best.at));
    MASK at = one - (MASK)TYPED(pl_largest)(early, lanes);
    return (struct pl_state){{top[0], 0, 0}, first + at[0]};
}

PL_INLINE struct pl_state TYPED(pl_fold_carry)(TYPED(pl_best) best, int lanes, int64_t first)
{
    struct pl_state state = TYPED(pl_fold_best)(best, lanes, first);
    for (int i = 0; i < LANES; i += lanes)
        if (best.value[i] == state.sum[0] && first + best.at[i] == state.at)
            state.sum[1] = best.carry[i];
    state.at = state.at < 0 ? 0 : state.at;
    return state;
}

/* ---- Largest values ---- */

/* Takes in the first `count` lanes of v. A NaN sets all bits of its lane, and they stay. */
PL_INLINE VECTOR TYPED(pl_largest_step)(VECTOR largest, VECTOR v, int count)
{
    v = TYPED(pl_first_lanes)(count, v, largest);
    return (VECTOR)((MASK)TYPED(pl_max)(v, largest) |
                    (MASK)(v != v)); // NOLINT(misc-redundant-expression)
}

PL_INLINE VECTOR TYPED(pl_larger)(VECTOR a, VECTOR b)
{
    return TYPED(pl_largest_step)(a, b, LANES);
}

PL_INLINE struct pl_state TYPED(pl_fold_largest)(VECTOR v)
{
    if (LANES > 8)
        v = TYPED(pl_larger)(v, SHUFFLE(v, v, FLIP, 8));
    if (LANES > 4)
        v = TYPED(pl_larger)(v, SHUFFLE(v, v, FLIP, 4));
    if (LANES > 2)
        v = TYPED(pl_larger)(v, SHUFFLE(v, v, FLIP, 2));
    v = TYPED(pl_larger)(v, SHUFFLE(v, v, FLIP, 1));
    return (struct pl_state){{v[0], 0, 0}, 0};
}

#undef LANES
#undef SHUFFLE
#undef SAME
#undef NUMBER
#undef FLIP
#undef PART
#undef BLEND
#undef HALVE
#undef DOUBLE
#undef APPLY
#undef SCALE
#undef REAL
#undef VECTOR
#undef MASK
#undef EACH
#undef TYPED
