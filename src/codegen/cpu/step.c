/* The formula in C: scalar prologue and epilogue, and one SIMD step of the pass. */
#include "codegen/cpu/cpu.h"
#include "ir/order.h"

/* ---- Prologue and epilogue ---- */

static struct pl_word leaf(const struct pl_printer *printer, const struct pl_node *node, int lane)
{
    (void)printer;
    switch (node->op) {
    case PL_LENGTH: return pl_word("p->total");
    case PL_STATE: return pl_word("state[%d].sum[%d]", node->index, node->part);
    case PL_POSITION: return pl_word("p->total > 0 ? state[%d].at : -1", node->index);
    default: return pl_word("p->scalars[%d]", 2 * node->index + lane);
    }
}

static struct pl_printer printer_for(struct pl_text *text, const struct pl_ir *ir)
{
    return (struct pl_printer){text, ir, .fma_prefix = "pl_", .leaf = leaf};
}

static void emit_skip(struct pl_text *text, const struct pl_variant *v)
{
    struct pl_printer printer = printer_for(text, v->ir);
    pl_put(text, "PL_INLINE bool %s_skip(const struct pl_piece *p)\n{\n", v->name);
    pl_put(text, "return %s;\n}\n\n",
           v->ir->skip == PL_NONE ? "false" : pl_value(&printer, v->ir->skip, 0).s);
}

static void emit_finish(struct pl_text *text, const struct pl_variant *v)
{
    struct pl_printer printer = printer_for(text, v->ir);
    bool alone = v->ir->facts.vector_count == 0;
    pl_put(text,
           "%s void %s_finish(const struct pl_piece *p, const struct pl_state *state, "
           "double *out)\n{\n%s",
           alone ? "PL_APART" : "PL_INLINE", v->name, alone ? "PL_NO_NEW_EXCEPTIONS\n" : "");
    for (int s = 0; s < v->ir->facts.scalar_count; s++) {
        const struct pl_slot *slot = &v->ir->facts.scalars[s];
        for (int lane = 0; slot->writes && lane <= (slot->kind == PL_COMPLEX); lane++)
            pl_put(text, "out[%d] = %s;\n", 2 * s + lane,
                   pl_value(&printer, v->ir->results[s], lane).s);
    }
    pl_put(text, "}\n\n");
}

struct pl_word pl_vector_type(const struct pl_node *node)
{
    return pl_word("pl_%c%s", node->kind == PL_CONDITION ? 'm' : 'v', pl_suffix(node->precision));
}

bool pl_splits_bf16(const struct pl_ir *ir)
{
    bool splits = ir->facts.reduction_count == 0 && ir->facts.lanes == 1 && ir->facts.flops > 0;
    for (int x = 0; x < ir->facts.vector_count; x++)
        splits = splits && ir->facts.vectors[x].type == PLAIT_BF16;
    for (int i = 0; i < ir->node_count; i++)
        splits = splits && ir->nodes[i].op != PL_MATH; /* their NaNs can have any bits */
    return splits;
}

/* The frame holds what every step shares: the prologue's values in SIMD registers. */
static void emit_frame(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_ir *ir = v->ir;
    const char *wide = pl_suffix(ir->facts.wide);
    pl_put(text, "struct %s_frame {\n", v->name);
    for (int x = 0; x < ir->facts.vector_count; x++)
        pl_put(text, "char *x%d;\nint64_t x%d_inc;\n", x, x);
    for (int x = 0; x < ir->facts.vector_count; x++)
        if (ir->facts.vectors[x].writes && !ir->facts.vectors[x].via)
            pl_put(text, "pl_bits x%d_held;\n", x);
    for (int x = 0; x < ir->facts.vector_count && pl_splits_bf16(ir); x++)
        pl_put(text, "pl_vf32 x%d_even;\n", x);
    for (int i = 0; i < ir->node_count; i++)
        if (ir->nodes[i].op == PL_SPLAT)
            pl_put(text, "%s v%d;\n", pl_vector_type(&ir->nodes[i]).s, i);
    if (pl_has_reduction(&ir->facts, PL_ARGMAX))
        pl_put(text, "pl_m%s here; /* the position of each lane in the block */\n", wide);
    pl_put(text, "const int *bins; /* for each norm, or NULL for plain squares */\n};\n\n");

    struct pl_printer printer = printer_for(text, ir);
    pl_put(text,
           "PL_INLINE struct %s_frame %s_prologue(const struct pl_piece *p, const int *bins)\n{\n"
           "struct %s_frame f;\nf.bins = bins;\n",
           v->name, v->name, v->name);
    for (int x = 0; x < ir->facts.vector_count; x++)
        pl_put(text, "f.x%d = p->data[%d];\nf.x%d_inc = p->inc[%d];\n", x, x, x, x);
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        if (node->op != PL_SPLAT)
            continue;
        struct pl_word even = pl_value(&printer, i, 0), odd = pl_value(&printer, i, 1);
        const char *suffix = pl_suffix(node->precision);
        if (node->kind == PL_REAL && pl_splits_bf16(ir))
            even = pl_word("pl_plain_nan(%s)", even.s);
        if (node->kind == PL_COMPLEX)
            pl_put(text, "f.v%d = pl_splat2_%s(%s, %s);\n", i, suffix, even.s, odd.s);
        else
            pl_put(text, "f.v%d = pl_%s_%s(%s);\n", i,
                   node->kind == PL_CONDITION ? "truth" : "splat", suffix, even.s);
    }
    if (pl_has_reduction(&ir->facts, PL_ARGMAX))
        pl_put(text, "f.here = pl_positions_%s(%d);\n", wide, ir->facts.lanes);
    pl_put(text, "return f;\n}\n\n");
}

