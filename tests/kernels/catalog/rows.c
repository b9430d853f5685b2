/* Rows of docs/compat/migration.md at the edges: the calls that a row gives, run as the page writes
 * them, against what the original library gives there. */
#include "catalog.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Values are f32, and written "a=2 x=1,nan". A capital stands for a list of one. */
static const struct edge {
    const char *original, *calls[2], *given, *wanted;
} edges[] = {
    {"`Normalize(x, &r)`",
     {"nrm2(x, r)", "divide_by_norm(r, x)"},
     "x=3e20,4e20",
     "x=0.6,0.8 r=5e20"},
    {"`Normalize(x, &r)`",
     {"nrm2(x, r)", "divide_by_norm(r, x)"},
     "x=0x3p-140,0x4p-140",
     "x=0.6,0.8 r=0x5p-140"},
    {"`Normalize(x, &r)`", {"nrm2(x, r)", "divide_by_norm(r, x)"}, "x=0,0", "x=0,0 r=0"},
    {"`Scale(x, a)`", {"axpby(0, x, a, x)"}, "a=0 x=nan,inf", "x=0,0"},
    {"`Scale(x, a)`", {"axpby(0, x, a, x)"}, "a=-2 x=3,inf", "x=-6,-inf"},
    {"`AXPY(y, a, x)`", {"axpy(a, x, y)"}, "a=0 x=nan,inf y=1,2", "y=1,2"},
    {"`AYPX(y, b, x)`", {"axpby(1, x, b, y)"}, "b=0 x=1,2 y=nan,inf", "y=1,2"},
    {"`WAXPY(w, a, x, y)`", {"axpbyz(a, x, 1, y, w)"}, "a=2 x=1,2 y=3,4 w=nan,nan", "w=5,8"},
    {"`WAXPY(w, a, x, y)`", {"copy(y, w)"}, "a=0 x=nan,inf y=3,4 w=nan,nan", "w=3,4"},
    {"`AXPBYPCZ(z, a, b, c, x, y)`",
     {"axpbyz(a, x, b, y, z)"},
     "a=2 b=3 c=0 x=1,2 y=3,4 z=nan,inf",
     "z=11,16"},
    {"`MAXPBY(y, k, A, b, X)`", {"maxpby(A, X, b, y)"}, "A=2 X=1,2 b=0 y=nan,inf", "y=2,4"},
    {"`MAXPBY(y, k, A, b, X)`", {"axpby(0, y, b, y)"}, "A=0 X=nan,inf b=2 y=1,2", "y=2,4"},
    {"`PointwiseMax(w, x, y)`", {"maximum(y, x, w)"}, "x=nan,1 y=2,nan w=0,0", "w=nan,1"},
    {"`PointwiseMaxAbs`", {"maximum_abs(y, x, w)"}, "x=nan,-1 y=2,nan w=0,0", "w=nan,1"},
    {"`PointwiseMin`", {"minimum(x, y, w)"}, "x=nan,1 y=2,nan w=0,0", "w=2,nan"},

    /* QUDA, SUNDIALS and Neko multiply by a zero coefficient. */
    {"`caxpy`", {"axpbyz(a, x, 1, y, y)"}, "a=0 x=nan,1 y=1,2", "y=nan,2"},
    {"`caxpby`", {"axpbyz(a, x, b, y, y)"}, "a=2 b=0 x=1,1 y=nan,2", "y=nan,2"},
    {"`LinearSum(a, x, b, y, z)`",
     {"axpbyz(a, x, b, y, z)"},
     "a=0 b=2 x=nan,1 y=1,1 z=0,0",
     "z=nan,2"},
    {"`add2s2(a, b, c)`", {"axpbyz(c, b, 1, a, a)"}, "c=0 b=nan,1 a=1,2", "a=nan,2"},
    {"`add2s1(a, b, c)`", {"axpbyz(c, a, 1, b, a)"}, "c=0 b=1,2 a=nan,1", "a=nan,2"},
};

struct variable {
    float values[2];
    int length;
    plait_view view;
};

/* By their letter. One that is not given is a scalar. */
static void read_values(const char *text, struct variable *variables)
{
    while (*text) {
        struct variable *v = &variables[(unsigned char)*text++];
        for (char *end; *text == '=' || *text == ','; text = end)
            v->values[v->length++] = strtof(text + 1, &end);
        text += *text == ' ';
    }
}

static void run_call(const char *call, struct variable *variables)
{
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(call, "("), call);
    const plait_kernel *kernel = NULL;
    require_ok(plait_find_kernel(name, &kernel));
    plait_view args[MOST_OPERANDS];
    int count = 0;
    for (const char *c = strchr(call, '('); c; c = strchr(c + 1, ' ')) {
        struct variable *v = &variables[(unsigned char)c[1]];
        v->view = plait_f32(v->values, v->length ? v->length : 1);
        args[count++] = c[1] <= '9'   ? plait_val(strtod(c + 1, NULL))
                        : c[1] == 'X' ? plait_list(&v->view, 1)
                                      : v->view;
    }
    CHECK_OK(plait_run(device.ctx, kernel, args, count));
}

static bool row_has(FILE *page, const char *original, const char *call)
{
    rewind(page);
    for (char line[1024]; fgets(line, sizeof line, page);) {
        const char *found = *line == '|' ? strstr(line, original) : NULL;
        if (found && strstr(strchr(found, '|'), call))
            return true;
    }
    return false;
}

void check_edges(FILE *page)
{
    for (const struct edge *e = edges; e < edges + COUNT(edges); e++) {
        struct variable got[128] = {0}, want[128] = {0};
        read_values(e->given, got);
        read_values(e->wanted, want);
        for (int i = 0; i < COUNT(e->calls) && e->calls[i]; i++) {
            CHECKF(row_has(page, e->original, e->calls[i]), "the row of %s lacks %s", e->original,
                   e->calls[i]);
            run_call(e->calls[i], got);
        }
        for (int v = 0; v < COUNT(want); v++)
            for (int i = 0; i < want[v].length; i++)
                CHECKF(
                    near_real(got[v].values[i], want[v].values[i], 2e-7 * fabsf(want[v].values[i])),
                    "%s on %s gives %g in %c, not %s", e->original, e->given, got[v].values[i], v,
                    e->wanted);
    }
}
