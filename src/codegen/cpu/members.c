/* The loop over the short members of a batch. */
#include "codegen/cpu/cpu.h"

static void loop_over_members(struct pl_text *text, const struct pl_variant *v, const char *find,
                              const char *pass)
{
    const struct pl_facts *facts = &v->ir->facts;
    pl_put_named(
        text, v,
        "struct pl_piece p;\npl_whole_piece(&p, &PL_NAME(pl_@), copy, call->n);\nfor (; m < end; m++) {\n");
    for (int x = 0; x < facts->vector_count; x++)
        pl_put(text, "p.data[%d] = %s(x%d, m);\np.inc[%d] = 1;\n", x, find, x, x);
    pl_put_named(text, v, "struct pl_state state[@_REDUCTIONS + 1];\n");
    pl_put_named(text, v, pass);
    pl_put_named(text, v, "@_finish(&p, state, out);\n");
    for (int s = 0; s < facts->scalar_count; s++)
        if (facts->scalars[s].writes)
            pl_emit_store_result(text, v->ir, s, pl_word("pl_strided_member(s%d, m)", s).s);
    pl_put(text, "}\nreturn m;\n}\n");
}

/* Short members cost about as much as a call, so their loop has the whole kernel inline. */
void pl_emit_cpu_members(struct pl_text *text, const struct pl_variant *v)
{
    const struct pl_facts *facts = &v->ir->facts;
    pl_put_named(
        text, v,
        "extern const struct pl_program PL_NAME(pl_@);\n\n"
        "static int64_t @_members(const struct pl_call *call, const double *scalars, int64_t m, "
        "int64_t end)\n{\ndouble out[2 * @_SCALARS + 1];\n");
    for (int x = 0; x < facts->vector_count; x++)
        pl_put(text, "const struct pl_cursor x%d = pl_cursor(call->vectors[%d]);\n", x, x);
    for (int s = 0; s < facts->scalar_count; s++)
        if (facts->scalars[s].writes)
            pl_put(text, "const struct pl_cursor s%d = pl_cursor(&call->scalars[%d]);\n", s, s);
    pl_put_named(text, v, "if (call->n > @_SHORT) {\nconst double *copy = scalars;\n");
    loop_over_members(text, v, "pl_member", "@_contiguous(&p, state);\n");
    pl_put_named(
        text, v,
        "double copy[2 * @_SCALARS + 1];\nmemcpy(copy, scalars, 2 * @_SCALARS * sizeof *copy);\n");
    const char *pass =
        "@_short(&p, NULL, state);\nif (!PL_LIKELY(@_in_range(state))) {\nbreak;\n}\n";
    pl_put(text, "if (false");
    for (int x = 0; x < facts->vector_count; x++)
        pl_put(text, " || x%d.table", x);
    pl_put(text, ") {\n");
    loop_over_members(text, v, "pl_member", pass);
    loop_over_members(text, v, "pl_strided_member", pass);
    pl_put(text, "\n");
}
