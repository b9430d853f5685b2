#include "sparse.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* One pass over the entries, with a gather and a scatter. It suits any pattern and runs on every
 * device; a real application would put its own, tuned product in its place. */
static const char product[] =
    "kernel product(index row, index column, in a, in x[column], inout y[row]) {\n"
    "    y[row] += a * x[column]\n"
    "}\n";

void matrix_add(struct matrix *a, int32_t row, int32_t column, double complex value)
{
    if (a->count == a->room) {
        a->room = 2 * a->room + 64;
        struct entry *grown = realloc(a->entries, (size_t)a->room * sizeof *grown);
        if (!grown)
            fail("out of memory for %lld entries", (long long)a->room);
        a->entries = grown;
    }
    a->entries[a->count++] = (struct entry){row, column, value};
}

struct matrix grid_matrix(int side, double wind, double complex shift)
{
    struct matrix a = {
        .rows = side * side, .columns = side * side, .is_complex = cimag(shift) != 0};
    for (int32_t i = 0; i < a.rows; i++) {
        matrix_add(&a, i, i, 4 + shift);
        if (i % side > 0)
            matrix_add(&a, i, i - 1, -1 - wind);
        if (i % side < side - 1)
            matrix_add(&a, i, i + 1, -1 + wind);
        if (i >= side)
            matrix_add(&a, i, i - side, -1);
        if (i + side < a.rows)
            matrix_add(&a, i, i + side, -1);
    }
    return a;
}

struct matrix load_system(const char *path, const char *solver)
{
    struct matrix a;
    char message[PATH_MAX + 256];
    if (!read_matrix_market(path, &a, message, sizeof message))
        fail("%s", message);
    if (a.rows != a.columns)
        fail("%s: %s needs a square matrix, not %d by %d", path, solver, a.rows, a.columns);
    double largest = 0;
    for (int64_t i = 0; i < a.count; i++)
        largest =
            fmax(largest, fmax(fabs(creal(a.entries[i].value)), fabs(cimag(a.entries[i].value))));
    int exponent = 0;
    frexp(largest, &exponent);
    for (int64_t i = 0; i < a.count; i++) {
        double complex value = a.entries[i].value;
        a.entries[i].value = ldexp(creal(value), -exponent) + I * ldexp(cimag(value), -exponent);
    }
    return a;
}

bool names_matrix_file(const char *argument)
{
    const char *suffix = strrchr(argument, '.');
    return suffix && strcmp(suffix, ".mtx") == 0;
}

double complex *row_sums(const struct matrix *a)
{
    double complex *sums = allocate(a->rows, sizeof *sums);
    for (int64_t i = 0; i < a->count; i++)
        sums[a->entries[i].row] += a->entries[i].value;
    return sums;
}

plait_view upload_as(plait_context *ctx, plait_type type, const double complex *values, int64_t n)
{
    if (type == PLAIT_C64)
        return upload(ctx, plait_c64(values, n));
    void *host = allocate(n, plait_type_size(type));
    for (int64_t i = 0; i < n; i++) {
        if (type == PLAIT_F32)
            ((float *)host)[i] = (float)creal(values[i]);
        else
            ((double *)host)[i] = creal(values[i]);
    }
    plait_view vector = upload(ctx, plait_host(type, host, n));
    free(host);
    return vector;
}

double true_residual(plait_context *ctx, const struct matrix *a, const double complex *b,
                     plait_view x)
{
    double *host = allocate(x.length, plait_type_size(x.type));
    double complex *ax = allocate(a->rows, sizeof *ax);
    check(plait_transfer(ctx, x, plait_host(x.type, host, x.length)));
    for (int64_t i = 0; i < a->count; i++) {
        int64_t j = a->entries[i].column;
        double complex xj = x.type == PLAIT_C64 ? host[2 * j] + I * host[2 * j + 1] : host[j];
        ax[a->entries[i].row] += a->entries[i].value * xj;
    }

    double r_norm = 0, b_norm = 0;
    for (int32_t i = 0; i < a->rows; i++) {
        r_norm = hypot(r_norm, cabs(b[i] - ax[i]));
        b_norm = hypot(b_norm, cabs(b[i]));
    }
    free(ax);
    free(host);
    return b_norm > 0 ? r_norm / b_norm : r_norm;
}

double final_residual(plait_context *ctx, const struct matrix *a, const double complex *b,
                      plait_view x)
{
    double residual = true_residual(ctx, a, b, x);
    if (residual <= 1)
        return residual;
    check(plait_fill(ctx, plait_val(0), x));
    return true_residual(ctx, a, b, x);
}

struct device_matrix matrix_upload(plait_context *ctx, const struct matrix *a, plait_type type)
{
    int64_t n = a->count;
    int32_t *rows = allocate(2 * n, sizeof *rows), *columns = rows + n;
    double complex *values = allocate(n, sizeof *values);
    for (int64_t i = 0; i < n; i++) {
        rows[i] = a->entries[i].row;
        columns[i] = a->entries[i].column;
        values[i] = a->entries[i].value;
    }
    struct device_matrix result = {ctx, compile(ctx, product), upload(ctx, plait_i32(rows, n)),
                                   upload(ctx, plait_i32(columns, n)),
                                   upload_as(ctx, type, values, n)};
    free(values);
    free(rows);
    return result;
}

void matrix_release(struct device_matrix *a)
{
    release(a->ctx, (plait_view[]){a->rows, a->columns, a->values}, 3);
}

void multiply(const struct device_matrix *a, plait_view x, plait_view y)
{
    plait_view args[] = {a->rows, a->columns, a->values, x, y};
    check(plait_fill(a->ctx, plait_val(0), y));
    check(plait_run(a->ctx, a->product, args, COUNT(args)));
}
