/* The tile evaluator's machine: one function with a label for each kind of step, so that the
 * accumulator and one sum stay in registers as the steps jump to each other. Steps are macros
 * because a function can hold neither a label nor eight variables of its caller. */
#ifndef PLAIT_CPU_TILE_MACHINE_H
#define PLAIT_CPU_TILE_MACHINE_H

#include "cpu/tile_frame.h"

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

/* A step that is done on memory, where the accumulator waits in `tile`: a call, or a sum of which
 * only some lanes count. Gives the next step's first cell. */
PL_APART const union cell *step_aside(const struct frame *frame, const struct pl_step *step,
                                      const union cell *cell, int64_t offset, pl_bits *tile)
{
    const char *args[3] = {0};
    for (int i = 0; i < 3; i++)
        args[i] = step->args[i].kind == PL_UNUSED ? args[0] : cell++->address + offset;
    if (step->action == PL_STEP_SUM)
        BY_PRECISION(step->precision, add_terms, sums_of(frame, step->node), frame->ways,
                     step->form, (const char *)tile, args[1], frame->partial, 0);
    else
        BY_PRECISION(step->precision, apply, &frame->tiles->ir->nodes[step->node], tile, args);
    return cell;
}

/* clang-format off */
#define EIGHT(F, ...)                                                                          \
    F(0, __VA_ARGS__) F(1, __VA_ARGS__) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__)  \
    F(5, __VA_ARGS__) F(6, __VA_ARGS__) F(7, __VA_ARGS__)
#define NEXT goto **next++;
#define AGAIN                                                                                  \
    offset += TILE_BYTES;                                                                      \
    if (!PL_LIKELY(offset != bytes)) goto done;                                                \
    cell = cells; next = first;                                                                \
    NEXT

/* Ends the work on one register before the next begins, or the compiler runs out of them. */
#if defined(__x86_64__)
#define SETTLE(v) PL_HIDE(v);
#else
#define SETTLE(v)
#endif

/* Argument i from each source, for register j. */
#define OPEN_N(i)
#define OPEN_A(i)
#define OPEN_V(i)
#define OPEN_S(i) const pl_bits s##i = broadcast(&cell++->scalar);
#define OPEN_M(i) const char *p##i = cell++->address + offset;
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
#define GET_X(T, i, j) (-pl_conj_##T(pl_im_##T(GET_M(T, i, j))))

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are the primary expressions above */
#define DO_CONVERT(T, acc, a, b, c) pl_convert_##T((other_##T)a)
#define DO_RE(T, acc, a, b, c) pl_re_##T(a)
#define DO_IM(T, acc, a, b, c) pl_im_##T(a)
#define DO_SWAP(T, acc, a, b, c) pl_swap_##T(a)
#define DO_CONJ(T, acc, a, b, c) pl_conj_##T(a)
#define DO_NEG(T, acc, a, b, c) -a
#define DO_ABS(T, acc, a, b, c) pl_abs_##T(a)
#define DO_SQRT(T, acc, a, b, c) pl_sqrt_##T(a)
#define DO_FLOOR(T, acc, a, b, c) pl_floor_##T(a)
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
#define STREAM_ONE(j, p, size) pl_stream(p + (size_t)(j) * (size), size, a##j);
#define SET_ONE(j, value) a##j = value;
#define MOVE(name, h, ONE)                                                                     \
    name##_##h: {                                                                              \
        char *p = cell++->address + (offset >> h);                                             \
        EIGHT(ONE, p, PL_BYTES >> h) NEXT                                                      \
    }
#define MOVES(h) MOVE(load, h, LOAD_ONE) MOVE(store, h, STORE_ONE) MOVE(stream, h, STREAM_ONE)
/* A load of narrow elements also does the conversion that follows. */
#define WIDEN_ONE(j, p, op, T)                                                                 \
    LOAD_ONE(j, p, PL_BYTES / 2) COMPUTE_ONE(j, T, op, A, N, N)
