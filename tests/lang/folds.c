/* total, largest and smallest, on lists that fit one pass and on lists that need rounds. */
#include "formula.h"

#include <math.h>
#include <stdlib.h>

enum { MOST = 70 };

struct list {
    plait_view whole[MOST], members[MOST];
};

/* Member k holds pattern(k, i) through the whole batch. */
static plait_view put_list(struct list *list, plait_type type, int count, int n, int batch)
{
    for (int k = 0; k < count; k++) {
        list->whole[k] = put_pattern(type, batch * n, k, 1);
        list->members[k] = batch > 1 ? plait_split(list->whole[k], batch) : list->whole[k];
    }
    return plait_list(list->members, count);
}

/* With a C compiler this runs the compiled loops. */
#define PREPARE_AND_CALL(kernel, ...)                                   \
    do {                                                                \
        const plait_view args[] = {__VA_ARGS__};                        \
        CHECK_OK(plait_prepare(device.ctx, kernel, args, COUNT(args))); \
        CHECK_OK(plait_run(device.ctx, kernel, args, COUNT(args)));     \
    } while (0)

static const char unit[] = "kernel unit(inout v[k]) { let s = sqrt(total(abs2(v[k]))); v[k] /= s }";

/* The three numbers lie among zeros, as far apart as the list allows. */
static void check_unit(int count)
{
    const double sizes[] = {3, 4, 12};
    const int places[] = {0, count / 2, count - 1};
    const plait_kernel *kernel = compile(unit);
    plait_view v[MOST];
    for (int k = 0; k < count; k++)
        v[k] = put_filled(PLAIT_F64, 5, 0);
    for (int s = 0; s < 3; s++)
        v[places[s]] = put_filled(PLAIT_F64, 5, sizes[s]);
    PREPARE_AND_CALL(kernel, plait_list(v, count));
    for (int s = 0; s < 3; s++)
        CHECK_ALL(v[places[s]], sizes[s] / 13);
    plait_kernel_free(kernel);
}

/* Three rounds find its carries. The last stores a list, a vector and both kinds of result. */
static const char rounds[] =
    "kernel f(scalar s, scalar a[k], inout v[k], inout w) -> (r[k], spread) {\n"
    "    skip if s == 0\n"
    "    let top = largest(v[k])\n"
    "    let gap = top - v[k]\n"
    "    w += a[k] * gap\n"
    "    v[k] = gap + total(v[k] + w)\n"
    "    r[k] = sum(v[k])\n"
    "    spread = s * max(top - smallest(-gap))\n"
    "}";

/* Member 1 of a batch is skipped. */
static void check_rounds(const plait_kernel *kernel, int count, int n, int batch)
{
    static struct list v;
    double s[] = {2, 0, 1}, a[MOST], r[3 * MOST], spread[] = {77, 77, 77}, want_r[3 * MOST] = {0};
    double want_spread[] = {-INFINITY, 77, -INFINITY};
    double *want_w = require_memory(sizeof(double) * 2 * batch * n), *shift = want_w + batch * n;
    plait_view w = put_pattern(PLAIT_F64, batch * n, 9, 1);
    for (int k = 0; k < 3 * MOST; k++)
        a[k % MOST] = pattern(4, k % MOST), r[k] = 77;
    PREPARE_AND_CALL(kernel, plait_f64(s, batch), plait_f64(a, count),
                     put_list(&v, PLAIT_F64, count, n, batch), plait_split(w, batch),
                     plait_f64(r, batch * count), plait_f64(spread, batch));
    for (int i = 0; i < batch * n; i++) {
        double top = -INFINITY, bottom = INFINITY, all = 0;
        for (int k = 0; k < count; k++) {
            top = fmax(top, pattern(k, i));
            bottom = fmin(bottom, pattern(k, i));
            all += pattern(k, i);
        }
        want_w[i] = pattern(9, i);
        for (int k = 0; k < count && i / n != 1; k++)
            want_w[i] += a[k] * (top - pattern(k, i));
        shift[i] = top + all + count * want_w[i];
        for (int k = 0; k < count; k++)
            want_r[i / n * count + k] += shift[i] - pattern(k, i);
        want_spread[i / n] = fmax(want_spread[i / n], s[i / n] * (2 * top - bottom));
    }
    CHECK_ALL(w, want_w[i]);
    for (int k = 0; k < count; k++)
        CHECK_ALL(v.whole[k], i / n == 1 ? pattern(k, i) : shift[i] - pattern(k, i));
    for (int m = 0; m < batch; m++) {
        CHECK(spread[m] == want_spread[m]);
        for (int k = 0; k < count; k++)
            CHECK(r[m * count + k] == (m == 1 ? 77 : want_r[m * count + k]));
    }
    free(want_w);
    free_vectors();
}

