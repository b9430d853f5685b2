/* An f32 operation is done in f64 and then rounded, which gives the same bits for all but the
 * multiply-add. */
#include "cpu/simd/exceptions.h"

#include "cpu/interp/script.h"

#include <assert.h>
#include <stdlib.h>

typedef int64_t mask __attribute__((vector_size(16)));

static struct pl_node node_of(const struct pl_ir *ir, int number, int options)
{
    struct pl_node node = ir->nodes[number];
    const int squares = options & PL_PLAIN_NORMS ? pl_squares_of_norm(ir, number) : PL_NONE;
    if (squares != PL_NONE)
        node.op = PL_SQRT, node.args[0] = (int16_t)squares, node.args[1] = PL_NONE;
    return node;
}

bool pl_make_script(const struct pl_ir *ir, int options, int16_t *roots, int root_count,
                    struct pl_script *script)
{
    int16_t numbers[ir->node_count + 1]; /* at first, 1 for a node that is needed */
    memset(numbers, 0, sizeof numbers);
    for (int i = 0; i < root_count; i++)
        if (roots[i] != PL_NONE)
            numbers[roots[i]] = 1;
    size_t count = 0;
    for (int i = ir->node_count - 1; i >= 0; count += (size_t)numbers[i--]) {
        const struct pl_node node = node_of(ir, i, options);
        for (int a = 0; a < 3 && numbers[i] && node.args[a] != PL_NONE; a++)
            numbers[node.args[a]] = 1;
    }
    *script =
        (struct pl_script){malloc((count + 1) * sizeof *script->nodes), 0, ir->facts.vector_count,
                           options & PL_FUSES || ir->facts.reproducible};
    for (int i = 0; i < ir->node_count && script->nodes; i++) {
        struct pl_node node = node_of(ir, i, options);
        if (!numbers[i])
            continue;
        for (int a = 0; a < 3; a++) /* a missing argument is any earlier node */
            node.args[a] = node.args[a] == PL_NONE ? 0 : numbers[node.args[a]];
        if (node.op == PL_CONST && node.kind == PL_CONDITION)
            memset(&node.value, node.value != 0 ? 0xFF : 0, sizeof node.value);
        else if (node.op == PL_CONST && node.precision == PLAIT_F32)
            node.value = (float)node.value;
        numbers[i] = (int16_t)script->count;
        script->nodes[script->count++] = node;
    }
    for (int i = 0; i < root_count; i++)
        roots[i] = roots[i] == PL_NONE ? PL_NONE : numbers[roots[i]];
    return script->nodes;
}

PL_INLINE pl_lanes twice(double x)
{
    return (pl_lanes){x, x};
}

PL_INLINE pl_lanes choose(mask condition, pl_lanes a, pl_lanes b)
{
    return (pl_lanes)((condition & (mask)a) | (~condition & (mask)b));
}

/* GCC 12 drops the rounding if this is written lane by lane. */
PL_INLINE pl_lanes rounded(const struct pl_node *node, pl_lanes v)
{
    typedef float narrow __attribute__((vector_size(8)));
    if (node->precision == PLAIT_F64)
        return v;
    return __builtin_convertvector(__builtin_convertvector(v, narrow), pl_lanes);
}

/* The operations that may call libm. */
PL_APART double evaluate_lane(const struct pl_node *node, bool fuses, double a, double b, double c)
{
    switch (node->op) {
    case PL_FLOOR: return floor(a);
    case PL_LOGB: return logb(a);
    case PL_LDEXP: return pl_ldexp(a, b);
    case PL_MATH: return pl_math(node->index, a, b);
    default:
        assert(node->op == PL_FMA);
        if (node->precision == PLAIT_F64)
            return fuses ? fma(a, b, c) : a * b + c;
        return fuses ? fmaf((float)a, (float)b, (float)c) : (float)a * (float)b + (float)c;
    }
}

static double position_in(const struct pl_state *state, double components)
{
    return components > 0 ? (double)state->at * components + state->sum[1] : (double)state->at;
}

PL_INLINE pl_lanes evaluate(const struct pl_script *script, const struct pl_node *node,
                            const struct pl_operands *o, const struct pl_state *states,
                            const pl_lanes *values)
{
#define A values[node->args[0]]
#define B values[node->args[1]]
#define C values[node->args[2]]
    const int slot = script->first_scalar + node->index;
    pl_lanes v;
    switch (node->op) {
    case PL_CONST: return twice(node->value);
    case PL_POSITION:
        return twice(node->part + (o->n > 0 ? position_in(&states[node->index], node->value) : -1));
    case PL_RE: return twice(A[0]);
    case PL_IM: return twice(A[1]);
    case PL_SWAP: return (pl_lanes){A[1], A[0]};
    case PL_CONJ: return (pl_lanes){A[0], -A[1]};
    case PL_PAIR: return (pl_lanes){A[0], B[1]};
    case PL_NEG: return -A;
    case PL_ABS: return (pl_lanes)((mask)A & INT64_MAX);
    case PL_MIN: return choose((mask)(A < B), A, B);
    case PL_MAX: return choose((mask)(A > B), A, B);
    case PL_COPYSIGN: return choose((mask){0} + INT64_MAX, A, B);
    case PL_SELECT: return choose((mask)A, B, C);
    case PL_EQ: return (pl_lanes)(A == B);
    case PL_LT: return (pl_lanes)((mask){0} - isless(A[0], B[0]));
    case PL_LE: return (pl_lanes)((mask){0} - islessequal(A[0], B[0]));
    case PL_AND: return (pl_lanes)((mask)A & (mask)B);
    case PL_OR: return (pl_lanes)((mask)A | (mask)B);
    case PL_NOT: return (pl_lanes) ~(mask)A;
    /* The rest are rounded. */
    case PL_SPLAT:
    case PL_CONVERT: return node->kind == PL_CONDITION ? A : rounded(node, A);
    case PL_LENGTH: v = twice((double)o->n); break;
    case PL_STATE: v = twice(states[node->index].sum[node->part]); break;
    case PL_SCALAR:
        v = (pl_lanes){pl_read_scalar(o, slot, 0),
                       pl_read_scalar(o, slot, node->kind == PL_COMPLEX)};
        break;
    case PL_SQRT: v = twice(sqrt(A[0])); break;
    case PL_ADD: v = A + B; break;
    case PL_SUB: v = A - B; break;
    case PL_MUL: v = A * B; break;
    case PL_DIV: v = A / B; break;
    default:
        v = twice(evaluate_lane(node, script->fuses, A[0], B[0], C[0]));
        if (node->kind == PL_COMPLEX)
            v[1] = evaluate_lane(node, script->fuses, A[1], B[1], C[1]);
    }
    return rounded(node, v);
#undef A
#undef B
#undef C
}

void pl_run_script(const struct pl_script *script, const struct pl_operands *operands,
                   const struct pl_state *states, pl_lanes *values)
{
    for (int i = 0; i < script->count; i++)
        values[i] = evaluate(script, &script->nodes[i], operands, states, values);
}
