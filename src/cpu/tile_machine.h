/* The tile evaluator's machine: one function with a label for each kind of step, so that the
 * accumulator and one sum stay in registers as the steps jump to each other. Steps are macros
 * because a function can hold neither a label nor eight variables of its caller. */
#ifndef PLAIT_CPU_TILE_MACHINE_H
#define PLAIT_CPU_TILE_MACHINE_H

PL_INLINE pl_bits broadcast(const pair *scalar)
{
#if PL_BYTES == 64
    return (pl_bits)_mm512_broadcast_f32x4((__m128)*scalar);
#elif PL_BYTES == 32
    return (pl_bits)_mm256_broadcast_pd((const __m128d *)scalar);
#else
    return (pl_bits)*scalar;
#endif
}

PL_INLINE char *locate(char *const *places, struct pl_place place, int64_t offset)
{
    return places[place.number] + (offset & place.moves);
}

/* In pieces of 16 bytes, so that vectors from malloc need not agree in their alignment. */
PL_INLINE void stream(char *to, int bytes, pl_bits v)
{
    if (bytes <= 16) {
        pl_stream(to, bytes, v);
        return;
    }
#if PL_BYTES == 64
    _mm_stream_si128((__m128i *)to, _mm512_castsi512_si128((__m512i)v));
    _mm_stream_si128((__m128i *)to + 1, _mm512_extracti32x4_epi32((__m512i)v, 1));
    if (bytes == 64) {
        _mm_stream_si128((__m128i *)to + 2, _mm512_extracti32x4_epi32((__m512i)v, 2));
        _mm_stream_si128((__m128i *)to + 3, _mm512_extracti32x4_epi32((__m512i)v, 3));
    }
#elif PL_BYTES == 32
    _mm_stream_si128((__m128i *)to, PL_LOW(v));
    _mm_stream_si128((__m128i *)to + 1, _mm256_extracti128_si256((__m256i)v, 1));
#endif
}

PL_INLINE void prefetch(const struct frame *frame, int64_t offset)
{
    const struct pl_tile_code *code = &frame->tiles->code;
    for (uint64_t rest = code->loads; rest;) {
        int x = pl_take_bit(&rest), halvings = code->halvings[x];
        const char *at = frame->places[x] + (offset >> halvings);
        if (halvings == 0)
            pl_prefetch(at, TILE_BYTES);
        else
            pl_prefetch(at, TILE_BYTES / 2);
    }
}

/* A step that is done on memory, where the accumulator waits in `tile`: a call, or a sum of which
 * only some lanes count. */
PL_APART void step_aside(const struct frame *frame, const struct pl_step *step, int64_t offset,
                         pl_bits *tile)
{
    if (step->action == PL_STEP_SUM) {
        const char *b =
            step->form < PL_SUM_PRODUCT ? NULL : locate(frame->places, step->args[1], 0);
        BY_PRECISION(step->precision, add_terms, sums_of(frame, step->node), frame->ways,
                     step->form, (const char *)tile, b, frame->partial, 0);
        return;
    }
    const struct pl_node *node = &frame->tiles->ir->nodes[step->node];
    const char *args[3];
    for (int i = 0; i < 3; i++)
        args[i] = locate(frame->places, step->args[node->args[i] == PL_NONE ? 0 : i], offset);
    BY_PRECISION(step->precision, apply, node, tile, args);
}

/* clang-format off */
#define EIGHT(F, ...)                                                                          \
    F(0, __VA_ARGS__) F(1, __VA_ARGS__) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__)  \
    F(5, __VA_ARGS__) F(6, __VA_ARGS__) F(7, __VA_ARGS__)
#define NEXT goto *(++step)->address;
#define NEXT_OR_AGAIN                                                                          \
    if (!step->last) NEXT                                                                      \
    offset += TILE_BYTES;                                                                      \
    if (offset == bytes) goto done;                                                            \
    step = first;                                                                              \
    goto *step->address;