/* ---- The pass ---- */

/* A SIMD function's name, or, in parentheses, an operator that GNU C has for vectors. */
static const char *const operations[PL_OP_COUNT] = {
    [PL_CONVERT] = "convert", [PL_RE] = "re",       [PL_IM] = "im",     [PL_SWAP] = "swap",
    [PL_CONJ] = "conj",       [PL_PAIR] = "pair",   [PL_NEG] = "(-",    [PL_ABS] = "abs",
    [PL_SQRT] = "sqrt",       [PL_FLOOR] = "floor", [PL_LOGB] = "logb", [PL_ADD] = "(+",
    [PL_SUB] = "(-",          [PL_MUL] = "(*",      [PL_DIV] = "(/",    [PL_MIN] = "min",
    [PL_MAX] = "max",         [PL_LDEXP] = "ldexp", [PL_FMA] = "fma",   [PL_SELECT] = "select",
    [PL_EQ] = "(==",          [PL_LT] = "(<",       [PL_LE] = "(<=",    [PL_AND] = "(&",
    [PL_OR] = "(|",           [PL_NOT] = "(~",
};

static bool is_zero(const struct pl_ir *ir, int node)
{
    const struct pl_node *at = &ir->nodes[node];
    if (at->op == PL_SPLAT || at->op == PL_PAIR)
        return is_zero(ir, at->args[0]) && (at->op == PL_SPLAT || is_zero(ir, at->args[1]));
    return at->op == PL_CONST && at->value == 0;
}

/* Both lanes of a + swap(a) are equal already. */
static bool is_symmetric(const struct pl_ir *ir, int node)
{
    const struct pl_node *at = &ir->nodes[node];
    return at->op == PL_ADD && ir->nodes[at->args[1]].op == PL_SWAP &&
           ir->nodes[at->args[1]].args[0] == at->args[0];
}

void pl_emit_operation(struct pl_text *text, const struct pl_ir *ir, const struct pl_node *node)
{
    const char *name = operations[node->op], *suffix = pl_suffix(node->precision);
    const int16_t *args = node->args;
    if (node->op == PL_MATH) {
        pl_put(text, "pl_math_%s(PL_MATH_%s, v%d, v%d)", suffix, pl_math_name(node->index), args[0],
               args[args[1] != PL_NONE]);
    } else if (node->op == PL_RE && is_symmetric(ir, args[0])) {
        pl_put(text, "v%d", args[0]);
    } else if (node->op == PL_SELECT && (is_zero(ir, args[1]) || is_zero(ir, args[2]))) {
        bool first = is_zero(ir, args[1]);
        pl_put(text, "pl_or_zero_%s(%sv%d, v%d)", suffix, first ? "~" : "", args[0],
               args[1 + first]);
    } else if (*name == '(' && args[1] == PL_NONE) {
        pl_put(text, "%sv%d", name + 1, args[0]);
    } else if (*name == '(') {
        pl_put(text, "(%s)(v%d %s v%d)", pl_vector_type(node).s, args[0], name + 1, args[1]);
    } else {
        pl_put(text, "pl_%s_%s(v%d", name, suffix, args[0]);
        for (int i = 1; i < 3 && args[i] != PL_NONE; i++)
            pl_put(text, ", v%d", args[i]);
        pl_put(text, ")");
    }
}

