/* A formula as plain functions of one element, for a user to paste into a loop of their own. */
#include "codegen/element.h"
#include "codegen/scalar.h"

#include <stdlib.h>

static struct pl_word entry_name(const struct pl_formula *formula, const struct pl_slot *slot)
{
    const struct pl_param *param = &formula->params[slot->param];
    if (param->list & PL_J)
        return pl_word("p%d_%d_%s", slot->row, slot->entry, param->name);
    return param->extent || param->list ? pl_word("p%d_%s", slot->entry, param->name)
                                        : pl_word("p_%s", param->name);
}

/* shift(u, -1, 0) is at_m1_0_p_u. */
static struct pl_word slot_name(const struct pl_formula *formula, const struct pl_slot *slot)
{
    if (slot->measure)
        return slot->measure == PL_ORIGIN ? pl_word("origin")
                                          : pl_word("extent%d", slot->measure - PL_EXTENT);
    struct pl_word name = entry_name(formula, slot);
    for (int d = formula->axes.count - 1; slot->shift && d >= 0; d--) {
        const int by = formula->axes.shifts[slot->shift - 1].by[d];
        name = pl_word("%s%s%d_%s", d ? "" : "at_", by < 0 ? "m" : "", abs(by), name.s);
    }
    return name;
}

static bool is_pair(const struct pl_slot *slot)
{
    return pl_is_complex(slot->type) || slot->kind == PL_COMPLEX;
}

static struct pl_word leaf(const struct pl_printer *printer, const struct pl_node *node, int lane)
{
    const struct pl_facts *facts = &printer->ir->facts;
    if (node->op == PL_LENGTH)
        return pl_word("n");
    if (node->op == PL_ELEMENT)
        return pl_word("(double)i");
    if (node->op == PL_STATE)
        return pl_word("state%d[%d]", node->index, node->part);
    if (node->op == PL_POSITION)
        return pl_word("n > 0 ? *at%d : -1", node->index);
    const struct pl_slot *slot =
        &(node->op == PL_LOAD ? facts->vectors : facts->scalars)[node->index];
    struct pl_word name = slot_name(printer->context, slot);
    return is_pair(slot) || slot->writes ? pl_word("%s[%d]", name.s, lane) : name;
}

struct parameters {
    struct pl_text *text;
    struct pl_text unused; /* casts that keep a compiler from warning */
};

static void parameter(struct parameters *list, const char *type, const char *name, const char *end)
{
    pl_put(list->text, "%s%s%s%s", list->unused.size ? ", " : "", type, name, end);
    pl_put(&list->unused, "%s(void)%s", list->unused.size ? ", " : "", name);
}

static void slot_parameters(struct parameters *list, const struct pl_printer *printer, int param,
                            bool is_vector, bool with_results)
{
    const struct pl_formula *formula = printer->context;
    const struct pl_facts *facts = &printer->ir->facts;
    for (int i = 0; i < (is_vector ? facts->vector_count : facts->scalar_count); i++) {
        const struct pl_slot *slot = &(is_vector ? facts->vectors : facts->scalars)[i];
        if (slot->param != param || formula->params[param].is_index ||
            (!is_vector && !slot->reads && !with_results))
            continue;
        const char *type = pl_c_type(is_vector ? pl_precision(slot->type) : facts->wide);
        struct pl_word spelled = pl_word("%s%s %s", is_pair(slot) && !slot->writes ? "const " : "",
                                         slot->kind == PL_INDEX ? "int64_t" : type,
                                         slot->writes && !is_pair(slot) ? "*" : "");
        parameter(list, spelled.s, slot_name(formula, slot).s, is_pair(slot) ? "[2]" : "");
    }
}

