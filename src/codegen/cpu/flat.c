/* The flat entry of a variant: (n, pointers, increments), with short vectors handled inline. */
#include "codegen/cpu/cpu.h"

static int first_slot(const struct pl_slot *slots, int param)
{
    int i = 0;
    while (slots[i].param != param)
        i++;
    return i;
}

int pl_param_type(const struct pl_variant *v, int param)
{
    const struct pl_facts *facts = &v->ir->facts;
    if (v->formula->params[param].is_vector)
        return facts->vectors[first_slot(facts->vectors, param)].type;
    return pl_own_type(facts, first_slot(facts->scalars, param));
}

static const char *c_name(int type, bool is_vector)
{
    switch (type) {
    case PLAIT_F32: return "float";
    case PLAIT_F64: return "double";
    case PLAIT_I64: return "int64_t";
    default: return is_vector ? "void" : type == PLAIT_C64 ? "plait_complex64" : "plait_complex32";
    }
}

void pl_emit_flat_parameters(struct pl_text *text, const struct pl_variant *v, bool types)
{
    const struct pl_facts *facts = &v->ir->facts;
    const char *integer = types ? "int64_t " : "";
    pl_put(text, facts->vector_count > 0 ? "(%sn, " : "(", integer);
    for (int i = 0; i < v->formula->param_count; i++) {
        const struct pl_param *param = &v->formula->params[i];
        pl_put(text, "%s", i > 0 ? ", " : "");
        if (types)
            pl_put(text, "%s%s %s", pl_by_pointer(param) && !param->writes ? "const " : "",
                   c_name(pl_param_type(v, i), param->is_vector), pl_by_pointer(param) ? "*" : "");
        pl_put(text, "p_%s", param->name);
        if (param->is_vector)
            pl_put(text, ", %sinc_%s", integer, param->name);
    }
    pl_put(text, ")");
}

/* The condition that every pointer is there, and that every increment passes a test. */
static void emit_is_plain(struct pl_text *text, const struct pl_variant *v, const char *before,
                          const char *after)
{
    for (int i = 0; i < v->formula->param_count; i++) {
        const struct pl_param *param = &v->formula->params[i];
        if (pl_by_pointer(param))
            pl_put(text, " && PL_LIKELY(p_%s)", param->name);
        if (param->is_vector)
            pl_put(text, " && PL_LIKELY(%sinc_%s%s)", before, param->name, after);
    }
}

static struct pl_word entry_address(const struct pl_variant *v, const struct pl_slot *slot)
{
    const struct pl_param *param = &v->formula->params[slot->param];
    return pl_by_pointer(param) ? pl_word("(p_%s + %d)", param->name, slot->entry)
                                : pl_word("(&p_%s)", param->name);
}

/* Declares the piece `p` and the `state`, and returns if the call is to be skipped. */
static void emit_begin(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    const char *name = v->name;
    pl_put(text, "double scalars[2 * %s_SCALARS + 1], out[2 * %s_SCALARS + 1];\n", name, name);
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        for (int lane = 0; slot->reads && lane <= pl_is_complex(slot->type); lane++)
            pl_put(text, "scalars[%d] = %s%s;\n", 2 * s + lane, entry_address(v, slot).s,
                   !pl_is_complex(slot->type) ? "[0]"
                   : lane                     ? "->im"
                                              : "->re");
    }
    pl_put(text,
           "struct pl_state state[%s_REDUCTIONS + 1];\nstruct pl_piece p;\n"
           "pl_whole_piece(&p, &PL_NAME(pl_%s), scalars, %s);\n",
           name, name, facts->vector_count > 0 ? "n" : "0");
    for (int x = 0; x < facts->vector_count; x++) {
        const char *param = v->formula->params[facts->vectors[x].param].name;
        pl_put(text, "p.data[%d] = (char *)p_%s;\np.inc[%d] = inc_%s;\n", x, param, x, param);
    }
    pl_put(text, "if (%s_skip(&p)) {\nreturn PLAIT_OK;\n}\n", name);
}

static void emit_end(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    pl_put(text, "%s_finish(&p, state, out);\n", v->name);
    for (int s = 0; s < facts->scalar_count; s++)
        if (facts->scalars[s].writes)
            pl_emit_store_result(text, v->ir, s, entry_address(v, &facts->scalars[s]).s);
    pl_put(text, "return PLAIT_OK;\n}\n");
}

static void open_function(struct pl_text *text, const struct pl_variant *v, const char *head)
{
    pl_put(text, "%s", head);
    pl_emit_flat_parameters(text, v, true);
    pl_put(text, "\n{\n");
}