/* The arguments that say where `count` elements of a vector are. */
static struct pl_word place(const struct pl_facts *facts, int x, bool strided)
{
    int size = (int)plait_type_size(facts->vectors[x].type);
    if (strided)
        return pl_word("f->x%d + i * f->x%d_inc * %d, f->x%d_inc, count, %d", x, x, size, x, size);
    return pl_word("f->x%d + i * %d, count * %d", x, size, size);
}

/* The same for a vector that is reached through an index. */
static struct pl_word indexed_place(const struct pl_facts *facts, int x)
{
    return pl_word("f->x%d, f->x%d + i * 4, count, %zu", x, facts->vectors[x].via - 1,
                   plait_type_size(facts->vectors[x].type));
}

/* A real vector in a complex kernel fills both lanes of each element. */
static bool is_spread(const struct pl_facts *facts, int x)
{
    return facts->lanes == 2 && !pl_is_complex(facts->vectors[x].type);
}

static int count_uses(const struct pl_ir *ir, int node)
{
    int uses = 0;
    for (int i = node + 1; i < ir->node_count; i++)
        for (int a = 0; a < 3; a++)
            uses += ir->nodes[i].args[a] == node;
    for (int r = 0; r < ir->facts.reduction_count; r++)
        uses += (ir->terms[r][0] == node) + (ir->terms[r][1] == node);
    return uses;
}

/* Declares the stored bits of a vector's elements, as x3, and gives their value. */
struct pl_word pl_emit_load(struct pl_text *text, const struct pl_ir *ir, int x, bool strided)
{
    const struct pl_facts *facts = &ir->facts;
    int type = facts->vectors[x].type, size = (int)plait_type_size(type);
    if (facts->vectors[x].via) {
        pl_put(text, "const pl_bits x%d = pl_load_indexed(%s);\n", x, indexed_place(facts, x).s);
    } else if (strided) {
        pl_put(text, "const pl_bits x%d = pl_gather(%s, pl_known_increment(mode));\n", x,
               place(facts, x, true).s);
    } else if (pl_splits_bf16(ir)) {
        pl_put(text, "const pl_bits x%d = pl_load(%s * (mode & (PL_EVEN | PL_ODD) ? 2 : 1));\n", x,
               place(facts, x, false).s);
        return pl_word(
            "mode & (PL_EVEN | PL_ODD) ? pl_split_bf16(x%d, mode & PL_ODD) : pl_from_bf16(x%d)", x,
            x);
    } else if (facts->writes == 0) {
        pl_put(text, "const pl_bits x%d = pl_load_input(f->x%d + i * %d, count, %d);\n", x, x, size,
               size);
    } else {
        pl_put(text, "const pl_bits x%d = pl_load(%s);\n", x, place(facts, x, false).s);
    }
    struct pl_word value = pl_word("pl_from_%s(x%d)", pl_type_name(pl_part_type(type)), x);
    return is_spread(facts, x) ? pl_word("pl_spread_%s(%s)", pl_suffix(pl_precision(type)), value.s)
                               : value;
}

static void emit_store(struct pl_text *text, const struct pl_ir *ir, int x, bool strided)
{
    const struct pl_slot *slot = &ir->facts.vectors[x];
    const struct pl_node *node = &ir->nodes[ir->stores[x]];
    struct pl_word value = pl_word("v%d", ir->stores[x]);
    if (!strided && pl_splits_bf16(ir))
        pl_put(text,
               "if (mode & PL_EVEN) {\nf->x%d_even = %s;\n} else if (mode & PL_ODD) {\n"
               "pl_store(f->x%d + i * 2, PL_BYTES, pl_join_bf16(f->x%d_even, %s), false);\n} else ",
               x, value.s, x, x, value.s);
    if (is_spread(&ir->facts, x))
        value = pl_word("pl_pack_%s(%s)", pl_suffix(pl_precision(slot->type)), value.s);
    value = pl_word("pl_to_%s(%s)", pl_type_name(pl_part_type(slot->type)), value.s);
    if (node->op == PL_LOAD && ir->facts.vectors[node->index].type == slot->type)
        value = pl_word("x%d", node->index); /* a plain copy is not converted and back */
    if (slot->via) {
        pl_put(text, "pl_store_indexed(%s, %s, %d);\n", indexed_place(&ir->facts, x).s, value.s,
               slot->adds ? pl_part_type(slot->type) : 0);
        return;
    }
    struct pl_word where = place(&ir->facts, x, strided);
    int size = (int)plait_type_size(slot->type);
    const char *streams = pl_is_write_only(slot) ? "mode & PL_STREAM" : "false";
    if (!strided)
        pl_put(text,
               "if (mode & PL_HOLD) {\nf->x%d_held = %s;\n} else if (mode & PL_RELEASE) {\n"
               "pl_store(f->x%d + (i - count) * %d, count * %d, f->x%d_held, %s);\n"
               "pl_store(%s, %s, %s);\n} else ",
               x, value.s, x, size, size, x, streams, where.s, value.s, streams);
    pl_put(text, strided ? "pl_scatter(%s, %s);\n" : "pl_store(%s, %s, false);\n", where.s,
           value.s);
}

