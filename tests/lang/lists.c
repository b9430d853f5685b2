/* Loops over lists, against plain loops on small whole numbers. */
#include "formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 40 };

/* Entry k of member m holds pattern(first + k, m * n + i). Gives the entries as they lie. */
static plait_view put_list(plait_view *whole, plait_view *entries, int count, int first, int n,
                           int batch)
{
    for (int k = 0; k < count; k++) {
        whole[k] = put_pattern(PLAIT_F64, batch * n, first + k, 1);
        entries[k] = batch > 1 ? plait_split(whole[k], batch) : whole[k];
    }
    return plait_list(entries, count);
}

static const char around[] =
    "kernel f(scalar s, scalar a[k], in v[k], in x, inout w) -> (before, r[k], all, after) {\n"
    "    skip if s == 0\n"
    "    let twice = 2 * s * x\n"
    "    before = sum(w)\n"
    "    w += x\n"
    "    all = s\n"
    "    let term = a[k] * v[k]\n"
    "    w -= term\n"
    "    r[k] = sum(w * x)\n"
    "    all += sum(term + twice)\n"
    "    w += twice\n"
    "    after = sum(w) + all + before\n"
    "}";

/* Member 1 of a batch is skipped. */
static void check_around(const plait_kernel *kernel, int count, int n, int batch)
{
    plait_view whole[MOST], v[MOST], w = put_pattern(PLAIT_F64, batch * n, 1, 1);
    double s[] = {3, 0, -1}, a[3 * MOST], r[3 * MOST], got[3][3];
    for (int i = 0; i < 3 * MOST; i++)
        a[i] = pattern(2, i), r[i] = got[i % 3][i / 3 % 3] = 77;
    CALL(kernel, plait_f64(s, batch), plait_f64(a, batch * count),
         put_list(whole, v, count, 2, n, batch), put_pattern(PLAIT_F64, n, 0, 1),
         plait_split(w, batch), plait_f64(got[0], batch), plait_f64(r, batch * count),
         plait_f64(got[1], batch), plait_f64(got[2], batch));

    const struct number *new_w = elements_of(w);
    for (int m = 0; m < batch; m++) {
        double before = 0, all = s[m], after = 0, want_r[MOST] = {0};
        int wrong = 0;
        for (int i = 0; i < n; i++) {
            double x = pattern(0, i), old = pattern(1, m * n + i), value = old + x;
            before += old;
            for (int k = 0; k < count; k++) {
                double term = a[m * count + k] * pattern(2 + k, m * n + i);
                value -= term;
                want_r[k] += value * x;
                all += term + 2 * s[m] * x;
            }
            after += value += 2 * s[m] * x;
            wrong += new_w[m * n + i].re != (m == 1 ? old : value);
        }
        for (int k = 0; k < count; k++)
            wrong += r[m * count + k] != (m == 1 ? 77 : want_r[k]);
        const double want[] = {before, all, after + all + before};
        for (int i = 0; i < 3; i++)
            wrong += got[i][m] != (m == 1 ? 77 : want[i]);
        CHECKF(wrong == 0, "k %d, n %d, member %d of %d: %d values are wrong", count, n, m, batch,
               wrong);
    }
    free_vectors();
}

static const char block[] =
    "kernel f(scalar a[j, k], in x[j], in y[k], out z[k]) -> (dots[j, k], sizes[k]) {\n"
    "    z[k] = 2 * y[k]\n"
    "    z[k] += a[j, k] * x[j]\n"
    "    dots[j, k] = sum(x[j] * y[k])\n"
    "    z[k] -= 1\n"
    "    sizes[k] = max(z[k])\n"
    "}";

static void check_block(const plait_kernel *kernel, int rows, int count, int n, int batch)
{
    plait_view whole[3][MOST], x[MOST], y[MOST], z[MOST];
    int cells = rows * count, wrong = 0;
    plait_view dots = put_filled(PLAIT_F64, batch * cells, 77);
    plait_view sizes = put_filled(PLAIT_F64, batch * count, 77);
    CALL(kernel, put_pattern(PLAIT_F64, cells, 5, 1), put_list(whole[0], x, rows, 0, n, batch),
         put_list(whole[1], y, count, 3, n, batch), put_list(whole[2], z, count, 9, n, batch), dots,
         sizes);
    for (int m = 0; m < batch; m++) {
        for (int k = 0; k < count; k++) {
            const struct number *got = elements_of(whole[2][k]);
            double largest = -INFINITY, want[MOST] = {0};
            for (int i = m * n; i < (m + 1) * n; i++) {
                double value = 2 * pattern(3 + k, i) - 1;
                for (int j = 0; j < rows; j++) {
                    value += pattern(5, j * count + k) * pattern(j, i);
                    want[j] += pattern(j, i) * pattern(3 + k, i);
                }
                largest = fmax(largest, value);
                wrong += got[i].re != value;
            }
            wrong += get_number(sizes, m * count + k).re != largest;
            for (int j = 0; j < rows; j++)
                wrong += get_number(dots, m * cells + j * count + k).re != want[j];
        }
    }
    CHECKF(wrong == 0, "j %d, k %d, n %d, batch %d: %d values are wrong", rows, count, n, batch,
           wrong);
    free_vectors();
}