#define WIDEN(op, T)                                                                           \
    widen_##op: {                                                                              \
        const char *p = cell++->address + (offset >> 1);                                          \
        pl_prefetch(p, TILE_BYTES / 2);                                                        \
        EIGHT(WIDEN_ONE, p, op, T) next++; NEXT                                                \
    }
#define MOVE_LABELS(name) {&&name##_0, &&name##_1, &&name##_2, &&name##_3}

#define COMPUTE_ONE(j, T, op, x, y, z)                                                         \
    a##j = (pl_bits)(DO_##op(T, a##j, GET_##x(T, 0, j), GET_##y(T, 1, j), GET_##z(T, 2, j))); \
    SETTLE(a##j)
#define COMPUTE(name, T, op, x, y, z, END)                                                     \
    load_##name##_##T: {                                                                       \
        const char *p = cell++->address + offset;                                              \
        EIGHT(LOAD_ONE, p, PL_BYTES)                                                           \
    }                                                                                          \
    name##_##T: {                                                                              \
        OPEN_##x(0) OPEN_##y(1) OPEN_##z(2) EIGHT(COMPUTE_ONE, T, op, x, y, z) END             \
    }
#define BOTH(name, ...) COMPUTE(name, f32, __VA_ARGS__) COMPUTE(name, f64, __VA_ARGS__)
#define BOTH_LABELS(name) {{&&name##_f32, &&name##_f64}, {&&load_##name##_f32, &&load_##name##_f64}}
#define COMPUTES(op, x, y, z) BOTH(op##_##x##y##z, op, x, y, z, NEXT)
#define COMPUTE_LABELS(op, x, y, z) BOTH_LABELS(op##_##x##y##z),

/* The forms in which updates usually end also do the store that follows, and the jump back. */
#define STORING_FORMS(F)                                                                       \
    F(MUL, A, S, N) F(MUL, A, M, N) F(ADD, A, M, N) F(FMA, S, M, A) F(FMA, M, M, A)            \
    F(FMA, A, S, M) F(COMPLEX_FMA, S, M, S)
