/* Writes a built-in's function on views. For each compiled signature it has a shortcut, which takes
 * the calls that are plainly right: single, contiguous, in host memory and apart. A shortcut hands
 * any other call to the next one, and the last to the full checks. */
#include "catalog.h"

enum { MOST_CHAINS = 64 };

/* One view of a call: an argument, or a member of a list. */
struct operand {
    const struct pl_param *param;
    int entry, type;
    struct pl_word view, start, length, kind; /* C expressions; `kind` is the view's type */
    bool may_be_immediate;
};

static int list_operands(const struct build *build, struct operand *operands)
{
    const struct pl_variant *v = &build->variant;
    int count = 0;
    for (int i = 0; i < v->formula->param_count; i++) {
        const struct pl_param *p = &v->formula->params[i];
        int entries = (int)pl_entries(p, build->signature.width, build->signature.rows);
        int type = pl_param_type(v, i);
        for (int k = 0; k < (p->is_vector ? entries : 1); k++)
            operands[count++] = (struct operand){
                p,
                k,
                type,
                p->is_vector && p->list ? pl_word("pl_in_list(p_%s, %d)", p->name, k)
                                        : pl_word("p_%s", p->name),
                pl_word("at%d_%s", k, p->name),
                p->is_vector ? pl_word("n") : pl_word("%d", entries),
                type == PLAIT_I64 ? pl_word("type_%s", p->name) : pl_word("%d", type),
                !p->is_vector && !p->writes && entries == 1};
    }
    return count;
}

/* The first vector, whose view chooses the shortcut and gives the length. */
static const struct operand *leader(const struct operand *operands)
{
    while (!operands->param->is_vector)
        operands++;
    return operands;
}

/* Opens a block for views that are each as they should be, and declares where they start. */
static void put_looks(struct pl_text *text, const struct build *build,
                      const struct operand *operands, int count)
{
    pl_put(text, "const int64_t n = %s->length;\n", leader(operands)->view.s);
    for (const struct operand *o = operands; o < operands + count; o++) {
        pl_put(text, "%svoid *%s;\n", o->may_be_immediate ? "const " : "", o->start.s);
        if (o->type == PLAIT_I64)
            pl_put(text, "const int %s = pl_position_type(%s, n);\n", o->kind.s, o->view.s);
    }
    pl_put(text, "if (PL_LIKELY(pl_is_plain_length(n))");
    for (const struct operand *o = operands; o < operands + count; o++) {
        if (o->param->is_vector && o->param->list && o->entry == 0 && o != leader(operands))
            pl_put(text, " &&\n    PL_LIKELY(pl_is_list(p_%s, %d))", o->param->name,
                   (int)pl_entries(o->param, build->signature.width, build->signature.rows));
        pl_put(text, " &&\n    PL_LIKELY(%s = ", o->start.s);
        if (o->may_be_immediate)
            pl_put(text, "pl_scalar_start(%s, %d))", o->view.s, o->type);
        else
            pl_put(text, "pl_plain_start(%s, %s, %s))", o->view.s, o->kind.s, o->length.s);
    }
    pl_put(text, ") {\n");
}

/* Opens a block in which no output shares memory with another argument, unless it is the very same
 * vector as an input. An immediate never does. */
static void put_all_apart(struct pl_text *text, const struct operand *operands, int count)
{
    pl_put(text, "if (PL_LIKELY(true");
    for (const struct operand *a = operands; a < operands + count; a++) {
        pl_put(text, " &&\n    (%s(true",
               a->may_be_immediate ? pl_word("pl_is_immediate(%s) || ", a->view.s).s : "");
        for (const struct operand *b = operands; b < (a->param->writes ? a : operands + count);
             b++) {
            if (!b->param->writes)
                continue;
            pl_put(text, " && (PL_LIKELY(pl_are_apart(%s, %s * plait_type_size(%s), ", a->start.s,
                   a->length.s, a->kind.s);
            pl_put(text, "%s, %s * plait_type_size(%s)))", b->start.s, b->length.s, b->kind.s);
            if (a->param->is_vector && a->type == b->type && a->entry == b->entry &&
                pl_may_be_same(b->param, a->param))
                pl_put(text, " || %s == %s", a->start.s, b->start.s);
            pl_put(text, ")");
        }
        pl_put(text, "))");
    }
    pl_put(text, ")) {\n");
}