static void emit_accumulate(struct pl_text *text, const struct pl_ir *ir, int r)
{
    const char *wide = pl_suffix(ir->facts.wide);
    int a = ir->terms[r][0], b = ir->terms[r][1], lanes = ir->facts.lanes;
    if (ir->facts.reductions[r] == PL_LARGEST) {
        pl_put(text, "a->r%d = pl_largest_step_%s(a->r%d, v%d, count * %d);\n", r, wide, r, a,
               lanes);
        return;
    }
    if (ir->facts.reductions[r] == PL_ARGMAX) {
        if (pl_only_searches(ir))
            pl_put(
                text,
                "if (mode & PL_SCAN) {\na->r%d.value = pl_max_%s(v%d, a->r%d.value);\nreturn;\n}\n",
                r, wide, a, r);
        if (b != PL_NONE)
            pl_put(text, "pl_carry_%s(&a->r%d, v%d, v%d, count * %d, mode & PL_FIRST);\n", wide, r,
                   a, b, lanes);
        pl_put(text, "pl_argmax_%s(&a->r%d, v%d, f->here, count * %d, mode & PL_FIRST);\n", wide, r,
               a, lanes);
        return;
    }
    struct pl_word sum = b == PL_NONE ? pl_word("a->r%d + v%d", r, a)
                                      : pl_word("pl_fma_%s(v%d, v%d, a->r%d)", wide, a, b, r);
    if (ir->facts.reductions[r] == PL_NORM)
        sum = pl_word("pl_add_square_%s(a->r%d, v%d, f->bins ? f->bins[%d] : PL_NORM_MIDDLE)", wide,
                      r, a, r);
    pl_put(text, "a->r%d = pl_first_lanes_%s(count * %d, %s, a->r%d);\n", r, wide, lanes, sum.s, r);
}

void pl_emit_outputs(struct pl_text *text, const struct pl_ir *ir, bool strided)
{
    for (int r = 0; r < ir->facts.reduction_count; r++)
        emit_accumulate(text, ir, r);
    if (pl_has_reduction(&ir->facts, PL_ARGMAX))
        pl_put(text, "f->here += count;\n");
    for (int x = 0; x < ir->facts.vector_count; x++)
        if (ir->facts.vectors[x].writes)
            emit_store(text, ir, x, strided);
}

static void emit_step(struct pl_text *text, const struct pl_variant *v, bool strided)
{
    const struct pl_ir *ir = v->ir;
    pl_put(text,
           "PL_INLINE void %s_%s(struct %s_frame *f, struct %s_sums *a, int64_t i, int count, "
           "int mode)\n{\n",
           v->name, strided ? "gather" : "step", v->name, v->name);
    for (int i = 0; i < ir->node_count; i++) {
        const struct pl_node *node = &ir->nodes[i];
        if (node->phase != PL_PASS)
            continue;
        struct pl_word given = node->op == PL_LOAD ? pl_emit_load(text, ir, node->index, strided)
                                                   : pl_word("f->v%d", i);
        pl_put(text, "const %s v%d = ", pl_vector_type(node).s, i);
        if (node->op == PL_LOAD && count_uses(ir, i) > 1)
            pl_put(text, "pl_once_%s(%s)", pl_suffix(node->precision), given.s);
        else if (node->op == PL_LOAD || node->op == PL_SPLAT)
            pl_put(text, "%s", given.s);
        else
            pl_emit_operation(text, ir, node);
        pl_put(text, ";\n");
    }
    pl_emit_outputs(text, ir, strided);
    pl_put(text, "}\n\n");
}

