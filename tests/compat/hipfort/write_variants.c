/* Writes the includes of variants.f90 to the current folder: for each specific, a call to the C
 * function and one to the generic. */
#include "rocblas.h"

enum { UNTYPED = -1 }; /* in place of a rank: the specific whose vectors are each a c_ptr */

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static bool has_specifics(char type)
{
    return type && strchr("SDCZ", type);
}

/* `k` counts the operands up to this parameter. */
static const char *c_argument(const struct symbol *s, const struct parameter *p, int k, int rank)
{
    if (p->type && s->form == BATCHED && (p->role == VECTOR || p->role == MEMBER))
        return format("c_loc(o(%d)%%table)", k);
    if (p->type)
        return format("o(%d)%%data", k);
    if (p->role == STRIDE)
        return format("rows + %d", k);
    if (p->role == DATATYPE && is(s->routine, "nrm2") && !is(p->name, "x_type"))
        return "rocblas_datatype_f64_r";
    if (p->role == DATATYPE)
        return "rocblas_datatype_f64_c";
    if (is(p->name, "batch_count")) /* below rank 2, an array is one column */
        return s->form == BATCHED && (rank == 0 || rank == 1) ? "1" : "members";
    return is(p->name, "n") ? "4" : is(p->name, "incx") ? "2" : is(p->name, "incy") ? "3" : p->name;
}

static void write_variant(const struct symbol *s, int rank, const char *suffix)
{
    const char *letters = "", *c = "", *fortran = "";
    for (const struct parameter *p = s->parameters; p->name; p++) {
        if (p->type)
            letters = format("%s%c", letters, p->type);
        int k = (int)strlen(letters);
        const char *argument = c_argument(s, p, k, rank);
        join(&c, argument);
        if (p->role == VECTOR && rank != UNTYPED)
            argument = format("o(%d)%%%c%d", k, p->type, rank);
        else if (is(p->name, "alpha") && has_specifics(p->type))
            argument = format("o(%d)%%%c0", k, p->type);
        else if (p->pointers)
            argument = format("o(%d)%%table(1)", k);
        join(&fortran, argument);
    }
    fprintf(output("variants.inc", "! Generated.\n"),
            "call prepare('%s')\ncall keep(raw_%s(%s))\ncall compare(rocblas_%s(%s), '%s%s')\n",
            letters, s->name, c, s->name, fortran, s->name, suffix);
}

int main(void)
{
    for (const struct symbol *s = rocblas_symbols(); s->name; s++) {
        fprintf(output("variant_uses.inc", "! Generated.\n"),
                "use rocblas, only: raw_%s => rocblas_%s\n", s->name, s->name);
        bool typed = false;
        for (const struct parameter *p = s->parameters; p->name; p++)
            typed |= p->role == VECTOR && has_specifics(p->type);
        write_variant(s, UNTYPED, "");
        if (!typed)
            continue;
        write_variant(s, 0, "_rank_0");
        write_variant(s, 1, "_rank_1");
        if (s->form == BATCHED)
            write_variant(s, 2, "_full_rank");
    }
    finish();
    return 0;
}