/* A part of an input scalar, as a double. */
static struct pl_word part_of(const struct operand *o, int part)
{
    return o->may_be_immediate
               ? pl_word("pl_scalar_part(%s, %s, %d, %d)", o->view.s, o->start.s, o->type, part)
               : pl_word("((%s *)%s)[%d]", pl_c_type(pl_precision(o->type)), o->start.s, part);
}

static void put_flat_call(struct pl_text *text, const struct build *build,
                          const struct operand *operands, int count)
{
    for (const struct operand *o = operands; o < operands + count; o++)
        if (o->type == PLAIT_I64)
            pl_put(text, "int64_t found_%s = 0;\n", o->param->name);
    pl_put(text, "const plait_status status = %s_routes[pl_isa](n", build->name);
    for (const struct operand *o = operands; o < operands + count; o++) {
        if (o->type == PLAIT_I64)
            pl_put(text, ", &found_%s", o->param->name);
        else if (pl_by_pointer(o->param))
            pl_put(text, ", %s%s", o->start.s, o->param->is_vector ? ", 1" : "");
        else if (pl_is_complex(o->type))
            pl_put(text, ", (plait_complex%d){%s, %s}", o->type == PLAIT_C64 ? 64 : 32,
                   part_of(o, 0).s, part_of(o, 1).s);
        else
            pl_put(text, ", %s", part_of(o, 0).s);
    }
    pl_put(text, ");\n");
    for (const struct operand *o = operands; o < operands + count; o++)
        if (o->type == PLAIT_I64)
            pl_put(text, "pl_store_position(%s, %s, 0, found_%s);\n", o->start.s, o->kind.s,
                   o->param->name);
    pl_put(text, "return status;\n");
}

static const struct operand *operand_of(const struct build *build, const struct operand *operands,
                                        const struct pl_slot *slot, int *entry)
{
    const struct pl_param *p = &build->variant.formula->params[slot->param];
    *entry = (int)pl_entry(p, build->signature.width, slot->entry, slot->row);
    while (operands->param != p)
        operands++;
    return p->is_vector ? operands + *entry : operands;
}

static void put_program_call(struct pl_text *text, const struct build *build,
                             const struct operand *operands)
{
    const struct pl_facts *facts = &build->variant.ir->facts;
    int entry;
    pl_put(text, "double scalars[%d];\nstruct pl_state states[%d];\nstruct pl_piece piece;\n",
           2 * facts->scalar_count + 1, facts->reduction_count + 1);
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct operand *o = operand_of(build, operands, &facts->scalars[s], &entry);
        int parts = 1 + pl_is_complex(o->type);
        for (int part = 0; part < parts && facts->scalars[s].reads; part++)
            pl_put(text, "scalars[%d] = %s;\n", 2 * s + part, part_of(o, parts * entry + part).s);
    }
    for (int x = 0; x < facts->vector_count; x++)
        pl_put(text, "piece.data[%d] = %s;\n", x,
               operand_of(build, operands, &facts->vectors[x], &entry)->start.s);
    pl_put(text,
           "pl_whole_piece(&piece, program, scalars, n);\n"
           "if (pl_run_whole(&pl_%s_facts, &piece, states)) {\n",
           build->name);
    if (pl_writes_scalars(facts))
        pl_put(text, "double out[%d];\nprogram->finish(&piece, states, out);\n",
               2 * facts->scalar_count);
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct operand *o = operand_of(build, operands, &facts->scalars[s], &entry);
        int parts = 1 + pl_is_complex(o->type);
        if (o->type == PLAIT_I64)
            pl_put(text, "pl_store_position(%s, %s, %d, (int64_t)out[%d]);\n", o->start.s,
                   o->kind.s, entry, 2 * s);
        for (int part = 0; part < parts && facts->scalars[s].writes && o->type != PLAIT_I64; part++)
            pl_put(text, "%s = out[%d];\n", part_of(o, parts * entry + part).s, 2 * s + part);
    }
    pl_put(text, "}\nreturn PLAIT_OK;\n");
}

static void open_function(struct pl_text *text, const struct pl_formula *kernel, const char *kind,
                          const char *name)
{
    pl_put(text, "%splait_status %s(plait_context *ctx, ", kind, name);
    put_names(text, kernel, "const plait_view *p_");
    pl_put(text, ")\n{\n");
}

static void hand_on(struct pl_text *text, const struct pl_formula *kernel, const char *name)
{
    pl_put(text, "return %s(ctx, ", name);
    put_names(text, kernel, "p_");
    pl_put(text, ");\n");
}