static void open_function(struct pl_printer *printer, bool finish)
{
    const struct pl_formula *formula = printer->context;
    const struct pl_ir *ir = printer->ir;
    struct parameters list = {.text = printer->text};
    pl_put(list.text, "static inline void %s_%s(", formula->name, finish ? "finish" : "element");
    for (int i = 0; i < formula->param_count; i++)
        if (!finish || !formula->params[i].is_vector)
            slot_parameters(&list, printer, i, formula->params[i].is_vector, finish);
    for (int s = 0; s < ir->facts.scalar_count && !finish; s++)
        if (ir->facts.scalars[s].measure)
            parameter(&list, "double ", slot_name(formula, &ir->facts.scalars[s]).s, "");
    for (int r = 0; r < ir->facts.reduction_count; r++) {
        parameter(&list, pl_word("%s%s ", finish ? "const " : "", pl_c_type(ir->facts.wide)).s,
                  pl_word("state%d", r).s, "[3]");
        if (ir->facts.reductions[r].kind == PL_ARGMAX)
            parameter(&list, finish ? "const int64_t *" : "int64_t *", pl_word("at%d", r).s, "");
    }
    if (!finish && (ir->facts.has_position || pl_has_reduction(&ir->facts, PL_ARGMAX) ||
                    pl_has_reduction(&ir->facts, PL_LARGEST)))
        parameter(&list, "int64_t ", "i", "");
    if (pl_uses(ir, PL_LENGTH) || (finish && pl_uses(ir, PL_POSITION)))
        parameter(&list, "int64_t ", "n", "");
    pl_put(list.text, ")\n{\n%s;\n", list.unused.data ? list.unused.data : "");
    list.text->failed |= list.unused.failed;
    free(list.unused.data);
    if (ir->skip != PL_NONE)
        pl_put(list.text, "if (%s) {\nreturn;\n}\n", pl_value(printer, ir->skip, 0).s);
}

/* All values are computed before any is stored, as an output may be an input too. */
static void store(struct pl_printer *printer, const struct pl_slot *slots, const int16_t *values,
                  int count)
{
    for (int storing = 0; storing < 2; storing++) {
        for (int i = 0; i < count; i++) {
            for (int lane = 0; slots[i].writes && lane <= is_pair(&slots[i]); lane++) {
                struct pl_word value = pl_value(printer, values[i], lane);
                if (storing)
                    pl_put(printer->text, "%s[%d] %s %s;\n",
                           slot_name(printer->context, &slots[i]).s, lane,
                           slots[i].adds ? "+=" : "=", value.s);
            }
        }
    }
    pl_put(printer->text, "}\n");
}

static void accumulate(struct pl_printer *printer, int r)
{
    int kind = printer->ir->facts.reductions[r].kind;
    if (!pl_adds(kind)) {
        const int16_t *terms = printer->ir->terms[r];
        struct pl_word v = pl_value(printer, terms[0], 0);
        struct pl_word carried =
            terms[1] == PL_NONE ? pl_word("0") : pl_value(printer, terms[1], 0);
        pl_put(printer->text, "if (i == 0 || %s > state%d[0]%s) {\n", v.s, r,
               kind == PL_LARGEST ? pl_word(" || %s != %s", v.s, v.s).s : "");
        pl_put(printer->text, "state%d[0] = %s;\nstate%d[1] = %s;\n%s}\n", r, v.s, r, carried.s,
               kind == PL_ARGMAX ? pl_word("*at%d = i;\n", r).s : "");
        return;
    }
    for (int lane = 0; lane < pl_term_lanes(printer->ir, r); lane++)
        pl_print_add_term(printer, r, lane, pl_word("state%d[%d]", r, kind == PL_SUM ? lane : 0).s);
}

void pl_emit_element(struct pl_text *text, const struct pl_formula *formula, const struct pl_ir *ir)
{
    const struct pl_printer fresh = {text, ir, .leaf = leaf, .context = formula};
    if (ir->facts.components) {
        pl_put(text, "/* There is no such function for a kernel with sites. */\n");
        return;
    }
    pl_put(text, "#include <math.h>\n#include <stdint.h>\n\n"
                 "/* For Plait's rounding, compile with -ffp-contract=off or --fmad=false.\n"
                 " * In CUDA or HIP, add __device__. */\n");
    if (ir->facts.reduction_count > 0)
        pl_put(text, "/* Start each state at zeros. */\n");
    if (pl_has_reduction(&ir->facts, PL_NORM))
        pl_put(text,
               "/* This norm sums plain squares: unlike the library's, it can overflow. */\n");

    if (ir->facts.vector_count > 0) {
        struct pl_printer printer = fresh;
        open_function(&printer, false);
        for (int r = 0; r < ir->facts.reduction_count; r++)
            accumulate(&printer, r);
        store(&printer, ir->facts.vectors, ir->stores, ir->facts.vector_count);
    }
    if (pl_writes_scalars(&ir->facts)) {
        struct pl_printer printer = fresh;
        pl_put(text, "\n/* Call this once, after any elements. */\n");
        open_function(&printer, true);
        store(&printer, ir->facts.scalars, ir->results, ir->facts.scalar_count);
    }
}
