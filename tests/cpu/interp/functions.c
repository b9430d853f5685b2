/* The vectorised maths functions against libm in long double. */
#include "interp.h"

#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct function {
    const char *name;
    long double (*one)(long double), (*two)(long double, long double);
    double ulps;
} functions[] = {{"exp", expl, NULL, 2},    {"log", logl, NULL, 2},   {"sin", sinl, NULL, 3},
                 {"cos", cosl, NULL, 3},    {"atan", atanl, NULL, 3}, {"atan2", NULL, atan2l, 3},
                 {"floor", floorl, NULL, 0}};

/* Each with both signs, in both precisions; and for atan2, each with every other. */
/* clang-format off */
static const double edges[] = {
    0, 1, 0.5, 0.75, 1.5, 2, INFINITY, NAN, FLT_MIN, FLT_MAX, DBL_MIN, DBL_MAX,
    FLT_TRUE_MIN, 2 * FLT_TRUE_MIN, 5 * FLT_TRUE_MIN, DBL_TRUE_MIN, 2 * DBL_TRUE_MIN, 5 * DBL_TRUE_MIN,
    /* where exp overflows, is subnormal, and is zero */
    88.72, 88.73, 87.34, 103.9, 104.1, 709.78, 709.79, 708.4, 745.1, 745.2,
    /* the last fractions */
    0x1p23, 0x1p23 - 0.5, 0x1p23 + 1, 0x1p52 - 0.5, 0x1p52 + 1,
    /* very near to multiples of pi / 2 */
    0x1.2d97c8p+2, 0x1.f9cbe2p+7, 0x1.6c6cbc45dc8dep+5, 0x1.b951f1572eba5p+23};

/* Where the common path of a function ends, on some ISA. */
static const double limits_f32[] = {87, FLT_MIN, 0x1p13, 0x1p17, 0x1p126};
static const double limits_f64[] = {708, DBL_MIN, 0x1p26, 0x1p40, 0x1p1022};
/* clang-format on */

enum { EDGES = 2 * COUNT(edges), N = EDGES * EDGES + 24000 };

static double edge(int i)
{
    return i % 2 ? -edges[i / 2] : edges[i / 2];
}

/* The kinds come in no order, so that registers hold every mix of ordinary and rare lanes. */
static double argument(bool is_f64, uint64_t *seed)
{
    double u = random_real(seed) / 2;
    double nudge = 1 + (double)(random_below(seed, 5) - 2) * (is_f64 ? DBL_EPSILON : FLT_EPSILON);
    int exponent = (int)random_below(seed, is_f64 ? 42 : 19);
    switch (random_below(seed, 12)) {
    case 0:
        return ldexp(
            u, (int)(is_f64 ? random_below(seed, 2100) - 1075 : random_below(seed, 280) - 150));
    case 1: return edge((int)random_below(seed, EDGES));
    case 2:
        return copysign((is_f64 ? limits_f64 : limits_f32)[random_below(seed, COUNT(limits_f32))],
                        u) *
               nudge;
    case 3: return (double)(round(ldexp(u, exponent)) * atanl(1)) * nudge;
    case 4: return ldexp(u, exponent);
    case 5:
    case 6: return u * (is_f64 ? 750 : 106);
    case 7:
    case 8: return 1 + ldexp(u, -exponent);
    default: return 3 * u;
    }
}

static bool is_close(double got, long double exact, double ulps, bool is_f64)
{
    double rounded = is_f64 ? (double)exact : (float)exact;
    if (isnan(rounded) || isnan(got))
        return isnan(rounded) && isnan(got);
    if (isinf(rounded) || exact == 0)
        return got == rounded && !signbit(got) == !signbit(rounded);
    int least = is_f64 ? DBL_MIN_EXP - 1 : FLT_MIN_EXP - 1, exponent = ilogbl(exact);
    exponent = (exponent > least ? exponent : least) + 1 - (is_f64 ? DBL_MANT_DIG : FLT_MANT_DIG);
    return fabsl(got - exact) <= ldexpl(ulps, exponent);
}