#define THEN_STORE { char *p = cell++->address + offset; EIGHT(STORE_ONE, p, PL_BYTES) } next++;
#define STORINGS(op, x, y, z)                                                                  \
    BOTH(op##_##x##y##z##_store, op, x, y, z, THEN_STORE NEXT)                                 \
    BOTH(op##_##x##y##z##_again, op, x, y, z, THEN_STORE AGAIN)
#define STORING_LABELS(op, x, y, z)                                                            \
    [PL_FORM_##op##_##x##y##z] = {BOTH_LABELS(op##_##x##y##z##_store),                         \
                                  BOTH_LABELS(op##_##x##y##z##_again)},

/* Register j goes to way j mod ways: of the resident sum, or of one in memory. */
#define TERM_ADD(T, sum, a, b) sum + a
#define TERM_MAX(T, sum, a, b) pl_largest_step_##T(sum, a, PL_BYTES / sizeof (a)[0])
#define TERM_FMA(T, sum, a, b) pl_fma_##T(a, b, sum)
#define ADD_ONE(j, sum, T, op, x, y)                                                           \
    sum = (pl_bits)(TERM_##op(T, (pl_v##T)sum, GET_##x(T, 0, j), GET_##y(T, 1, j)));          \
    SETTLE(sum)
#define ADD_IN_MEMORY(j, ways, ...)                                                            \
    if (j < ways) held[j % ways] = sums[j];                                                    \
    ADD_ONE(j, held[j % ways], __VA_ARGS__)                                                    \
    if (j + ways >= PL_TILE) sums[j % ways] = held[j % ways];
#define SUM_IN_MEMORY(ways, T, op, x, y)                                                       \
    sum_##op##x##y##_##ways##_##T: {                                                               \
        OPEN_##y(1)                                                                            \
        pl_bits held[ways], *sums = (pl_bits *)cell++->address;                                \
        EIGHT(ADD_IN_MEMORY, ways, T, op, x, y) NEXT                                           \
    }
#define SUM_RESIDENT(name, END, T, op, x, y)                                                   \
    sum_##op##x##y##_##name##_##T: {                                                               \
        OPEN_##y(1)                                                                            \
        ADD_ONE(0, r0, T, op, x, y) ADD_ONE(1, r1, T, op, x, y) ADD_ONE(2, r2, T, op, x, y)    \
        ADD_ONE(3, r3, T, op, x, y) ADD_ONE(4, r0, T, op, x, y) ADD_ONE(5, r1, T, op, x, y)    \
        ADD_ONE(6, r2, T, op, x, y) ADD_ONE(7, r3, T, op, x, y) END                            \
    }
#define SUM(...)                                                                               \
    SUM_IN_MEMORY(1, __VA_ARGS__) SUM_IN_MEMORY(2, __VA_ARGS__) SUM_IN_MEMORY(4, __VA_ARGS__)  \
    SUM_IN_MEMORY(8, __VA_ARGS__) SUM_RESIDENT(resident, NEXT, __VA_ARGS__)                    \
    SUM_RESIDENT(again, AGAIN, __VA_ARGS__)
#define SUMS(op, x, y, z) SUM(f32, op, x, y) SUM(f64, op, x, y)
#define SUM_LABEL(name) {&&sum_##name##_f32, &&sum_##name##_f64}
#define SUM_LABELS(op, x, y, z)                                                                \
    {SUM_LABEL(op##x##y##_1), SUM_LABEL(op##x##y##_2), SUM_LABEL(op##x##y##_4),                \
     SUM_LABEL(op##x##y##_8), SUM_LABEL(op##x##y##_resident), SUM_LABEL(op##x##y##_again)},
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

struct labels {
    const void *again, *store_again, *far, *splat, *aside, *loads[4], *stores[4], *streams[4];
    const void *widens[PL_FORM_COUNT];
    const void *computes[PL_FORM_COUNT][2][2];    /* by whether it loads, and by precision */
    const void *storings[PL_FORM_COUNT][2][2][2]; /* the same, after whether it is the last step */
    const void *sums[PL_SUM_FORM_COUNT][6][2];    /* by ways; then the resident, and that as last */
};

/* Runs the steps from `first` on `bytes` bytes of tiles. Without a frame it only gives its labels.
 */
PL_APART const struct labels *run_machine(const struct frame *frame, const void *const *first,
                                          int64_t bytes)
{
    /* clang-format off */
    static const struct labels labels = {
         &&again, &&store_again, &&far, &&splat, &&aside,
        MOVE_LABELS(load), MOVE_LABELS(store), MOVE_LABELS(stream),
        {[PL_FORM_DECODE_F16_ANN] = &&widen_DECODE_F16, [PL_FORM_CONVERT_ANN] = &&widen_CONVERT,
         [PL_FORM_DECODE_BF16_ANN] = &&widen_DECODE_BF16},
        {PL_FORMS(COMPUTE_LABELS)}, {STORING_FORMS(STORING_LABELS)}, {PL_SUM_FORMS(SUM_LABELS)}};
    if (!frame)
        return &labels;
    const union cell *const cells = (const union cell *)frame->space, *cell = cells;
    const void *const *next = first;
    pl_bits *resident = (pl_bits *)(frame->space + frame->tiles->space.resident);
    pl_bits a0 = {0}, a1 = a0, a2 = a0, a3 = a0, a4 = a0, a5 = a0, a6 = a0, a7 = a0;
    pl_bits r0 = resident[0], r1 = resident[1], r2 = resident[2], r3 = resident[3];
    int64_t offset = -frame->leap;
    NEXT

    MOVES(0) MOVES(1) MOVES(2) MOVES(3)
    WIDEN(DECODE_F16, f32) WIDEN(DECODE_BF16, f32) WIDEN(CONVERT, f64)
    PL_FORMS(COMPUTES)
    STORING_FORMS(STORINGS)
    PL_SUM_FORMS(SUMS)
far: /* on to the next strand, and from the last back to the first */
    offset += frame->leap;
    offset -= offset >= bytes ? bytes - TILE_BYTES : 0;
    for (uint64_t rest = frame->ahead; rest;) {
        int x = pl_take_bit(&rest);
        pl_prefetch(frame->data[x] + offset, TILE_BYTES);
    }
    NEXT
splat: {
        OPEN_S(0) EIGHT(SET_ONE, s0) NEXT
    }
aside: { /* nothing stays in a register, so that the call costs the other steps nothing */
        pl_bits tile[PL_TILE];
        EIGHT(STORE_ONE, (char *)tile, PL_BYTES)
        resident[0] = r0, resident[1] = r1, resident[2] = r2, resident[3] = r3;
        const int64_t step = next - first - 1 - (*first == &&far);
        cell = step_aside(frame, &frame->tiles->code.steps[step], cell, offset, tile);
        r0 = resident[0], r1 = resident[1], r2 = resident[2], r3 = resident[3];
        EIGHT(LOAD_ONE, (char *)tile, PL_BYTES) NEXT
    }
store_again:
    THEN_STORE
again:
    AGAIN
    /* clang-format on */
done:
    resident[0] = r0, resident[1] = r1, resident[2] = r2, resident[3] = r3;
    return NULL;
}

static bool is_plain_store(const struct pl_step *step, int mode)
{
    return step->action == PL_STEP_STORE && step->form == 0 &&
           !(mode == PL_STREAMED && step->streams);
}

static const void *address_of(const struct labels *labels, const struct pl_tiles *tiles,
                              const struct pl_step *step, int mode)
{
    const struct pl_step *last = &tiles->code.steps[tiles->code.step_count - 1];
    int form = step->form, f64 = step->precision == PLAIT_F64;
    int ways = step->node == tiles->code.resident ? 4 + (step == last) : __builtin_ctz(tiles->ways);
    switch (step->action) {
    case PL_STEP_LOAD: {
        const void *widen =
            form == 1 && step[1].action == PL_STEP_COMPUTE ? labels->widens[step[1].form] : NULL;
        return widen ? widen : labels->loads[form];
    }
    case PL_STEP_STORE:
        if (step == last && is_plain_store(step, mode))
            return labels->store_again;
        return mode == PL_STREAMED && step->streams ? labels->streams[form] : labels->stores[form];
    case PL_STEP_SPLAT: return labels->splat;
    case PL_STEP_COMPUTE:
    case PL_STEP_LOAD_COMPUTE: {
        bool loads = step->action == PL_STEP_LOAD_COMPUTE;
        const void *storing = labels->storings[form][step + 1 == last][loads][f64];
        return storing && is_plain_store(step + 1, mode) ? storing
                                                         : labels->computes[form][loads][f64];
    }
    case PL_STEP_SUM: return mode == PL_PARTIAL ? labels->aside : labels->sums[form][ways][f64];
    default: return labels->aside;
    }
}

/* With many steps to a stream, the CPU cannot look far enough ahead by itself. */
static bool is_heavy(const struct pl_tiles *tiles)
{
    const struct pl_tile_code *code = &tiles->code;
    return code->step_count + 2 * code->loop_count >
           __builtin_popcountll(code->loads | code->stores) + 1;
}

static void link_steps(const struct pl_tiles *tiles)
{
    const struct labels *labels = run_machine(NULL, NULL, 0);
    for (int mode = 0; mode < PL_MODES; mode++) {
        const void **address = tiles->addresses[mode];
        if (mode == PL_FAR || mode == PL_STREAMED)
            *address++ = labels->far;
        for (int i = 0; i < tiles->code.step_count; i++)
            *address++ = address_of(labels, tiles, &tiles->code.steps[i], mode);
        *address = labels->again;
    }
}

#endif