/* A compiler simplifies these once, and not at each of their many calls, which shortens a build. */
static void emit_whole_steps(struct pl_text *text, const struct pl_variant *v, const char *step)
{
    const char *name = v->name;
    pl_put(
        text,
        "PL_INLINE void %s_whole_%s(struct %s_frame *f, struct %s_sums *a, int64_t i, int mode)\n{\n"
        "%s_%s(f, a, i, %s_STEP, mode);\n}\n\n",
        name, step, name, name, name, step, name);
    pl_put(text,
           "PL_INLINE void %s_usual_%s(struct %s_frame *f, struct %s_sums *a, int64_t i)\n{\n"
           "%s_whole_%s(f, a, i, 0);\n}\n\n",
           name, step, name, name, name, step);
}

/* ---- Accumulators ---- */

static void emit_sums(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    const char *name = v->name, *wide = pl_suffix(facts->wide);
    pl_put(text, "struct %s_sums {\n", name);
    for (int r = 0; r < facts->reduction_count; r++)
        pl_put(text, "%s%s r%d;\n", facts->reductions[r] == PL_ARGMAX ? "pl_best_" : "pl_v", wide,
               r);
    pl_put(text, "};\n\nPL_INLINE struct %s_sums %s_init(void)\n{\nstruct %s_sums a = {};\n", name,
           name, name);
    for (int r = 0; r < facts->reduction_count; r++)
        pl_put(text, "a.r%d = pl_%s_%s(%s);\n", r,
               facts->reductions[r] == PL_ARGMAX ? "no_best" : "splat", wide,
               facts->reductions[r] == PL_ARGMAX ? ""
               : pl_adds(facts->reductions[r])   ? "0"
                                                 : "-INFINITY");

    pl_put(
        text,
        "return a;\n}\n\nPL_INLINE void %s_merge(struct %s_sums *a, const struct %s_sums *b)\n{\n",
        name, name, name);
    for (int r = 0; r < facts->reduction_count; r++) {
        if (facts->reductions[r] == PL_ARGMAX)
            pl_put(text, "a->r%d = pl_better_%s(a->r%d, b->r%d);\n", r, wide, r, r);
        else if (facts->reductions[r] == PL_LARGEST)
            pl_put(text, "a->r%d = pl_largest_step_%s(a->r%d, b->r%d, %s_STEP * %d);\n", r, wide, r,
                   r, name, facts->lanes);
        else
            pl_put(text, "a->r%d += b->r%d;\n", r, r);
    }

    pl_put(text,
           "}\n\nPL_INLINE void %s_fold(const struct pl_piece *p, const int *bins, "
           "const struct %s_sums *a, struct pl_state *state)\n{\n",
           name, name);
    for (int r = 0; r < facts->reduction_count; r++) {
        pl_put(text, "state[%d] = ", r);
        if (facts->reductions[r] == PL_ARGMAX)
            pl_put(text, "pl_fold_%s_%s(a->r%d, %d, p->first);\n",
                   v->ir->terms[r][1] == PL_NONE ? "best" : "carry", wide, r, facts->lanes);
        else if (facts->reductions[r] == PL_LARGEST)
            pl_put(text, "pl_fold_largest_%s(a->r%d);\n", wide, r);
        else if (facts->reductions[r] == PL_SUM)
            pl_put(text, "pl_fold_sum_%s(a->r%d, %d);\n", wide, r, facts->lanes);
        else
            pl_put(text, "pl_fold_norm_%s(a->r%d, %d, bins ? bins[%d] : PL_NORM_MIDDLE);\n", wide,
                   r, facts->lanes / pl_term_lanes(v->ir, r), r);
    }
    pl_put(text, "}\n\n");
}

void pl_emit_cpu_steps(struct pl_text *text, const struct pl_variant *variant)
{
    emit_skip(text, variant);
    emit_finish(text, variant);
    if (variant->ir->facts.vector_count == 0)
        return;
    emit_frame(text, variant);
    emit_sums(text, variant);
    emit_step(text, variant, false);
    emit_whole_steps(text, variant, "step");
    if (pl_has_twins(variant->ir))
        pl_emit_cpu_twins(text, variant);
    if (variant->loops_only)
        return;
    emit_step(text, variant, true);
    emit_whole_steps(text, variant, "gather");
}
