/* The tile evaluator's prologue and epilogue: the IR, one node at a time, on pairs of doubles.
 * An f32 operation is done in f64 and rounded, which gives the same bits for all but the FMA. */
#ifndef PLAIT_CPU_TILE_SCALARS_H
#define PLAIT_CPU_TILE_SCALARS_H

#include "cpu/simd.h"
#include "cpu/tiles.h"

struct pair {
    double lane[2];
};

static double evaluate_lane(const struct pl_node *node, const struct pair *values, int lane)
{
    double arg[3] = {0};
    if (node->op == PL_RE || node->op == PL_IM || node->op == PL_SWAP)
        lane = node->op == PL_SWAP ? !lane : node->op == PL_IM;
    for (int i = 0; i < 3 && node->args[i] != PL_NONE; i++)
        arg[i] = values[node->args[i]].lane[lane];
    double a = arg[0], b = arg[1], c = arg[2];
    switch (node->op) {
    case PL_RE:
    case PL_IM:
    case PL_SWAP: return a;
    case PL_CONJ: return lane ? -a : a;
    case PL_PAIR: return arg[lane];
    case PL_NEG: return -a;
    case PL_ABS: return fabs(a);
    case PL_SQRT: return sqrt(a);
    case PL_FLOOR: return floor(a);
    case PL_LOGB: return logb(a);
    case PL_ADD: return a + b;
    case PL_SUB: return a - b;
    case PL_MUL: return a * b;
    case PL_DIV: return a / b;
    case PL_MIN: return a < b ? a : b;
    case PL_MAX: return a > b ? a : b;
    case PL_LDEXP: return pl_ldexp(a, b);
    case PL_FMA:
        return node->precision == PLAIT_F64 ? pl_fma(a, b, c)
                                            : pl_fmaf((float)a, (float)b, (float)c);
    case PL_SELECT: return a != 0 ? b : c;
    case PL_EQ: return a == b;
    case PL_LT: return a < b;
    case PL_LE: return a <= b;
    case PL_AND: return a != 0 && b != 0;
    case PL_OR: return a != 0 || b != 0;
    case PL_NOT: return a == 0;
    default: return node->value;
    }
}

/* The prologue; and the epilogue too if there are states. */
static void evaluate_scalars(const struct pl_piece *piece, const struct pl_state *states,
                             struct pair *values)
{
    const struct pl_ir *ir = ((const struct pl_tiles *)piece->program)->ir;
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        if (node->phase == PL_PASS || (node->phase == PL_EPILOGUE && !states))
            continue;
        for (int lane = 0; lane <= (node->kind == PL_COMPLEX); lane++) {
            double value;
            if (node->op == PL_LENGTH)
                value = (double)piece->total;
            else if (node->op == PL_SCALAR)
                value = piece->scalars[2 * node->index + lane];
            else if (node->op == PL_STATE && states)
                value = states[node->index].sum[node->part];
            else if (node->op == PL_POSITION && states)
                value = node->part + (piece->total > 0 ? (double)states[node->index].at : -1);
            else
                value = evaluate_lane(node, values, lane);
            if (node->precision == PLAIT_F32 && node->kind != PL_INDEX)
                value = (float)value;
            values[i].lane[lane] = values[i].lane[1] = value;
        }
    }
}

#endif
