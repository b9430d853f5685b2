/* The instructions that have a result, in one precision. */

#define ARGUMENT(n)                                          \
    (VECTOR)(!(pl_arguments_of(op) >> (n)&1)  ? (pl_bits){0} \
             : splats >= 0 && splats >> (n)&1 ? splat##n     \
                                              : pl_load(from##n + (at & moves##n), PL_BYTES))

/* `op` is a constant, so all else folds away. */
PL_INLINE VECTOR TYPED(apply)(const struct pl_routines *routines, int op, int function, VECTOR a,
                              VECTOR b, VECTOR c, VECTOR d, VECTOR e)
{
    switch (op) {
    case PL_CONVERT: return TYPED(pl_convert)((OTHER)a);
    case PL_RE: return TYPED(pl_re)(a);
    case PL_IM: return TYPED(pl_im)(a);
    case PL_SWAP: return TYPED(pl_swap)(a);
    case PL_CONJ: return TYPED(pl_conj)(a);
    case PL_PAIR: return TYPED(pl_pair)(a, b);
    case PL_NEG: return -a;
    case PL_ABS: return TYPED(pl_abs)(a);
    case PL_SQRT: return TYPED(pl_sqrt)(a);
    case PL_FLOOR: return TYPED(pl_floor)(a);
    case PL_LOGB: return TYPED(pl_logb)(a);
    case PL_MATH: return TYPED(pl_math)(routines, function, a, b);
    case PL_ADD: return a + b;
    case PL_SUB: return a - b;
    case PL_MUL: return a * b;
    case PL_DIV: return a / b;
    case PL_MIN: return TYPED(pl_min)(a, b);
    case PL_MAX: return TYPED(pl_max)(a, b);
    case PL_COPYSIGN: return TYPED(pl_copysign)(a, b);
    case PL_LDEXP: return TYPED(pl_ldexp)(a, b);
    case PL_FMA: return TYPED(pl_fma)(a, b, c);
    case PL_EXACT_FMA: return TYPED(pl_exact_fma)(a, b, c);
    case PL_SELECT: return TYPED(pl_select)((MASK)a, b, c);
    case PL_EQ: return (VECTOR)(a == b);
    case PL_LT: return (VECTOR)TYPED(pl_lt)(a, b);
    case PL_LE: return (VECTOR)TYPED(pl_le)(a, b);
    case PL_AND: return (VECTOR)((MASK)a & (MASK)b);
    case PL_OR: return (VECTOR)((MASK)a | (MASK)b);
    case PL_NOT: return (VECTOR) ~(MASK)a;
    case PL_FROM_F16: return (VECTOR)pl_from_f16((pl_bits)a);
    case PL_FROM_BF16: return (VECTOR)pl_from_bf16((pl_bits)a);
    case PL_FROM_I32: return (VECTOR)pl_from_i32((pl_bits)a);
    case PL_FROM_I64: return (VECTOR)pl_from_i64(a);
    case PL_FROM_Q16: return (VECTOR)pl_from_q16((pl_bits)a);
    case PL_FROM_Q8: return (VECTOR)pl_from_q8((pl_bits)a);
    case PL_TO_Q16: return (VECTOR)pl_to_q16((pl_vf32)a);
    case PL_TO_Q8: return (VECTOR)pl_to_q8((pl_vf32)a);
    case PL_TO_F16: return (VECTOR)pl_to_f16((pl_vf32)a);
    case PL_TO_BF16: return (VECTOR)pl_to_bf16((pl_vf32)a);
    case PL_TO_I32: return (VECTOR)pl_to_i32((pl_vf64)a);
    case PL_TO_I64: return (VECTOR)pl_to_i64((pl_vf64)a);
    case PL_SPREAD: return TYPED(pl_spread)(a);
    case PL_PACK: return TYPED(pl_pack)(a);
    case PL_TWICE: return (VECTOR)pl_twice((pl_vf32)a);
    case PL_MOVE: return a;
    default: break;
    }
    if (op == PL_COMPLEX_PRODUCT || op == PL_COMPLEX_PRODUCT_ADD)
        c = TYPED(pl_re)(a), a = -TYPED(pl_conj)(TYPED(pl_im)(a));
    if (op >= PL_COMPLEX_SCALE)
        d = TYPED(pl_once)(d), b = TYPED(pl_swap)(d);
    return TYPED(pl_fma)(a, b, (op - PL_PRODUCTS_OF_TWO) % 2 ? TYPED(pl_fma)(c, d, e) : c * d);
}

/* The loop of an instruction. `splats` is its field of that name as a constant, which keeps those
 * in registers; or -1. A slow operation is not unrolled. */
PL_INLINE void TYPED(loop)(const struct frame *f, const struct pl_instruction *in, int op,
                           int function, int splats, bool unrolls)
{
#define OPEN(n)                                                                                \
    const char *const from##n = pl_arguments_of(op) >> (n)&1 ? address(f, in->args[n]) : NULL; \
    const size_t moves##n = splats < 0 && in->splats >> (n)&1 ? 0 : ~(size_t)0;                \
    const pl_bits splat##n =                                                                   \
        splats >= 0 && splats >> (n)&1 ? pl_load(from##n, PL_BYTES) : (pl_bits){0}
#define STEP(streams)                                                                             \
    pl_store(to + at, PL_BYTES,                                                                   \
             (pl_bits)TYPED(apply)(routines, op, function, ARGUMENT(0), ARGUMENT(1), ARGUMENT(2), \
                                   ARGUMENT(3), ARGUMENT(4)),                                     \
             streams)
    OPEN(0);
    OPEN(1);
    OPEN(2);
    OPEN(3);
    OPEN(4);
    const struct pl_routines *const routines =
        op == PL_MATH ? pl_usable_routines(f->operands->runtime) : NULL;
    char *const to = address(f, in->to);
    const size_t end = f->bytes, whole = unrolls ? end & -(size_t)(4 * PL_BYTES) : 0;
    if (is_streamed(f, in->to)) {
        for (size_t at = 0; at != end; at += PL_BYTES)
            STEP(true);
        return;
    }
    for (size_t turn = 0; unrolls && turn != whole; turn += 4 * PL_BYTES) {
#pragma GCC unroll 4
        for (size_t i = 0; i < 4; i++) {
            const size_t at = turn + i * PL_BYTES;
            STEP(false);
        }
    }
    for (size_t at = whole; at != end; at += PL_BYTES)
        STEP(false);
#undef OPEN
#undef STEP
}

/* The same for one argument, with the bytes of a register halved so often on either side. */
PL_INLINE void TYPED(narrow_loop)(const struct frame *f, const struct pl_instruction *in, int op,
                                  int narrow_in, int narrow_out)
{
    const int from_bytes = PL_BYTES >> narrow_in, to_bytes = PL_BYTES >> narrow_out;
    const char *from = address(f, in->args[0]);
    char *to = address(f, in->to);
    const size_t from_step = in->splats ? 0 : (size_t)from_bytes;
    const bool streams = is_streamed(f, in->to);
#pragma GCC unroll 2
    for (size_t rest = f->bytes / PL_BYTES; rest > 0; rest--, from += from_step, to += to_bytes) {
        const VECTOR a = (VECTOR)pl_load(from, from_bytes);
        pl_store(to, to_bytes, (pl_bits)TYPED(apply)(NULL, op, 0, a, a, a, a, a), streams);
    }
}

PL_INLINE void TYPED(convert)(const struct frame *f, const struct pl_instruction *in, int op)
{
    if (in->narrow_in + in->narrow_out == 0)
        TYPED(loop)(f, in, op, 0, -1, true);
    else if (in->narrow_in == 1)
        TYPED(narrow_loop)(f, in, op, 1, 0);
    else if (in->narrow_out == 1)
        TYPED(narrow_loop)(f, in, op, 0, 1);
    else
        TYPED(narrow_loop)(f, in, op, in->narrow_in, in->narrow_out);
}

/* The usual operations have a loop for no splats, and one for the `usual` ones. */
PL_INLINE void TYPED(usual_loop)(const struct frame *f, const struct pl_instruction *in, int op,
                                 int usual)
{
    if (in->splats == usual)
        TYPED(loop)(f, in, op, 0, usual, true);
    else if (in->splats == 0)
        TYPED(loop)(f, in, op, 0, 0, true);
    else
        TYPED(loop)(f, in, op, 0, -1, true);
}

/* The two shortest functions gain most from a loop that keeps their constants in registers. */
PL_APART void TYPED(operate_slowly)(const struct frame *f, const struct pl_instruction *in)
{
    if (in->op == PL_ELEMENT)
        count_elements(f, in);
    else if (in->op == PL_LOGB)
        TYPED(loop)(f, in, PL_LOGB, 0, -1, false);
    else if (in->op == PL_LDEXP)
        TYPED(loop)(f, in, PL_LDEXP, 0, -1, false);
    else if (in->op == PL_EXACT_FMA)
        TYPED(loop)(f, in, PL_EXACT_FMA, 0, -1, false);
    else if (in->index == PL_MATH_exp)
        TYPED(loop)(f, in, PL_MATH, PL_MATH_exp, -1, false);
    else if (in->index == PL_MATH_log)
        TYPED(loop)(f, in, PL_MATH, PL_MATH_log, -1, false);
    else
        TYPED(loop)(f, in, PL_MATH, in->index, -1, false);
}

PL_INLINE void TYPED(operate)(const struct frame *f, const struct pl_instruction *in)
{
    /* clang-format off */
#define PLAIN(op) case op: TYPED(loop)(f, in, op, 0, -1, true); break
#define USUAL(op, splats) case op: TYPED(usual_loop)(f, in, op, splats); break
#define CONVERTS(op) case op: TYPED(convert)(f, in, op); break
    switch (in->op) {
    PLAIN(PL_RE); PLAIN(PL_IM); PLAIN(PL_SWAP); PLAIN(PL_CONJ); PLAIN(PL_PAIR); PLAIN(PL_NEG);
    PLAIN(PL_ABS); PLAIN(PL_SQRT); PLAIN(PL_FLOOR); PLAIN(PL_DIV); PLAIN(PL_MIN); PLAIN(PL_MAX);
    PLAIN(PL_EQ); PLAIN(PL_LT); PLAIN(PL_LE); PLAIN(PL_AND); PLAIN(PL_OR);
    PLAIN(PL_NOT); PLAIN(PL_SPREAD); PLAIN(PL_PACK); PLAIN(PL_TWICE); PLAIN(PL_COPYSIGN);
    USUAL(PL_ADD, 1); USUAL(PL_SUB, 1); USUAL(PL_MUL, 1); USUAL(PL_FMA, 1);
    USUAL(PL_SELECT, 3);
    USUAL(PL_PRODUCTS_OF_TWO, 5); USUAL(PL_PRODUCTS_OF_TWO_ADD, 5);
    USUAL(PL_COMPLEX_SCALE, 5); USUAL(PL_COMPLEX_SCALE_ADD, 5);
    USUAL(PL_COMPLEX_PRODUCT, 0); USUAL(PL_COMPLEX_PRODUCT_ADD, 0);
    CONVERTS(PL_MOVE); CONVERTS(PL_CONVERT);
    CONVERTS(PL_FROM_F16); CONVERTS(PL_FROM_BF16); CONVERTS(PL_FROM_I32); CONVERTS(PL_FROM_I64);
    CONVERTS(PL_TO_F16); CONVERTS(PL_TO_BF16); CONVERTS(PL_TO_I32); CONVERTS(PL_TO_I64);
    PLAIN(PL_FROM_Q16); PLAIN(PL_FROM_Q8); PLAIN(PL_TO_Q16); PLAIN(PL_TO_Q8);
    case PL_LOAD: case PL_PUT: move_component(f, in); break;
    default: TYPED(operate_slowly)(f, in);
    }
    /* clang-format on */
#undef PLAIN
#undef USUAL
#undef CONVERTS
}

#undef ARGUMENT