static void check_matrix_of_vectors(void)
{
    enum { ROWS = 2, COLUMNS = 3, N = 50 };
    plait_view whole[ROWS * COLUMNS], a[ROWS * COLUMNS], y[COLUMNS];
    plait_view matrix = put_list(whole, a, ROWS * COLUMNS, 0, N, 1);
    plait_view steps = put_filled(PLAIT_F64, COLUMNS, 10);
    RUN("kernel f(in a[j, k], inout y[k], inout scalar steps[k]) {\n"
        "    y[k] = 2 * y[k] + a[j, k]; steps[k] += 1\n"
        "}",
        matrix, put_list(whole, y, COLUMNS, 7, N, 1), steps);
    for (int k = 0; k < COLUMNS; k++)
        CHECK_ALL(y[k], 4 * pattern(7 + k, i) + 2 * pattern(k, i) + pattern(COLUMNS + k, i));
    CHECK_ALL(steps, 11);
}

static void check_bad_lists(const plait_kernel *kernel)
{
    enum { N = 20 };
    plait_view whole[6], x[3], y[6], z[6];
    plait_view xs = put_list(whole, x, 3, 0, N, 1), ys = put_list(whole, y, 6, 3, N, 1);
    plait_view zs = put_list(whole, z, 6, 9, N, 1), a = put_filled(PLAIT_F64, 18, 0);
    plait_view dots = put_filled(PLAIT_F64, 18, 77), sizes = put_filled(PLAIT_F64, 6, 77);
    CALL_FAILS(PLAIT_ERR_ARGUMENT, "'z'", kernel, a, xs, ys, plait_list(z, 5), dots, sizes);
    CALL_FAILS(PLAIT_ERR_ARGUMENT, "'a'", kernel, plait_slice(a, 0, 17, 1), xs, ys, zs, dots,
               sizes);
    CALL_FAILS(PLAIT_ERR_ARGUMENT, "'dots'", kernel, a, xs, ys, zs, plait_slice(dots, 0, 6, 1),
               sizes);
    CALL_FAILS(PLAIT_ERR_ARGUMENT, "'x'", kernel, a, x[0], ys, zs, dots, sizes);
    CALL_FAILS(PLAIT_ERR_ARGUMENT, "'x'", kernel, a, plait_list(x, -1), ys, zs, dots, sizes);
    CALL_FAILS(PLAIT_ERR_ARGUMENT, "'x'", kernel, a, plait_list(NULL, 3), ys, zs, dots, sizes);

    /* The last entry is at fault, so a check made pass by pass would come too late. */
    const struct {
        plait_status status;
        plait_view last;
    } faults[] = {
        {PLAIT_ERR_ARGUMENT, plait_slice(z[5], 0, N - 1, 1)},
        {PLAIT_ERR_TYPE, put_filled(PLAIT_F32, N, 0)},
        {PLAIT_ERR_OVERLAP, z[0]},
        {PLAIT_ERR_OVERLAP, y[0]},
        {PLAIT_ERR_OVERLAP, x[2]},
    };
    for (int i = 0; i < COUNT(faults); i++) {
        z[5] = faults[i].last;
        CALL_FAILS(faults[i].status, "'z", kernel, a, xs, ys, zs, dots, sizes);
    }
    CHECK_ALL(z[0], pattern(9, i));
    CHECK_ALL(dots, 77);
    CHECK_ALL(sizes, 77);
}

/* An output list may be an input list, entry for entry. */
static void check_in_place(void)
{
    enum { N = 70 };
    int count = device.is_cpu ? 6 : 2;
    plait_view whole[6], v[6], list = put_list(whole, v, count, 0, N, 1);
    RUN("kernel f(in x[k], out y[k]) { y[k] = 3 * x[k] + 1 }", list, list);
    for (int k = 0; k < count; k++)
        CHECK_ALL(v[k], 3 * pattern(k, i) + 1);
}

/* Empty lists have no members to show the precision or the batch count. */
static void check_empty_lists(void)
{
    enum { N = 40 };
    plait_view none = plait_list(NULL, 0), y = put_filled(PLAIT_F32, N, 2);
    plait_view sum = put_filled(PLAIT_F32, 1, 77), sums = put_filled(PLAIT_F32, 3, 77);
    RUN("kernel f(in integer m[k], inout y) -> (r) { y += 1; y += m[k]; r = sum(y) }", none, y,
        sum);
    CHECK_ALL(sum, 3 * N);
    RUN("kernel f(in v[k]) -> (r) { r = 5; r += sum(v[k]) }", none, sums);
    CHECK_ALL(sums, 5);
}