/* Every case, with the checks and the driver. */
static void emit_general(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_formula *formula = v->formula;
    bool has_pass = v->ir->facts.vector_count > 0;
    open_function(text, v, pl_word("PL_APART plait_status %s_general", v->name).s);
    pl_put(text, "if (!(%s", has_pass ? "n >= 0 && n >> 40 == 0" : "true");
    emit_is_plain(text, v, "", " == 1");
    pl_put(text, ")) {\nconst struct pl_flat_argument arguments[] = {\n");
    int count = 0;
    for (int i = 0; i < formula->param_count; i++) {
        const struct pl_param *param = &formula->params[i];
        if (param->is_vector)
            pl_put(text, "{\"%s\", p_%s, inc_%s, %d, %d},\n", param->name, param->name, param->name,
                   (int)plait_type_size(pl_param_type(v, i)), param->writes);
        else if (pl_by_pointer(param))
            pl_put(text, "{\"%s\", p_%s, 0, 0, 0},\n", param->name, param->name);
        count += pl_by_pointer(param);
    }
    pl_put(text, "};\nif (!pl_check_flat(\"%s\", %s, arguments, %d)) {\n", v->name,
           has_pass ? "n" : "0", count);
    pl_put(text, "return PLAIT_ERR_ARGUMENT;\n}\n}\n");
    emit_begin(text, v);
    pl_put(text, "%s", has_pass ? "pl_run_pass(&p, state);\n" : "");
    emit_end(text, v);
}

/* Contiguous vectors of the `lengths` given, with the whole kernel inline and so in registers. */
static void emit_inline(struct pl_text *text, const struct pl_variant *v, const char *lengths,
                        const char *loop)
{
    pl_put(text, "if (%s", lengths);
    emit_is_plain(text, v, "", " == 1");
    pl_put(text, ") {\n");
    emit_begin(text, v);
    pl_put(text, "%s_%s(&p, NULL, state);\nif (PL_LIKELY(%s_in_range(state))) {\n", v->name, loop,
           v->name);
    emit_end(text, v);
    pl_put(text, "}\n");
}

static void hand_on(struct pl_text *text, const struct pl_variant *v, const char *function)
{
    pl_put(text, "return ");
    pl_put_named(text, v, function);
    pl_emit_flat_parameters(text, v, false);
    pl_put(text, ";\n}\n\n");
}

/* Without reductions the direction is free, so vectors that all run backwards are turned round. */
static void emit_turn(struct pl_text *text, const struct pl_variant *v)
{
    pl_put_named(text, v, "if (n > 0 && n <= @_PIECE");
    emit_is_plain(text, v, "", " == -1");
    pl_put(text, ") {\n");
    for (int i = 0; i < v->formula->param_count; i++) {
        const char *name = v->formula->params[i].name;
        if (v->formula->params[i].is_vector)
            pl_put(text, "p_%s = (void *)((char *)p_%s - (n - 1) * %zu);\ninc_%s = 1;\n", name,
                   name, plait_type_size(pl_param_type(v, i)), name);
    }
    hand_on(text, v, "PL_NAME(pl_@_flat)");
}

/* One block at other increments needs no driver. */
static void emit_strided(struct pl_text *text, const struct pl_variant *v)
{
    pl_put_named(text, v, "if (n > 0 && n <= @_PIECE");
    emit_is_plain(text, v, "pl_is_modest(", ")");
    pl_put(text, " && !(true");
    emit_is_plain(text, v, "", " == 1");
    pl_put(text, ")) {\n");
    emit_begin(text, v);
    pl_put(text,
           v->ir->facts.reduction_count > 0 ? "%s_strided(&p, state);\n"
                                            : "%s_gathered(&p, NULL, state);\n",
           v->name);
    emit_end(text, v);
}

/* A chain of functions, so that a simpler call does not pay for the registers of a harder one. */
void pl_emit_cpu_flat(struct pl_text *text, const struct pl_variant *v)
{
    const char *name = v->name;
    bool has_pass = v->ir->facts.vector_count > 0;
    struct pl_word entry = pl_word("plait_status PL_NAME(pl_%s_flat)", name);
    pl_put(text, "%s", entry.s);
    pl_emit_flat_parameters(text, v, true);
    pl_put(text, ";\n\n");
    emit_general(text, v);
    if (has_pass) {
        open_function(text, v, pl_word("\nPL_APART plait_status %s_stepped", name).s);
        if (v->ir->facts.reduction_count == 0)
            emit_turn(text, v);
        emit_strided(text, v);
        hand_on(text, v, "@_general");

        open_function(text, v, pl_word("\nPL_APART plait_status %s_block", name).s);
        emit_inline(text, v,
                    pl_word("PL_LIKELY(n > %s_SHORT) && PL_LIKELY(n <= %s_PIECE)", name, name).s,
                    "long");
        hand_on(text, v, "@_stepped");
    }
    open_function(text, v, entry.s);
    if (has_pass)
        emit_inline(text, v, pl_word("PL_LIKELY((uint64_t)n - 1 < %s_SHORT)", name).s, "short");
    if (has_pass) {
        pl_put(text, "if (!PL_LIKELY(inc_%s == 1)) {\n",
               v->formula->params[v->ir->facts.vectors[0].param].name);
        hand_on(text, v, "@_stepped");
    }
    hand_on(text, v, has_pass ? "@_block" : "@_general");
}
