/* The IR as text: for `plait explain`, and as the identity of the code that is made from it. */
#include "ir/ir.h"

#include <stdlib.h>

static const char *const op_names[PL_OP_COUNT] = {[PL_CONST] = "const",
                                                  [PL_LENGTH] = "length",
                                                  [PL_SCALAR] = "scalar",
                                                  [PL_LOAD] = "load",
                                                  [PL_ELEMENT] = "element",
                                                  [PL_STATE] = "state",
                                                  [PL_POSITION] = "position",
                                                  [PL_PUT] = "put",
                                                  [PL_SPLAT] = "splat",
                                                  [PL_CONVERT] = "convert",
                                                  [PL_RE] = "re",
                                                  [PL_IM] = "im",
                                                  [PL_SWAP] = "swap",
                                                  [PL_CONJ] = "conj",
                                                  [PL_PAIR] = "pair",
                                                  [PL_NEG] = "neg",
                                                  [PL_ABS] = "abs",
                                                  [PL_SQRT] = "sqrt",
                                                  [PL_FLOOR] = "floor",
                                                  [PL_LOGB] = "logb",
                                                  [PL_MATH] = "math",
                                                  [PL_ADD] = "add",
                                                  [PL_SUB] = "sub",
                                                  [PL_MUL] = "mul",
                                                  [PL_DIV] = "div",
                                                  [PL_MIN] = "min",
                                                  [PL_MAX] = "max",
                                                  [PL_LDEXP] = "ldexp",
                                                  [PL_FMA] = "fma",
                                                  [PL_SELECT] = "select",
                                                  [PL_EQ] = "eq",
                                                  [PL_LT] = "lt",
                                                  [PL_LE] = "le",
                                                  [PL_AND] = "and",
                                                  [PL_OR] = "or",
                                                  [PL_NOT] = "not",
                                                  [PL_COPYSIGN] = "copysign"};

const char *pl_op_name(int op)
{
    return op_names[op];
}

static void print_slot(struct pl_text *text, char letter, int number, const struct pl_slot *slot,
                       int value, const struct pl_formula *formula)
{
    pl_put(text, "%c%d: %s%s", letter, number,
           letter == 'x'               ? pl_type_name(slot->type)
           : pl_is_complex(slot->type) ? "complex scalar"
                                       : "scalar",
           slot->reads ? ", read" : "");
    if (slot->components)
        pl_put(text, ", sites of %d", slot->components);
    if (slot->companion)
        pl_put(text, pl_is_fixed(slot->type) ? " with the scales x%d" : " whose second is x%d",
               slot->companion);
    if (slot->via)
        pl_put(text, ", through x%d", slot->via - 1);
    if (slot->shift)
        pl_put(text, ", neighbour %d", slot->shift);
    if (slot->measure)
        pl_put(text, "%s",
               slot->measure == PL_ORIGIN ? ", the first position"
                                          : pl_word(", extent %d", slot->measure - PL_EXTENT).s);
    if (slot->writes)
        pl_put(text, ", %s v%d", slot->adds ? "adds" : "gets", value);
    pl_put(text, formula ? "  # %s\n" : "\n", formula ? formula->params[slot->param].name : "");
}

static void print_reduction(struct pl_text *text, const struct pl_ir *ir, int r)
{
    static const char *const kinds[] = {"sum", "norm", "argmax", "largest"};
    const struct pl_reduction *reduction = &ir->facts.reductions[r];
    pl_put(text, "r%d: %s%s of v%d", r, pl_is_binned(&ir->facts, r) ? "binned " : "",
           kinds[reduction->kind], ir->terms[r][0]);
    if (ir->terms[r][1] != PL_NONE)
        pl_put(text, " %s v%d", reduction->kind == PL_SUM ? "*" : "carrying", ir->terms[r][1]);
    pl_put(text, ", %d accumulators, blocks of %d steps", reduction->accumulators,
           reduction->block_steps);
    pl_put(text, reduction->segment_bytes ? ", segments of %d bytes\n" : "\n",
           reduction->segment_bytes);
}

