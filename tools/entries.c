/* Writes the built-ins' exported functions. */
#include "catalog.h"

/* A flat entry jumps by a table: to its code for an ISA, or, past those, to the detour. Where that
 * lacks memory the call goes straight after all, since a BLAS caller would never learn of it. */
static void put_flat_entry(struct pl_text *text, const struct build *build, int kernel)
{
    const struct pl_variant *v = &build->variant;
    const char *name = build->name;
    pl_put(
        text,
        "PL_DECLARE_ISAS(plait_%s, pl_%s_flat);\nstatic __typeof__(plait_%s) %s_detour;\n"
        "static __typeof__(plait_%s) *const %s_routes[] = {PL_EACH_ISA(pl_%s_flat), %s_detour};\n\n"
        "__attribute__((cold)) static plait_status %s_detour",
        name, name, name, name, name, name, name, name, name);
    pl_emit_flat_parameters(text, v, true);
    pl_put(text, "\n{\n");
    put_flat_operands(text, build);
    pl_put(text,
           "plait_status status = pl_run_flat(&pl_builtins[%d], \"%s\", %s, operands);\n"
           "return status != PLAIT_ERR_MEMORY ? status : %s_routes[pl_isa]",
           kernel, name, v->ir->facts.vector_count > 0 ? "n" : "0", name);
    pl_emit_flat_parameters(text, v, false);
    pl_put(text, ";\n}\n\nplait_status plait_%s", name);
    pl_emit_flat_parameters(text, v, true);
    pl_put(text, "\n{\nreturn %s_routes[pl_flat_route]", name);
    pl_emit_flat_parameters(text, v, false);
    pl_put(text, ";\n}\n\n");
}

/* The type of a parameter's view in a shortcut, where a position may be `narrow`. */
static int view_type(const struct pl_variant *v, int param, bool narrow)
{
    return narrow && v->formula->params[param].is_position ? PLAIT_I32 : pl_param_type(v, param);
}

/* The elements of a parameter's view, in a shortcut. */
static struct pl_word length_of(const struct pl_param *param)
{
    return param->is_vector ? pl_word("n") : pl_word("%d", param->extent ? param->extent : 1);
}

static void put_flat_argument(struct pl_text *text, const struct pl_param *param, int type)
{
    const char *name = param->name;
    if (pl_by_pointer(param))
        pl_put(text, "at_%s%s", name, param->is_vector ? ", 1" : "");
    else if (pl_is_complex(type))
        pl_put(text, "(plait_complex%d){pl_scalar_part(p_%s, %d, 0), pl_scalar_part(p_%s, %d, 1)}",
               type == PLAIT_C64 ? 64 : 32, name, type, name, type);
    else
        pl_put(text, "pl_scalar_part(p_%s, %d, 0)", name, type);
}

/* That no output shares memory with another argument. An immediate never does. */
static void put_all_apart(struct pl_text *text, const struct pl_variant *v, bool narrow)
{
    const struct pl_param *params = v->formula->params;
    pl_put(text, "true");
    for (int i = 0; i < v->formula->param_count; i++) {
        const struct pl_param *p = &params[i];
        pl_put(text, " &&\n    (%s(true",
               !pl_by_pointer(p) ? pl_word("p_%s->layout == PLAIT_VALUE || ", p->name).s : "");
        for (int j = 0; j < v->formula->param_count; j++)
            if (params[j].writes && (!p->writes || j < i))
                pl_put(text, " && pl_are_apart(at_%s, %s * %zu, at_%s, %s * %zu)", p->name,
                       length_of(p).s, plait_type_size(view_type(v, i, narrow)), params[j].name,
                       length_of(&params[j]).s, plait_type_size(view_type(v, j, narrow)));
        pl_put(text, "))");
    }
}