/* A sum that a half type cannot hold on its way, and a vector that is scattered into. */
static void check_storage(void)
{
    enum { LONG = 11, N = 7 };
    plait_view v[LONG], y = put_filled(PLAIT_BF16, N, 0), index = put_filled(PLAIT_I32, N, 1);
    for (int k = 0; k < LONG; k++)
        v[k] = put_filled(PLAIT_BF16, N, k == 0 ? 4096 : k == LONG - 1 ? -4096 : 1);
    if (RUN("kernel f(in v[k], out y) { y = total(v[k]) }", plait_list(v, LONG), y))
        CHECK_ALL(y, LONG - 2);
    y = put_filled(PLAIT_F32, 3, 5);
    if (RUN("kernel f(index i, in any v[k], inout y[i]) { y[i] += v[k] - largest(v[k]) }", index,
            plait_list(v, LONG), y))
        CHECK_ALL(y, i == 1 ? 5 + N * (LONG - 2 - LONG * 4096) : 5);
}

static void check_edges(void)
{
    enum { LONG = 10 };
    const plait_kernel *kernel =
        compile("kernel f(in v[k], out t, out high, out low, out members) {\n"
                "    t = total(v[k]); high = largest(v[k]); low = smallest(v[k])\n"
                "    members = total(1) }");
    plait_view v[LONG], out[4];
    for (int i = 0; i < 4; i++)
        out[i] = put_filled(PLAIT_F32, 3, 77);
    CALL(kernel, plait_list(v, 0), out[0], out[1], out[2], out[3]);
    for (int o = 0; o < 4; o++)
        CHECK_ALL(out[o], o == 1 ? -INFINITY : o == 2 ? INFINITY : 0);
    for (int nan = 0; nan < LONG; nan += 3) {
        for (int k = 0; k < LONG; k++)
            v[k] = put_filled(PLAIT_F32, 3, k == nan ? NAN : (double)k);
        CALL(kernel, plait_list(v, LONG), out[0], out[1], out[2], out[3]);
        for (int o = 0; o < 3; o++)
            CHECK(isnan(get_number(out[o], 2).re));
        CHECK_ALL(out[3], LONG);
    }
    for (int k = 0; k < LONG; k++)
        v[k] = plait_slice(v[k], 0, 0, 1);
    for (int o = 0; o < 4; o++)
        out[o] = plait_slice(out[o], 0, 0, 1);
    CALL(kernel, plait_list(v, LONG), out[0], out[1], out[2], out[3]);
}

/* A longer call in between takes the memory that the bound one has used. */
static void check_bound(void)
{
    enum { LONG = 9 };
    static struct list small, large;
    const plait_kernel *kernel = compile("kernel f(in v[k]) -> (r) { r = sum(total(v[k])) }");
    double got[2], want[2] = {0};
    plait_bound *bound = NULL;
    require_ok(plait_bind(device.ctx, kernel,
                          VIEWS(put_list(&small, PLAIT_F64, LONG, 10, 1), plait_f64(got, 1)),
                          &bound));
    CALL(kernel, put_list(&large, PLAIT_F64, LONG, 40000, 1), plait_f64(got + 1, 1));
    CHECK_OK(plait_bound_run(bound));
    for (int i = 0; i < LONG * 40000; i++) {
        want[0] += i / LONG < 10 ? pattern(i % LONG, i / LONG) : 0;
        want[1] += pattern(i % LONG, i / LONG);
    }
    CHECK(got[0] == want[0] && got[1] == want[1]);
    plait_bound_free(bound);
}

void check_unit_vectors(void)
{
    check_unit(3);
    check_unit(17);
    plait_cost cost;
    CHECK_OK(plait_kernel_cost(compile(unit), PLAIT_F64, 5, &cost));
    CHECK(cost.reads == 5 && cost.writes == 5 && cost.flops == 3 * 5 + 1);
}

void check_folds(void)
{
    const plait_kernel *kernel = compile(rounds);
    check_rounds(kernel, 3, 37, 3);
    check_rounds(kernel, 19, 37, 3);
    check_rounds(kernel, 19, 9001, 1);
    if (device.is_cpu) {
        for (int count = 1; count <= 17; count++)
            check_rounds(kernel, count, 5, 1);
        check_rounds(kernel, MOST, 9001, 3);
    }
    check_storage();
    check_edges();
    check_bound();
}