static void print_node(struct pl_text *text, const struct pl_ir *ir, int number)
{
    static const char *const phases[] = {"prologue", "pass", "epilogue"};
    static const char *const kinds[] = {"", " complex", " condition", " index"};
    const struct pl_node *node = &ir->nodes[number];
    if (number == 0 || node->phase != node[-1].phase)
        pl_put(text, "%s:\n", phases[node->phase]);
    pl_put(text, "  v%d: %s%s = %s", number, pl_type_name(node->precision), kinds[node->kind],
           node->op == PL_MATH ? pl_math_name(node->index) : pl_op_name(node->op));
    for (int a = 0; a < 3 && node->args[a] != PL_NONE; a++)
        pl_put(text, " v%d", node->args[a]);
    if (node->op == PL_CONST)
        pl_put(text, " %s", pl_literal(node->value, PLAIT_F64).s);
    else if (node->op == PL_PUT || pl_loads_component(ir, number))
        pl_put(text, " x%d[%d]", node->index, node->part);
    else if (node->op == PL_POSITION && node->value > 0)
        pl_put(text, " r%d, %d, in sites of %d", node->index, node->part, (int)node->value);
    else if (node->op == PL_SCALAR || node->op == PL_LOAD)
        pl_put(text, " %c%d", node->op == PL_LOAD ? 'x' : 's', node->index);
    else if (node->op == PL_STATE || node->op == PL_POSITION)
        pl_put(text, " r%d, %d", node->index, node->part);
    pl_put(text, pl_is_rare(node) ? ", rarely\n" : "\n");
}

static void print_pattern(struct pl_text *text, const struct pl_ir *ir)
{
    const struct pl_pattern *pattern = &ir->pattern;
    pl_put(text, pattern->count ? "the usual call:\n" : "");
    for (const struct pl_expected *row = pattern->rows; row < pattern->rows + pattern->count;
         row++) {
        pl_put(text, "  %c%d: %s argument %d, %s", row->length ? 's' : 'x',
               row->slot - (row->length ? ir->facts.vector_count : 0),
               row - pattern->rows < pattern->inputs ? "in" : "out", row->param,
               pl_type_name(row->type));
        if (row->member)
            pl_put(text, ", member %d of %d", row->member, row->members);
        if (row->components)
            pl_put(text, ", sites of %d", row->components);
        if (row->length > 1)
            pl_put(text, ", %d entries", row->length);
        for (int other = 0; other < PL_MAX_OPERANDS && row->may_equal >> other; other++)
            if (row->may_equal >> other & 1)
                pl_put(text, ", may be argument %d", pattern->rows[other].param);
        pl_put(text, "\n");
    }
}

void pl_print_ir(struct pl_text *text, const struct pl_ir *ir, const struct pl_formula *formula)
{
    const struct pl_facts *facts = &ir->facts;
    pl_put(text, "scalars and reductions in %s%s\n", pl_type_name(facts->wide),
           facts->reproducible ? ", reproducible" : "");
    pl_put(text, facts->all_alike ? "all components alike\n" : "");
    for (int x = 0; x < facts->vector_count; x++)
        print_slot(text, 'x', x, &facts->vectors[x], ir->stores[x], formula);
    for (int s = 0; s < facts->scalar_count; s++)
        print_slot(text, 's', s, &facts->scalars[s], ir->results[s], formula);
    for (int r = 0; r < facts->reduction_count; r++)
        print_reduction(text, ir, r);
    if (ir->skip != PL_NONE)
        pl_put(text, "skip if v%d\n", ir->skip);
    for (int i = 0; i < ir->node_count; i++)
        print_node(text, ir, i);
    print_pattern(text, ir);
}

bool pl_fingerprint(const struct pl_ir *ir, uint64_t *fingerprint)
{
    struct pl_text text = {0};
    pl_print_ir(&text, ir, NULL);
    *fingerprint = pl_hash(PL_HASH_START, text.data, text.size);
    free(text.data);
    return !text.failed;
}

struct pl_word pl_literal(double value, int precision)
{
    const char *suffix = precision == PLAIT_F64 ? "" : "f";
    if (precision != PLAIT_F64)
        value = (float)value;
    if (isinf(value))
        return pl_word("(%s)INFINITY", precision == PLAIT_F64 ? "double" : "float");
    if (value < 1e6 && value == floor(value))
        return pl_word("%d.0%s", (int)value, suffix);
    int exponent;
    unsigned long long digits = (unsigned long long)ldexp(frexp(value, &exponent), 53);
    for (exponent -= 53; digits % 2 == 0; digits /= 2)
        exponent++;
    return pl_word("0x%llXp%d%s", digits, exponent, suffix);
}