/* An `inout scalar` gathers from all passes over j. */
static void check_carried_scalar(void)
{
    enum { ROWS = 9, N = 5003 };
    plait_view whole[ROWS], x[ROWS], y = put_filled(PLAIT_F64, N, 2);
    double total = 7, want = 3 * total;
    for (int i = 0; i < ROWS * N; i++)
        want += 2 * pattern(i / N, i % N);
    RUN("kernel f(in x[j], in y[k], inout scalar c[k]) { c[k] *= 3; c[k] += sum(x[j] * y[k]) }",
        put_list(whole, x, ROWS, 0, N, 1), plait_list(&y, 1), plait_f64(&total, 1));
    CHECK(total == want);
}

/* In reproducible mode every device rounds y after each 4 members, and adds a pass at a time. */
static void check_reproducible_passes(void)
{
    enum { ENTRIES = 8, N = 5003 };
    plait_view v[ENTRIES], y = put_filled(PLAIT_F16, N, 2048), cell = put_filled(PLAIT_F32, 1, 0);
    for (int k = 0; k < ENTRIES; k++)
        v[k] = put_filled(PLAIT_F16, N, 0.1875);
    require_ok(plait_set_reproducible(device.ctx, true));
    RUN("kernel f(in v[k], inout y) { y += v[k] }", plait_list(v, ENTRIES), y);
    CHECK_ALL(y, 2048); /* 2048.75 rounds down, where 2049.5 would round up */

    float want = 0;
    for (int k = 0; k < ENTRIES; k++)
        v[k] = put_filled(PLAIT_F32, N, k < 4 ? 0.25 : 1024);
    for (int i = 0; i < 2 * N; i++)
        want += i < N ? 1 : 4096;
    RUN("kernel f(index i, in v[k], inout y[i]) { y[i] += v[k] }", put_filled(PLAIT_I32, N, 0),
        plait_list(v, ENTRIES), cell);
    CHECK_ALL(cell, want);
    require_ok(plait_set_reproducible(device.ctx, false));
}

/* Values that round, and enough of them for several threads and many pieces. */
static void check_threads(const plait_kernel *kernel)
{
    enum { N = 150001, ENTRIES = 6 };
    plait_view v[ENTRIES], x = put_pattern(PLAIT_F64, N, 0, 0.1);
    for (int k = 0; k < ENTRIES; k++)
        v[k] = put_pattern(PLAIT_F64, N, k, 0.3);
    double got[4][ENTRIES + 3];
    plait_view w[4];
    for (int t = 0; t < 4; t++) {
        require_ok(plait_set_threads(t + 1));
        w[t] = put_pattern(PLAIT_F64, N, 1, 0.7);
        CALL(kernel, plait_val(0.9), plait_slice(x, 0, ENTRIES, 1), plait_list(v, ENTRIES), x, w[t],
             plait_f64(got[t], 1), plait_f64(got[t] + 3, ENTRIES), plait_f64(got[t] + 1, 1),
             plait_f64(got[t] + 2, 1));
        CHECKF(!memcmp(got[t], got[0], sizeof got[0]) &&
                   !memcmp(w[t].data, w[0].data, N * sizeof(double)),
               "%d threads give other bits than 1", t + 1);
    }
    free_vectors();
    check_around(kernel, ENTRIES, N, 1);
    require_ok(plait_set_threads(0));
}

/* Other devices compile a program for each kind of pass, so they get few list lengths. */
void check_lists(void)
{
    static const int counts[] = {0, 9, 1, 2, 3, 4, 5, 8, 12, 16, 17, MOST};
    const plait_kernel *one_loop = compile(around), *two_loops = compile(block);
    for (int c = 0; c < (device.is_cpu ? COUNT(counts) : 2); c++) {
        check_around(one_loop, counts[c], 0, 1);
        check_around(one_loop, counts[c], 37, 3);
        check_around(one_loop, counts[c], 5003, c % 2 ? 1 : 3);
    }
    for (int j = 0; j < (device.is_cpu ? 9 : 0); j++)
        for (int k = 0; k < 9; k++)
            check_block(two_loops, counts[j], counts[k], j == k ? 3001 : 21, (j + k) % 2 + 1);
    check_block(two_loops, 9, 1, 301, 2);
    check_bad_lists(two_loops);
    check_matrix_of_vectors();
    check_in_place();
    check_empty_lists();
    check_reproducible_passes();
    if (device.is_cpu)
        check_carried_scalar();
    free_vectors();
    if (device.is_cpu)
        check_threads(one_loop);
}