static void put_shortcut(struct pl_text *text, const struct build *build, const char *next)
{
    const struct pl_formula *kernel = build->variant.formula;
    static struct operand operands[PL_MAX_SLOTS + PL_MAX_PARAMS];
    int count = list_operands(build, operands);
    bool goes_flat = build->is_flat; /* a flat entry does not say whether it has set a position */
    for (int i = 0; i < count; i++)
        goes_flat &= !(operands[i].type == PLAIT_I64 && build->variant.ir->facts.can_skip);
    open_function(text, kernel, "PL_APART ", pl_word("%s_shortcut", build->name).s);
    if (!goes_flat)
        pl_put(text,
               "static const struct pl_program *const programs[] = PL_ISA_TABLE(pl_%s);\n"
               "const struct pl_program *program = programs[pl_isa];\n",
               build->name);
    put_looks(text, build, operands, count);
    put_all_apart(text, operands, count);
    if (goes_flat) {
        put_flat_call(text, build, operands, count);
    } else {
        pl_put(text, "if (PL_LIKELY(program->facts)) {\n");
        put_program_call(text, build, operands);
        pl_put(text, "}\n");
    }
    pl_put(text, "}\n}\n");
    hand_on(text, kernel, next);
    pl_put(text, "}\n\n");
}

/* What pl_key gives for the first vector of a call that a build's shortcut takes; 0 without one. */
static int key_of(const struct build *build, const struct pl_formula *kernel)
{
    const struct pl_facts *facts = &build->variant.ir->facts;
    if (build->variant.formula != kernel ||
        !pl_can_be_plain(kernel->params, kernel->param_count, &build->signature, facts))
        return 0;
    const struct pl_param *p = &kernel->params[facts->vectors[0].param];
    int entries = (int)pl_entries(p, build->signature.width, build->signature.rows);
    return facts->vectors[0].type + 256 * (p->list ? entries : 0);
}

void put_call_function(struct pl_text *text, const struct catalog *catalog, int index)
{
    const struct pl_formula *kernel = catalog->kernels[index];
    const struct pl_word checked = pl_word("%s_checked", kernel->name);
    open_function(text, kernel, "PL_APART ", checked.s);
    pl_put(text, "return pl_run(ctx, &pl_builtins[%d], (const plait_view *const[]){", index);
    put_names(text, kernel, "p_");
    pl_put(text, "}, 0);\n}\n\n");

    /* Shortcuts with one key form a chain, which starts at the first in the manifest. */
    struct {
        int key;
        struct pl_word name;
    } chains[MOST_CHAINS];
    int chain_count = 0, first = 0;
    for (int i = catalog->build_count - 1; i >= 0; i--) {
        const struct build *build = &catalog->builds[i];
        int key = key_of(build, kernel), c = 0;
        while (c < chain_count && chains[c].key != key)
            c++;
        if (key == 0 || c == MOST_CHAINS)
            continue;
        put_shortcut(text, build, c < chain_count ? chains[c].name.s : checked.s);
        chains[c].key = key;
        chains[c].name = pl_word("%s_shortcut", build->name);
        chain_count += c == chain_count;
        first = build->variant.ir->facts.vectors[0].param;
    }

    const struct pl_word choose = pl_word("%s_choose", kernel->name);
    open_function(text, kernel, "PL_INLINE ", choose.s);
    if (chain_count > 0)
        pl_put(text, "switch (pl_key(ctx, p_%s, %d)) {\n", kernel->params[first].name,
               kernel->params[first].list != 0);
    for (int c = 0; c < chain_count; c++) {
        pl_put(text, "case %d: ", chains[c].key);
        hand_on(text, kernel, chains[c].name.s);
    }
    pl_put(text, "%s", chain_count > 0 ? "}\n" : "");
    hand_on(text, kernel, checked.s);
    pl_put(text, "}\n\n");

    open_function(text, kernel, "", pl_word("plait_call_%s", kernel->name).s);
    pl_put(text, "if (true");
    for (int i = 0; i < kernel->param_count; i++)
        pl_put(text, " && PL_LIKELY(p_%s)", kernel->params[i].name);
    pl_put(text, ") {\n");
    hand_on(text, kernel, choose.s);
    pl_put(text, "}\n");
    hand_on(text, kernel, checked.s);
    pl_put(text, "}\n\n");
}
