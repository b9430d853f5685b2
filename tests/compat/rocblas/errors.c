/* rocBLAS's checks and quick returns, in their order, and the type tables of the _ex routines. */
#include "suite.h"

#include <string.h>

#define OK rocblas_status_success
#define BAD rocblas_status_invalid_pointer
#define NO rocblas_status_not_implemented
#define DOTS (1 << DOTU | 1 << DOTC)
#define SIZES (1 << ASUM | 1 << NRM2 | 1 << AMAX | 1 << AMIN)
#define PAIRS (1 << COPY | 1 << SWAP)
#define UPDATES (1 << SCAL | PAIRS | 1 << AXPY | 1 << ROT | 1 << ROTM)

/* A row holds for a call in `changes` if none of its conditions rules that out. Changes:
 *   n c i   n, the batch count or incx is 0, and then negative     h   the handle is null
 *   0 to 4  that operand is null                                   *   all operands are null
 *   z u f   the shared scalar is 0, or 1; rotm's flag is -2        t   the types are wrong
 * Conditions: H and D, the pointer mode; E and T, _ex or typed; P, B and S, the form. */
static const struct row {
    unsigned routines;
    const char *changes;
    rocblas_status status;
    bool zeroes; /* the results */
} rows[] = {
    {~0U, "h*", rocblas_status_invalid_handle, false},
    {~0U, "hnc", rocblas_status_invalid_handle, false},
    {UPDATES, "n*t", OK, false},
    {UPDATES | DOTS | 1 << ROTG | 1 << ROTMG, "c*t", OK, false},

    {1 << SCAL, "i*t", OK, false},
    {1 << SCAL, "u", OK, false},
    {1 << SCAL, "Tu1", BAD, false},
    {1 << SCAL, "EHu1", OK, false},
    {1 << SCAL, "EDu1", BAD, false},
    {1 << SCAL, "Et*", NO, false},

    {1 << AXPY, "z", OK, false},
    {1 << AXPY, "z12", OK, false},
    {1 << AXPY, "Et0", BAD, false},
    {1 << AXPY, "Etz12", NO, false},

    {DOTS, "n2", BAD, false},
    {DOTS, "n01t", OK, true},
    {DOTS, "c", OK, false},
    {SIZES, "c1", BAD, false},
    {SIZES, "n1", BAD, false},
    {SIZES, "c0t", OK, false},
    {SIZES, "n0t", OK, true},
    {SIZES, "i0t", OK, true},
    {DOTS | SIZES | 1 << ROT, "Et0", BAD, false},
    {DOTS | SIZES | 1 << ROT, "Et", NO, false},

    {1 << ROTM, "HPf01", OK, false},
    {1 << ROTM, "HSf01", OK, false},
    {1 << ROTM, "HBf0", BAD, false},
    {1 << ROTM, "Df0", BAD, false},
    {1 << ROTM, "HB", NO, false},
    {1 << ROTM, "HS", NO, false},
};

static bool has(const char *changes, int letter)
{
    return strchr(changes, letter) != NULL;
}

static void check_row(struct trial t, struct row row, int size)
{
    const char *changes = row.changes;
    char holds[] = {t.device_mode ? 'D' : 'H', t.family->execution ? 'E' : 'T', "PBS"[t.a.form], 0};
    if (!(row.routines >> t.family->routine & 1) ||
        strspn(changes, holds) < strspn(changes, "HDETPBS") ||
        (has(changes, 'c') && t.a.form == PLAIN))
        return;
    if (has(changes, 'z') || has(changes, 'u'))
        t.memory[0][0] = (struct number){has(changes, 'u'), 0};
    if (has(changes, 'f')) {
        t.a.stride[2] = 0;
        element(&t, 2, 0, 0)->re = -2;
    }
    upload(&t);

    int last = (int)strlen(t.roles) - 1;
    for (int m = 0; row.zeroes && m < t.a.count; m++)
        *element(&t, last, m, 0) = (struct number){0, 0};
    for (int k = 0; k <= last; k++)
        if (has(changes, '*') || has(changes, '0' + k))
            t.a.data[k] = NULL;
    if (has(changes, 'h'))
        t.a.handle = NULL;
    if (has(changes, 'n'))
        t.a.n = size;
    if (has(changes, 'c'))
        t.a.count = size;
    if (has(changes, 'i'))
        t.a.inc[strcspn(t.roles, "v")] = size;
    if (has(changes, 't'))
        t.a.execution = rocblas_datatype_i8_r;
    run_and_check(&t, row.status, 0, changes);
}

void test_errors(const struct family *family, enum form form, bool wide, bool device_mode)
{
    struct trial t = new_trial(family, form, wide, device_mode);
    for (int r = 0; r < COUNT(rows); r++) {
        check_row(t, rows[r], 0);
        if (strpbrk(rows[r].changes, "nci"))
            check_row(t, rows[r], -1);
    }
    for (int k = 0; t.roles[k]; k++)
        check_row(t, (struct row){~0U, (char[]){(char)('0' + k), 0}, BAD, false}, 0);

    CHECK_STATUS(rocblas_start_device_memory_size_query(handle), success);
    check_row(t, (struct row){~0U, "", rocblas_status_size_unchanged, false}, 0);
    CHECK_STATUS(rocblas_stop_device_memory_size_query(handle, &(size_t){0}), success);
}

static bool is_listed(const struct family *f, const char *types, char execution)
{
    for (const struct family *g = families; g < families + family_count; g++)
        if (g->call == f->call && g->execution == execution && strcmp(g->types, types) == 0)
            return true;
    return false;
}

/* Every choice of types that symbols.c does not list, and so test_values does not run. */
static void check_unlisted(const struct family *f)
{
    static const char letters[] = "HBSDCZI";
    struct trial t = new_trial(f, PLAIN, false, false);
    int count = f->routine == ROT ? 3 : (int)strlen(f->types), choices = 7;
    upload(&t);
    rocblas_set_pointer_mode(handle, rocblas_pointer_mode_host);
    for (int k = 0; k < count; k++)
        choices *= 7;
    for (int choice = 0; choice < choices; choice++) {
        char execution = letters[choice % 7], types[OPERANDS] = "";
        for (int k = 0, rest = choice / 7; k < count; k++, rest /= 7)
            types[k] = letters[rest % 7];
        if (f->routine == ROT)
            types[3] = types[2];
        for (int k = 0; types[k]; k++)
            t.a.type[k] = datatype_of(types[k]);
        t.a.execution = datatype_of(execution);
        if (!is_listed(f, types, execution))
            CHECKF(f->call(&t.a) == NO, "%s takes %s, executed as %c", f->name, types, execution);
    }
}

void test_type_tables(void)
{
    for (const struct family *f = families; f < families + family_count; f++)
        if (f->execution == 'D' && f->types[0] == 'D' && f->types[1] == 'D')
            check_unlisted(f);
}