static void run(const plait_kernel *kernel, plait_type type, int n, const struct number *x,
                const struct number *y, struct number *z)
{
    const plait_view args[] = {put_numbers(type, n, x), put_numbers(type, n, y),
                               put_filled(type, n, 77)};
    CHECK_OK(plait_run(device.ctx, kernel, args, 3));
    get_numbers(args[2], z);
    free_vectors();
}

static void check_values(const struct function *f, plait_type type, const struct number *x,
                         const struct number *y, const struct number *z)
{
    for (int i = 0; i < N; i++) {
        long double exact = f->one ? f->one(x[i].re) : f->two(x[i].re, y[i].re);
        if (!CHECKF(is_close(z[i].re, exact, f->ulps, type == PLAIT_F64),
                    "%s of %a (and %a) in %s is %a, not %La", f->name, x[i].re, y[i].re,
                    plait_type_name(type), z[i].re, exact))
            return;
    }
}

/* An element has the same bits in a register of its own copies. */
static void check_neighbours(const plait_kernel *kernel, const char *name, plait_type type,
                             const struct number *x, const struct number *y, const struct number *z)
{
    enum { LANES = 16, LAST = 2000 };
    static struct number xs[LAST * LANES], ys[LAST * LANES], zs[LAST * LANES];
    for (int i = 0; i < LAST * LANES; i++)
        xs[i] = x[N - LAST + i / LANES], ys[i] = y[N - LAST + i / LANES];
    run(kernel, type, LAST * LANES, xs, ys, zs);
    for (int i = LANES / 2; i < LAST * LANES; i += LANES)
        if (!CHECKF(same_number(zs[i], z[N - LAST + i / LANES]),
                    "%s of %a (and %a) in %s depends on its neighbours", name, xs[i].re, ys[i].re,
                    plait_type_name(type)))
            return;
}

/* A built-in has compiled loops. */
static void check_built_in(const char *name, plait_type type, const struct number *x,
                           const struct number *z)
{
    static struct number got[N];
    const plait_kernel *kernel;
    if (plait_find_kernel(name, &kernel) != PLAIT_OK)
        return;
    const plait_view args[] = {put_numbers(type, N, x), put_filled(type, N, 77)};
    CHECK_OK(plait_run(device.ctx, kernel, args, 2));
    get_numbers(args[1], got);
    free_vectors();
    for (int i = 0; i < N; i++)
        if (!CHECKF(same_number(got[i], z[i]), "the built-in %s of %a in %s is %a, not %a", name,
                    x[i].re, plait_type_name(type), got[i].re, z[i].re))
            return;
}

/* One element leaves the other lanes zero. */
static void check_padding(const plait_kernel *kernel, const char *name, plait_type type)
{
    struct number half = {0.5, 0}, result;
    feclearexcept(FE_ALL_EXCEPT);
    run(kernel, type, 1, &half, &half, &result);
    CHECKF(!fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT), "%s in %s raises an exception", name,
           plait_type_name(type));
}

static void check_function(const struct function *f, plait_type type)
{
    static struct number x[N], y[N], z[N];
    uint64_t seed = type;
    for (int i = 0; i < N; i++) {
        bool is_edge = i < EDGES * EDGES;
        x[i].re = is_edge ? edge(i % EDGES) : argument(type == PLAIT_F64, &seed);
        y[i].re = is_edge ? edge(i / EDGES) : argument(type == PLAIT_F64, &seed);
        x[i] = round_number(type, x[i]), y[i] = round_number(type, y[i]);
    }
    char formula[80];
    const plait_kernel *kernel;
    snprintf(formula, sizeof formula, "kernel f(in x, in y, out z) { z = %s(x%s) }", f->name,
             f->two ? ", y" : "");
    require_ok(plait_compile(device.ctx, formula, NULL, &kernel));
    run(kernel, type, N, x, y, z);
    check_values(f, type, x, y, z);
    check_neighbours(kernel, f->name, type, x, y, z);
    check_built_in(f->name, type, x, z);
    check_padding(kernel, f->name, type);
    plait_kernel_free(kernel);
}

void check_functions(void)
{
    for (int i = 0; i < COUNT(functions); i++) {
        check_function(&functions[i], PLAIT_F32);
        check_function(&functions[i], PLAIT_F64);
    }
}
