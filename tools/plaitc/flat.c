/* Writes flat entries: (n, pointers, increments). A built-in's has code of its own for each ISA,
 * from codegen/cpu/text/flat.inc, with short vectors handled inline. */
#include "catalog.h"
#include "codegen/cpu/cpu.h"

static bool is_by_pointer(const struct pl_param *p)
{
    return p->is_vector || p->writes || p->extent;
}

static int type_of(const struct build *build, int param)
{
    const struct pl_facts *facts = &build->ir->facts;
    const bool is_vector = build->formula->params[param].is_vector;
    int slot = 0;
    while ((is_vector ? facts->vectors : facts->scalars)[slot].param != param)
        slot++;
    return is_vector ? facts->vectors[slot].type : pl_own_type(facts, slot);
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

void put_flat_list(struct pl_text *text, const struct build *build, enum list form)
{
    const char *integer = form == PARAMETERS ? "int64_t " : "";
    if (build->ir->facts.vector_count > 0)
        pl_put(text, "%sn, ", integer);
    for (int i = 0; i < build->formula->param_count; i++) {
        const struct pl_param *p = &build->formula->params[i];
        pl_put(text, "%s", i > 0 ? ", " : "");
        if (form == PARAMETERS)
            pl_put(text, "%s%s %s", is_by_pointer(p) && !p->writes ? "const " : "",
                   c_name(type_of(build, i), p->is_vector), is_by_pointer(p) ? "*" : "");
        if (form == TURNED_ARGUMENTS && p->is_vector)
            pl_put(text, "(void *)((char *)p_%s - (n - 1) * %d), 1", p->name,
                   pl_size(type_of(build, i)));
        else
            pl_put(text, p->is_vector ? "p_%s, %sinc_%s" : "p_%s", p->name, integer, p->name);
    }
}

void put_flat_operands(struct pl_text *text, const struct build *build)
{
    pl_put(text, "const plait_flat_operand operands[] = {\n");
    for (int i = 0; i < build->formula->param_count; i++) {
        const struct pl_param *p = &build->formula->params[i];
        pl_put(text, "{%sp_%s, %s, (plait_type)%d},\n", is_by_pointer(p) ? "" : "&", p->name,
               p->is_vector ? pl_word("inc_%s", p->name).s : "0", type_of(build, i));
    }
    pl_put(text, "};\n");
}

/* The macro that makes struct pl_operands of the arguments. */
static void put_take(struct pl_text *text, const struct build *build)
{
    const struct pl_facts *facts = &build->ir->facts;
    pl_put(text, "\n#define %s_TAKE(o) o.n = %s", build->name, facts->vector_count > 0 ? "n" : "0");
    for (int x = 0; x < facts->vector_count; x++) {
        const char *name = build->formula->params[facts->vectors[x].param].name;
        pl_put(text, ", o.data[%d] = (char *)p_%s, o.inc[%d] = inc_%s", x, name, x, name);
    }
    for (int s = 0, at = facts->vector_count; s < facts->scalar_count; s++, at++) {
        const struct pl_param *p = &build->formula->params[facts->scalars[s].param];
        pl_put(text, ", o.data[%d] = (char *)(%sp_%s + %d), o.narrow[%d] = %d", at,
               is_by_pointer(p) ? "" : "&", p->name, facts->scalars[s].entry, at,
               pl_precision(pl_own_type(facts, s)) == PLAIT_F32);
    }
}

void put_flat_code(struct pl_text *text, const struct build *build)
{
    static const char *const lists[] = {"PARAMETERS", "ARGUMENTS", "TURNED_ARGUMENTS"};
    const struct pl_param *params = build->formula->params,
                          *end = params + build->formula->param_count;
    for (enum list form = PARAMETERS; form <= TURNED_ARGUMENTS; form++) {
        pl_put(text, "\n#define %s_%s ", build->name, lists[form]);
        put_flat_list(text, build, form);
    }
    put_take(text, build);
    pl_put(text, "\n#define %s_HAS_POINTERS (true", build->name);
    for (const struct pl_param *p = params; p < end; p++)
        if (is_by_pointer(p))
            pl_put(text, " && PL_LIKELY(p_%s)", p->name);
    pl_put(text, ")\n#define %s_HAS_MODEST_INCS (true", build->name);
    for (const struct pl_param *p = params; p < end; p++)
        if (p->is_vector)
            pl_put(text, " && PL_LIKELY(pl_is_modest(inc_%s))", p->name);
    pl_put(text, ")\n\n");
    pl_emit_flat_entry(text, build->ir, build->name);
}
