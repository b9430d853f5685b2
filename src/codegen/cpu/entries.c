/* An entry matches a call with the steps of ir/pattern.h, on rows that are constants. The library
 * jumps to it, so a short call has one stack frame and keeps its operands in registers. */
#include "codegen/cpu/entries.h"

static struct pl_word row_of(const struct pl_expected *r)
{
    return pl_word("PL_ROW(%d, %d, %d, %d, %d, %d, %d, %d, %d)", r->param, r->slot, r->member,
                   r->members, r->type, r->size, r->part_size, r->length, r->immediate);
}

/* pl_fits_pattern, with its loops unrolled. */
static void emit_match(const struct pl_c_printer *p)
{
    const struct pl_pattern *pattern = &p->ir->pattern;
    pl_put_c(p,
             "PL_INLINE bool KERNEL_fits(const plait_view *const *args, struct pl_operands *o)\n{\n"
             "struct pl_span spans[%d];\nreturn pl_fits_length(%s, args, o)",
             pattern->count, row_of(&pattern->rows[pattern->leader]).s);
    for (int i = 0; i < pattern->count; i++) {
        pl_put_c(p, " &&\n    pl_fits_row(%s, args, o->n, o, &spans[%d])",
                 row_of(&pattern->rows[i]).s, i);
        for (int other = 0; i >= pattern->inputs && other < i; other++)
            pl_put_c(p, " &&\n    pl_fits_beside(spans[%d], spans[%d], %d)", i, other,
                     (int)(pattern->rows[i].may_equal >> other & 1));
    }
    pl_put_c(p, ";\n}\n\n");
}

/* Prints `format`, in which %d is the number of a parameter, for each. */
static void put_each(const struct pl_c_printer *p, const char *format)
{
    const struct pl_pattern *pattern = &p->ir->pattern;
    for (int i = 0, param = 0; i < pattern->count; i++)
        if (pattern->rows[i].member <= 1)
            pl_put_c(p, format, param++);
}

/* `argument` is such a format. The list is printed twice, so that only a miss puts it in memory. */
static void emit_body(const struct pl_c_printer *p, const char *argument)
{
    pl_put_c(
        p, ")\n{\nstruct pl_operands o;\nif (!PL_LIKELY(KERNEL_fits((const plait_view *const[]){");
    put_each(p, argument);
    pl_put_c(p, "}, &o)))\n    return caller->miss(caller, (const plait_view *const[]){");
    put_each(p, argument);
    pl_put_c(p, "});\no.runtime = caller->runtime;\n%s(&o);\nreturn 0;\n}\n\n",
             p->ir->facts.reproducible ? "o.runtime->drive" : "KERNEL_run");
}

void pl_emit_entries(const struct pl_c_printer *p, bool is_built_in)
{
    emit_match(p);
    pl_put_c(
        p,
        "__attribute__((nonnull)) static int KERNEL_on_array(const struct pl_caller *caller, const plait_view *args");
    emit_body(p, "&args[%d], ");
    if (is_built_in) {
        pl_put_c(p, "static int KERNEL_on_views(const struct pl_caller *caller");
        put_each(p, ", const plait_view *a%d");
        emit_body(p, "a%d, ");
    }
}