/* Argument i from each source, for register j. */
#define OPEN_N(i)
#define OPEN_A(i)
#define OPEN_V(i)
#define OPEN_S(i) const pl_bits s##i = broadcast(&scalars[step->args[i].number]);
#define OPEN_M(i) const char *p##i = locate(places, step->args[i], offset);
#define OPEN_W OPEN_M
#define OPEN_R OPEN_M
#define OPEN_X OPEN_M
#define GET_N(T, i, j) 0
#define GET_A(T, i, j) (pl_v##T)a##j
#define GET_V(T, i, j) pl_swap_##T(GET_A(T, i, j))
#define GET_S(T, i, j) (pl_v##T)s##i
#define GET_M(T, i, j) (pl_v##T)pl_load(p##i + (size_t)(j) * PL_BYTES, PL_BYTES)
#define GET_W(T, i, j) pl_swap_##T(GET_M(T, i, j))
#define GET_R(T, i, j) pl_re_##T(GET_M(T, i, j))
#define GET_X(T, i, j) -pl_conj_##T(pl_im_##T(GET_M(T, i, j)))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are the primary expressions above */
#define DO_CONVERT(T, acc, a, b, c) pl_convert_##T((other_##T)a)
#define DO_RE(T, acc, a, b, c) pl_re_##T(a)
#define DO_IM(T, acc, a, b, c) pl_im_##T(a)
#define DO_SWAP(T, acc, a, b, c) pl_swap_##T(a)
#define DO_CONJ(T, acc, a, b, c) pl_conj_##T(a)
#define DO_NEG(T, acc, a, b, c) -a
#define DO_ABS(T, acc, a, b, c) pl_abs_##T(a)
#define DO_SQRT(T, acc, a, b, c) pl_sqrt_##T(a)
#define DO_NOT(T, acc, a, b, c) ~(pl_m##T)a
#define DO_SPREAD(T, acc, a, b, c) pl_spread_##T(a)
#define DO_PACK(T, acc, a, b, c) pl_pack_##T(a)
#define DO_DECODE_F16(T, acc, a, b, c) pl_from_f16(acc)
#define DO_DECODE_BF16(T, acc, a, b, c) pl_from_bf16(acc)
#define DO_ENCODE_F16(T, acc, a, b, c) pl_to_f16((pl_vf32)acc)
#define DO_ENCODE_BF16(T, acc, a, b, c) pl_to_bf16((pl_vf32)acc)
#define DO_PAIR(T, acc, a, b, c) pl_pair_##T(a, b)
#define DO_ADD(T, acc, a, b, c) a + b
#define DO_SUB(T, acc, a, b, c) a - b
#define DO_MUL(T, acc, a, b, c) a * b
#define DO_DIV(T, acc, a, b, c) a / b
#define DO_MIN(T, acc, a, b, c) pl_min_##T(a, b)
#define DO_MAX(T, acc, a, b, c) pl_max_##T(a, b)
#define DO_EQ(T, acc, a, b, c) a == b
#define DO_LT(T, acc, a, b, c) a < b
#define DO_LE(T, acc, a, b, c) a <= b
#define DO_AND(T, acc, a, b, c) (pl_m##T)a & (pl_m##T)b
#define DO_OR(T, acc, a, b, c) (pl_m##T)a | (pl_m##T)b
#define DO_FMA(T, acc, a, b, c) pl_fma_##T(a, b, c)
#define DO_SELECT(T, acc, a, b, c) pl_select_##T((pl_m##T)a, b, c)
#define DO_COMPLEX_FMA(T, acc, a, b, c) pl_fma_##T(c, pl_swap_##T(b), pl_fma_##T(a, b, (pl_v##T)acc))
#define DO_COMPLEX_MUL(T, acc, a, b, c) pl_fma_##T(c, pl_swap_##T(b), a * b)
typedef pl_vf64 other_f32;
typedef pl_vf32 other_f64;