/* If the views are plainly those of this flat entry, calls it. */
static void put_shortcut(struct pl_text *text, const struct build *build, bool narrow)
{
    const struct pl_variant *v = &build->variant;
    const struct pl_param *params = v->formula->params;
    const struct pl_slot *first = &v->ir->facts.vectors[0];
    int count = v->formula->param_count;
    pl_put(text, "if (p_%s->type == %d) {\nconst int64_t n = p_%s->length;\nif (!(0",
           params[first->param].name, first->type, params[first->param].name);
    for (int i = 0; i < count; i++) {
        if (!pl_by_pointer(&params[i]))
            pl_put(text, " | pl_scalar_doubts(p_%s, %d)", params[i].name, view_type(v, i, narrow));
        else
            pl_put(text, " | pl_doubts(p_%s, %d, %s)", params[i].name, view_type(v, i, narrow),
                   length_of(&params[i]).s);
    }
    pl_put(text, ")) {\n");
    for (int i = 0; i < count; i++)
        pl_put(text, "%svoid *const at_%s = pl_%sstart(p_%s, %d);\n",
               !pl_by_pointer(&params[i]) ? "const " : "", params[i].name,
               !pl_by_pointer(&params[i]) ? "scalar_" : "", params[i].name,
               view_type(v, i, narrow));
    pl_put(text, "if (PL_LIKELY(");
    put_all_apart(text, v, narrow);
    pl_put(text, narrow ? " && n <= INT32_MAX)) {\nint64_t position = 0;\nplait_status status ="
                        : ")) {\nreturn");
    pl_put(text, " %s_routes[pl_isa](n", build->name);
    for (int i = 0; i < count - narrow; i++) {
        pl_put(text, ", ");
        put_flat_argument(text, &params[i], pl_param_type(v, i));
    }
    if (narrow)
        pl_put(text, ", &position);\nreturn (*(int32_t *)at_%s = (int32_t)position, status",
               params[count - 1].name);
    pl_put(text, ");\n}\n}\n}\n");
}

/* Whether the last parameter is a position, and no other is. */
static bool ends_in_position(const struct pl_formula *kernel)
{
    int positions = 0;
    for (int i = 0; i < kernel->param_count; i++)
        positions += kernel->params[i].is_position;
    const struct pl_param *last = &kernel->params[kernel->param_count - 1];
    return positions == 1 && last->is_position && !last->extent;
}

static void put_function(struct pl_text *text, const struct catalog *catalog, int index)
{
    const struct pl_formula *kernel = catalog->kernels[index];
    pl_put(text, "__attribute__((flatten)) plait_status plait_call_%s(plait_context *ctx, ",
           kernel->name);
    put_names(text, kernel, "const plait_view *p_");
    pl_put(text, ")\n{\nif (pl_is_cpu(ctx)");
    for (int i = 0; i < kernel->param_count; i++)
        pl_put(text, " && p_%s", kernel->params[i].name);
    pl_put(text, ") {\n");
    for (int i = 0; i < catalog->build_count; i++)
        if (is_flat(&catalog->builds[i], kernel) &&
            catalog->builds[i].variant.ir->facts.vector_count)
            for (int narrow = 0; narrow <= ends_in_position(kernel); narrow++)
                put_shortcut(text, &catalog->builds[i], narrow);
    pl_put(text, "}\nreturn pl_run(ctx, &pl_builtins[%d], (const plait_view *const[]){", index);
    put_names(text, kernel, "p_");
    pl_put(text, "}, 0);\n}\n\n");

    pl_put(text, "static plait_status %s_on_array(plait_context *ctx, const plait_view *args)\n{\n",
           kernel->name);
    pl_put(text, "return plait_call_%s(ctx", kernel->name);
    for (int i = 0; i < kernel->param_count; i++)
        pl_put(text, ", &args[%d]", i);
    pl_put(text, ");\n}\n\n");
}

void write_entries(struct pl_text *text, const struct catalog *catalog)
{
    pl_put(text, "/* Generated by plaitc. */\n#include \"cpu/catalog.h\"\n\n");
    for (int i = 0; i < catalog->build_count; i++)
        put_facts(text, &catalog->builds[i]);
    for (int k = 0; k < catalog->kernel_count; k++) {
        for (int i = 0; i < catalog->build_count; i++)
            if (is_flat(&catalog->builds[i], catalog->kernels[k]))
                put_flat_entry(text, &catalog->builds[i], k);
        put_function(text, catalog, k);
    }
    put_builtins(text, catalog);
}
