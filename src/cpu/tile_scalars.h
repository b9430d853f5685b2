/* The tile evaluator's prologue and epilogue: a script, one node at a time, on pairs of doubles.
 * An f32 operation is done in f64 and rounded, which gives the same bits for all but the FMA. */
#ifndef PLAIT_CPU_TILE_SCALARS_H
#define PLAIT_CPU_TILE_SCALARS_H

#include "cpu/simd/simd.h"
#include "cpu/tiles.h"

/* A condition is a mask. */
typedef double pair __attribute__((vector_size(16)));
typedef int64_t pair_mask __attribute__((vector_size(16)));
typedef float pair_f32 __attribute__((vector_size(8)));

/* `array` if it holds `bytes`, or else more stack. A store whose address comes late, as all do
 * after an alloca, teaches the CPU to hold back the loads that follow it. */
#define ROOM_FOR(array, bytes)                   \
    (PL_LIKELY((size_t)(bytes) <= sizeof(array)) \
         ? (void *)(array)                       \
         : __builtin_alloca_with_align((size_t)(bytes), 512))
enum { FEW_VALUES = 64 };

PL_INLINE pair twice(double x)
{
    return (pair){x, x};
}

PL_INLINE pair choose(pair_mask condition, pair a, pair b)
{
    return (pair)((condition & (pair_mask)a) | (~condition & (pair_mask)b));
}

PL_INLINE pair rounded(const struct pl_node *node, pair v)
{
    if (node->precision == PLAIT_F64)
        return v;
    return __builtin_convertvector(__builtin_convertvector(v, pair_f32), pair);
}

/* 16 bytes of an f32 register. */
PL_INLINE pair as_f32(pair v)
{
    typedef float quad __attribute__((vector_size(16)));
    pair_f32 narrow = __builtin_convertvector(v, pair_f32);
    return (pair)(quad){narrow[0], narrow[1], narrow[0], narrow[1]};
}

/* The operations that may call libm. */
PL_APART double evaluate_lane(const struct pl_node *node, bool fused, double a, double b, double c)
{
    switch (node->op) {
    case PL_FLOOR: return floor(a);
    case PL_LOGB: return logb(a);
    case PL_LDEXP: return pl_ldexp(a, b);
    case PL_MATH: return pl_math(node->index, a, b);
    default:
        if (node->precision == PLAIT_F64)
            return fused ? fma(a, b, c) : pl_fma(a, b, c);
        return fused ? fmaf((float)a, (float)b, (float)c) : pl_fmaf((float)a, (float)b, (float)c);
    }
}

PL_INLINE pair evaluate_lanes(const struct pl_piece *piece, const struct pl_node *node,
                              const pair *values)
{
    pair args[3] = {{0}};
    for (int i = 0; i < 3 && node->args[i] != PL_NONE; i++)
        args[i] = values[node->args[i]];
    bool fused = piece->program->facts->reproducible;
    pair v = twice(evaluate_lane(node, fused, args[0][0], args[1][0], args[2][0]));
    if (node->kind == PL_COMPLEX)
        v[1] = evaluate_lane(node, fused, args[0][1], args[1][1], args[2][1]);
    return v;
}

PL_INLINE pair evaluate(const struct pl_piece *piece, const struct pl_state *states,
                        const struct pl_node *node, const pair *values)
{
#define A values[node->args[0]]
#define B values[node->args[1]]
    const pair_mask signs = (pair_mask)twice(-0.0);
    pair v;
    switch (node->op) {
    case PL_POSITION:
        return twice(node->part +
                     (states && piece->total > 0 ? (double)states[node->index].at : -1));
    case PL_RE: return twice(A[0]);
    case PL_IM: return twice(A[1]);
    case PL_SWAP: return (pair){A[1], A[0]};
    case PL_CONJ: return (pair)((pair_mask)A ^ (pair_mask)(pair){0, -0.0});
    case PL_PAIR: return (pair){A[0], B[1]};
    case PL_NEG: return -A;
    case PL_ABS: return (pair)((pair_mask)A & ~signs);
    case PL_MIN: return choose((pair_mask)(A < B), A, B);
    case PL_MAX: return choose((pair_mask)(A > B), A, B);
    case PL_SELECT: return choose((pair_mask)A, B, values[node->args[2]]);
    case PL_EQ: return (pair)(A == B);
    case PL_LT: return (pair)(A < B);
    case PL_LE: return (pair)(A <= B);
    case PL_AND: return (pair)((pair_mask)A & (pair_mask)B);
    case PL_OR: return (pair)((pair_mask)A | (pair_mask)B);
    case PL_NOT: return (pair) ~(pair_mask)A;
    /* The rest are rounded. */
    case PL_LENGTH: v = twice((double)piece->total); break;
    case PL_SQRT: v = twice(sqrt(A[0])); break;
    case PL_ADD: v = A + B; break;
    case PL_SUB: v = A - B; break;
    case PL_MUL: v = A * B; break;
    case PL_DIV: v = A / B; break;
    default: v = evaluate_lanes(piece, node, values);
    }
    return rounded(node, v);
#undef A
#undef B
}

PL_INLINE void run_script(const struct pl_piece *piece, const struct pl_state *states,
                          const struct pl_script *script, pair *values)
{
    const struct pl_node *node = script->nodes;
    pair *value = values;
    for (pair *end = values + script->inputs; value < end; node++)
        *value++ = twice(node->value);
    for (pair *end = values + script->operations; value < end; node++) {
        const double *from = states && node->op == PL_STATE
                                 ? &states[node->index].sum[node->part]
                                 : &piece->scalars[2 * (size_t)node->index];
        *value++ = rounded(node, (pair){from[0], from[node->kind == PL_COMPLEX]});
    }
    for (pair *end = values + script->count; value < end; node++)
        *value++ = evaluate(piece, states, node, values);
}

static bool run_skip(const struct pl_piece *piece)
{
    const struct pl_script *script = &((const struct pl_tiles *)piece->program)->skip;
    pair few[FEW_VALUES], *values = ROOM_FOR(few, script->count * sizeof(pair));
    run_script(piece, NULL, script, values);
    return script->count > 0 && ((pair_mask)values[script->results[0]])[0];
}

static void run_finish(const struct pl_piece *piece, const struct pl_state *states, double *out)
{
    const struct pl_tiles *tiles = (const struct pl_tiles *)piece->program;
    const struct pl_script *script = &tiles->usual_epilogue;
    for (uint64_t norms = tiles->norms; norms;) {
        const double *sum = states[pl_take_bit(&norms)].sum;
        if (sum[PL_NORM_SMALL] != 0 || sum[PL_NORM_BIG] != 0)
            script = &tiles->epilogue;
    }
    pair few[FEW_VALUES], *values = ROOM_FOR(few, script->count * sizeof(pair));
    run_script(piece, states, script, values);
    for (size_t s = 0; s < (size_t)tiles->program.facts->scalar_count; s++)
        if (script->results[s] != PL_NONE)
            memcpy(&out[2 * s], &values[script->results[s]], sizeof(pair));
}

#endif