#define LOAD_ONE(j, p, size) a##j = pl_load(p + (size_t)(j) * (size), size);
#define STORE_ONE(j, p, size) pl_store(p + (size_t)(j) * (size), size, a##j, false);
#define STREAM_ONE(j, p, size) stream(p + (size_t)(j) * (size), size, a##j);
#define SET_ONE(j, value) a##j = value;
#define MOVES(h)                                                                               \
    load_##h: {                                                                                \
        const char *p = locate(places, step->args[0], offset >> h);                            \
        EIGHT(LOAD_ONE, p, PL_BYTES >> h) NEXT                                                 \
    }                                                                                          \
    store_##h: {                                                                               \
        char *p = locate(places, step->args[0], offset >> h);                                  \
        if (PL_LIKELY(!(step->streams & streaming))) {                                         \
            EIGHT(STORE_ONE, p, PL_BYTES >> h) NEXT_OR_AGAIN                                   \
        }                                                                                      \
        EIGHT(STREAM_ONE, p, PL_BYTES >> h) NEXT_OR_AGAIN                                      \
    }

#define COMPUTE_ONE(j, T, op, x, y, z)                                                         \
    a##j = (pl_bits)(DO_##op(T, a##j, GET_##x(T, 0, j), GET_##y(T, 1, j), GET_##z(T, 2, j)));
#define COMPUTE(T, op, x, y, z)                                                                \
    load_##op##_##x##y##z##_##T: {                                                             \
        const char *p = locate(places, step->loaded, offset);                                  \
        EIGHT(LOAD_ONE, p, PL_BYTES)                                                           \
    }                                                                                          \
    op##_##x##y##z##_##T: {                                                                    \
        OPEN_##x(0) OPEN_##y(1) OPEN_##z(2) EIGHT(COMPUTE_ONE, T, op, x, y, z) NEXT            \
    }
