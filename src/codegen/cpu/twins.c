/* Two steps of a complex kernel at once. A real value fills both lanes of its element, so half of a
 * square root, a quotient or a function is wasted. Twins keep their real values in one register:
 * the first step's in the even lanes, and the second's in the odd ones. No bit changes. */
#include "codegen/cpu/cpu.h"

enum { PACKED = 2 }; /* beside the halves 0 and 1 */

static bool is_packed(const struct pl_ir *ir, int number)
{
    const struct pl_node *node = &ir->nodes[number];
    bool is = node->phase == PL_PASS && node->op >= PL_NEG && node->kind != PL_COMPLEX;
    for (int a = 0; a < 3 && node->args[a] != PL_NONE; a++)
        is = is && ir->nodes[node->args[a]].kind != PL_COMPLEX;
    return is;
}

bool pl_has_twins(const struct pl_ir *ir)
{
    bool pays = false, can = ir->facts.lanes == 2;
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        pays |= is_packed(ir, i) && pl_is_slow(node);
        can &= node->phase != PL_PASS || node->precision == ir->facts.precision;
    }
    for (int x = 0; x < ir->facts.vector_count; x++)
        can &= !ir->facts.vectors[x].writes || ir->nodes[ir->stores[x]].op != PL_LOAD;
    return pays && can;
}

/* Declares a node under its usual name, for one half or packed, unless `named` says that it is. */
static void name(struct pl_text *text, const struct pl_ir *ir, int number, int half, bool *named)
{
    if (number == PL_NONE || named[number])
        return;
    const struct pl_node *node = &ir->nodes[number];
    const char *suffix = pl_suffix(node->precision);
    const struct pl_word type = pl_vector_type(node);
    named[number] = true;
    pl_put(text, "const %s v%d = (%s)", type.s, number, type.s);
    if (node->op == PL_SPLAT)
        pl_put(text, "f->v%d;\n", number);
    else if (is_packed(ir, number) == (half == PACKED))
        pl_put(text, "v%d_%d;\n", number, half);
    else if (half == PACKED)
        pl_put(text, "pl_pair_%s((pl_v%s)v%d_0, (pl_v%s)v%d_1);\n", suffix, suffix, number, suffix,
               number);
    else
        pl_put(text, "pl_%s_%s((pl_v%s)v%d_%d);\n", half ? "im" : "re", suffix, suffix, number,
               PACKED);
}

/* Opens a block with the variables of a step's function. */
static void open_half(struct pl_text *text, const struct pl_variant *v, int half)
{
    pl_put(text,
           "{\nconst int count = %s_STEP, mode = %s;\nconst int64_t i = first + %d * count;\n",
           v->name, half ? "PL_RELEASE | stream" : "PL_HOLD", half);
}

static void emit_node(struct pl_text *text, const struct pl_variant *v, int number, int half)
{
    const struct pl_node *node = &v->ir->nodes[number];
    bool named[PL_MAX_NODES] = {0};
    pl_put(text, "%s v%d_%d;\n", pl_vector_type(node).s, number, half);
    if (node->op == PL_LOAD) {
        open_half(text, v, half);
        const struct pl_word value = pl_emit_load(text, v->ir, node->index, false);
        pl_put(text, "v%d_%d = %s;\n}\n", number, half, value.s);
        return;
    }
    pl_put(text, "{\n");
    for (int a = 0; a < 3; a++)
        name(text, v->ir, node->args[a], half, named);
    pl_put(text, "v%d_%d = ", number, half);
    pl_emit_operation(text, v->ir, node);
    pl_put(text, ";\n}\n");
}

void pl_emit_cpu_twins(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_ir *ir = v->ir;
    pl_put_named(text, v,
                 "PL_INLINE void @_twins(struct @_frame *f, struct @_sums *a0, struct @_sums *a1, "
                 "int64_t first, int stream)\n{\n");
    for (int i = 0; i < ir->node_count; i++) {
        if (is_packed(ir, i)) {
            emit_node(text, v, i, PACKED);
        } else if (ir->nodes[i].phase == PL_PASS && ir->nodes[i].op != PL_SPLAT) {
            emit_node(text, v, i, 0);
            emit_node(text, v, i, 1);
        }
    }
    for (int half = 0; half < 2; half++) {
        bool named[PL_MAX_NODES] = {0};
        open_half(text, v, half);
        pl_put(text, "struct %s_sums *a = a%d;\n", v->name, half);
        for (int r = 0; r < 2 * ir->facts.reduction_count; r++)
            name(text, ir, ir->terms[r / 2][r % 2], half, named);
        for (int x = 0; x < ir->facts.vector_count; x++)
            name(text, ir, ir->facts.vectors[x].writes ? ir->stores[x] : PL_NONE, half, named);
        pl_emit_outputs(text, ir, false);
        pl_put(text, "}\n");
    }
    pl_put(text, "}\n\n");
}
