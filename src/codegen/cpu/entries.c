/* An entry matches a call with the steps of ir/pattern.h, on rows that are constants. The library
 * jumps to it, so a short call keeps its operands in registers. */
#include "codegen/cpu/entries.h"

static struct pl_word row_of(const struct pl_expected *r)
{
    return pl_word("PL_ROW(%d, %d, %d, %d, %d, %d, %d, %d, %d, %d)", r->param, r->slot, r->member,
                   r->members, r->type, r->size, r->part_size, r->length, r->immediate,
                   r->components);
}

/* pl_fits_pattern, with its loops unrolled. */
static void emit_match(const struct pl_c_printer *p)
{
    const struct pl_pattern *pattern = &p->ir->pattern;
    pl_put_c(
        p,
        "PL_INLINE bool KERNEL_fits(const plait_view *const *args, int64_t longest, struct pl_operands *o)\n{\n"
        "struct pl_span spans[%d];\nreturn pl_fits_length(%s, args, longest, o)",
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

/* An entry takes short calls alone, and so needs no stack. All others go on to
 * the one for any length. */
static void emit_entry(const struct pl_c_printer *p, bool on_views)
{
    const char *name = on_views ? "views" : "array", *view = on_views ? "a%d, " : "&args[%d], ";
    for (int is_short = 0; is_short < 2; is_short++) {
        pl_put_c(
            p, "%s __attribute__((nonnull%s)) int KERNEL_on_%s%s(const struct pl_caller *caller",
            is_short ? "static" : "PL_APART", on_views ? "(1)" : "", name, is_short ? "" : "_long");
        put_each(p, on_views ? ", const plait_view *a%d" : "");
        pl_put_c(p, "%s)\n{\nstruct pl_operands o;\n", on_views ? "" : ", const plait_view *args");
        if (is_short && (pl_borrows(p->ir) || p->ir->facts.has_position))
            pl_put_c(p, "o.runtime = caller->runtime;\n");
        pl_put_c(p, "if (PL_LIKELY(KERNEL_fits((const plait_view *const[]){");
        put_each(p, view);
        if (is_short) {
            pl_put_c(
                p,
                "}, KERNEL_SHORT, &o)) && KERNEL_run_short(&o))\n    return 0;\nreturn KERNEL_on_%s_long(caller%s",
                name, on_views ? "" : ", args");
            put_each(p, on_views ? ", a%d" : "");
        } else {
            pl_put_c(
                p,
                "}, caller->longest, &o))) {\no.runtime = caller->runtime;\nreturn KERNEL_run_long(&o);\n}\n"
                "return caller->miss(caller, (const plait_view *const[]){");
            put_each(p, view);
        }
        pl_put_c(p, "%s);\n}\n\n", is_short ? "" : "}");
    }
}

void pl_emit_entries(const struct pl_c_printer *p, bool is_built_in)
{
    emit_match(p);
    emit_entry(p, false);
    if (is_built_in)
        emit_entry(p, true);
}