#define COMPUTES(...) COMPUTE(f32, __VA_ARGS__) COMPUTE(f64, __VA_ARGS__)
#define COMPUTE_LABELS(op, x, y, z)                                                            \
    {{&&op##_##x##y##z##_f32, &&op##_##x##y##z##_f64},                                         \
     {&&load_##op##_##x##y##z##_f32, &&load_##op##_##x##y##z##_f64}},

/* Register j goes to way j mod ways: of the resident sum, or of one in memory. */
#define TERM_ADD(T, sum, a, b) sum + a
#define TERM_FMA(T, sum, a, b) pl_fma_##T(a, b, sum)
#define ADD_ONE(j, sum, T, op, x, y)                                                           \
    sum = (pl_bits)(TERM_##op(T, (pl_v##T)sum, GET_##x(T, 0, j), GET_##y(T, 1, j)));
#define ADD_IN_MEMORY(j, ways, ...)                                                            \
    if (j < ways) held[j % ways] = sums[j];                                                    \
    ADD_ONE(j, held[j % ways], __VA_ARGS__)                                                    \
    if (j + ways >= PL_TILE) sums[j % ways] = held[j % ways];
#define SUM_IN_MEMORY(ways, T, op, x, y)                                                       \
    sum_##x##y##_##ways##_##T: {                                                               \
        if (partial) goto aside;                                                               \
        pl_bits held[ways], *sums = all_sums + (size_t)step->node * ways;                      \
        OPEN_##y(1) EIGHT(ADD_IN_MEMORY, ways, T, op, x, y) NEXT_OR_AGAIN                      \
    }
#define SUM(T, op, x, y)                                                                       \
    SUM_IN_MEMORY(1, T, op, x, y) SUM_IN_MEMORY(2, T, op, x, y)                                \
    SUM_IN_MEMORY(4, T, op, x, y) SUM_IN_MEMORY(8, T, op, x, y)                                \
    sum_##x##y##_resident_##T: {                                                               \
        if (partial) goto aside;                                                               \
        OPEN_##y(1)                                                                            \
        ADD_ONE(0, r0, T, op, x, y) ADD_ONE(1, r1, T, op, x, y) ADD_ONE(2, r2, T, op, x, y)    \
        ADD_ONE(3, r3, T, op, x, y) ADD_ONE(4, r0, T, op, x, y) ADD_ONE(5, r1, T, op, x, y)    \
        ADD_ONE(6, r2, T, op, x, y) ADD_ONE(7, r3, T, op, x, y) NEXT_OR_AGAIN                  \
    }
#define SUMS(op, x, y, z) SUM(f32, op, x, y) SUM(f64, op, x, y)
#define SUM_LABEL(name) {&&sum_##name##_f32, &&sum_##name##_f64}
#define SUM_LABELS(op, x, y, z)                                                                \
    {SUM_LABEL(x##y##_1), SUM_LABEL(x##y##_2), SUM_LABEL(x##y##_4), SUM_LABEL(x##y##_8),       \
     SUM_LABEL(x##y##_resident)},
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

struct labels {
    const void *prefetch, *splat, *aside, *loads[4], *stores[4];
    const void *computes[PL_FORM_COUNT][2][2]; /* by whether it loads, and by precision */
    const void *sums[PL_SUM_FORM_COUNT][5][2]; /* by ways, the resident last */
};

/* Runs the steps on `bytes` bytes of whole tiles. Without a frame it only gives its labels. */
PL_APART const struct labels *run_machine(const struct frame *frame, int64_t bytes)
{
    static const struct labels labels = {&&prefetch,
                                         &&splat,
                                         &&aside,
                                         {&&load_0, &&load_1, &&load_2, &&load_3},
                                         {&&store_0, &&store_1, &&store_2, &&store_3},
                                         {PL_FORMS(COMPUTE_LABELS)},
                                         {PL_SUM_FORMS(SUM_LABELS)}};
    if (!frame)
        return &labels;
    const struct pl_step *first = frame->tiles->code.steps + !frame->prefetching, *step = first;
    char *const *places = frame->places;
    const pair *scalars = frame->scalars;
    const bool streaming = frame->streaming, partial = frame->partial;
    pl_bits *all_sums = frame->sums, *resident = frame->resident;
    pl_bits a0 = {0}, a1 = a0, a2 = a0, a3 = a0, a4 = a0, a5 = a0, a6 = a0, a7 = a0;
    pl_bits r0 = resident[0], r1 = resident[1], r2 = resident[2], r3 = resident[3];
    int64_t offset = 0;
    goto * step->address;

    /* clang-format off */
    MOVES(0) MOVES(1) MOVES(2) MOVES(3)
    PL_FORMS(COMPUTES)
    PL_SUM_FORMS(SUMS)
splat: {
        OPEN_S(0) EIGHT(SET_ONE, s0) NEXT
    }
prefetch:
    prefetch(frame, offset);
    NEXT
aside: { /* nothing stays in a register, so that the call costs the other steps nothing */
        char *tile = (char *)frame->tile;
        EIGHT(STORE_ONE, tile, PL_BYTES)
        resident[0] = r0, resident[1] = r1, resident[2] = r2, resident[3] = r3;
        step_aside(frame, step, offset, frame->tile);
        r0 = resident[0], r1 = resident[1], r2 = resident[2], r3 = resident[3];
        EIGHT(LOAD_ONE, tile, PL_BYTES) NEXT_OR_AGAIN
    }
    /* clang-format on */
done:
    resident[0] = r0, resident[1] = r1, resident[2] = r2, resident[3] = r3;
    return NULL;
}

static void link_steps(struct pl_tile_code *code, int ways)
{
    const struct labels *labels = run_machine(NULL, 0);
    for (struct pl_step *step = code->steps; step < code->steps + code->step_count; step++) {
        int form = step->form, f64 = step->precision == PLAIT_F64;
        switch (step->action) {
        case PL_STEP_PREFETCH: step->address = labels->prefetch; break;
        case PL_STEP_LOAD: step->address = labels->loads[form]; break;
        case PL_STEP_STORE: step->address = labels->stores[form]; break;
        case PL_STEP_SPLAT: step->address = labels->splat; break;
        case PL_STEP_COMPUTE: step->address = labels->computes[form][0][f64]; break;
        case PL_STEP_LOAD_COMPUTE: step->address = labels->computes[form][1][f64]; break;
        case PL_STEP_CALL: step->address = labels->aside; break;
        default:
            step->address =
                labels->sums[form][step->node == code->resident ? 4 : __builtin_ctz(ways)][f64];
        }
    }
}

#endif
