/* The maths functions against long double, within their stated bounds; and integer vectors. */
#include "formula.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N = 2003 };

static const struct {
    const char *name;
    long double (*one)(long double), (*two)(long double, long double);
    int ulps;
} functions[] = {
    {"exp", expl, NULL, 3},      {"log", logl, NULL, 3},      {"sin", sinl, NULL, 16},
    {"cos", cosl, NULL, 16},     {"tan", tanl, NULL, 16},     {"asin", asinl, NULL, 16},
    {"acos", acosl, NULL, 16},   {"atan", atanl, NULL, 16},   {"sinh", sinhl, NULL, 16},
    {"cosh", coshl, NULL, 16},   {"tanh", tanhl, NULL, 16},   {"log2", log2l, NULL, 16},
    {"log10", log10l, NULL, 16}, {"log1p", log1pl, NULL, 16}, {"expm1", expm1l, NULL, 16},
    {"erf", erfl, NULL, 16},     {"atan2", NULL, atan2l, 16}, {"pow", NULL, powl, 16},
    {"ceil", ceill, NULL, 0},    {"floor", floorl, NULL, 0},
};
enum { FUNCTIONS = COUNT(functions) };

static long double ulp(plait_type type, long double size)
{
    const struct format *format = type_format(type);
    return isfinite(size) && size != 0 ? fmaxl(ldexpl(format->epsilon, ilogbl(size)), format->least)
                                       : 0;
}

/* Special values, then by turns: near 0, near 1, as far as exp is finite, and of any size. */
static double argument(plait_type type, int i, uint64_t *seed)
{
    static const double specials[] = {0, -0.0, 1, -1, 2, -2, 0.5, INFINITY, -INFINITY, NAN};
    const struct format *format = type_format(type);
    double x = random_real(seed);
    int lowest = ilogb(format->least);
    int exponent = lowest + (int)random_below(seed, format->max_exponent - lowest);
    if (i < 100)
        return specials[i % 10];
    return i % 4 == 0   ? x
           : i % 4 == 1 ? 1 + ldexp(x, -(int)random_below(seed, 30))
           : i % 4 == 2 ? x * lowest * 0.36
                        : ldexp(x, exponent);
}

/* A result that is within the bound of overflowing may overflow. */
static bool is_within(plait_type type, double got, long double want, long double bound)
{
    long double most = type_is_double(type) ? DBL_MAX : FLT_MAX;
    if (isinf(got) && fabsl(want) + bound >= most)
        return (got > 0) == (want > 0);
    return near_real(got, want, bound);
}

/* Each function of elements, and then of scalars. */
static void check_real_functions(plait_type type, bool scalars)
{
    static struct number x[N], y[N];
    uint64_t seed = type;
    for (int i = 0; i < N; i++) {
        x[i] = round_number(type, (struct number){argument(type, i, &seed), 0});
        y[i] = round_number(
            type, (struct number){argument(type, i < 100 ? i / 10 : i + i / 4, &seed), 0});
    }
    plait_view args[2 + FUNCTIONS] = {put_numbers(type, N, x), put_numbers(type, N, y)};
    struct text text = {0};
    append(&text, "kernel f(%s", scalars ? "scalar x, scalar y" : "in x, in y");
    for (int f = 0; f < FUNCTIONS; f++) {
        append(&text, ", %s of_%s", scalars ? "inout scalar" : "out", functions[f].name);
        args[2 + f] = put_filled(type, N, 77);
    }
    append(&text, ") {\n");
    for (int f = 0; f < FUNCTIONS; f++)
        append(&text, "of_%s = %s(x%s)\n", functions[f].name, functions[f].name,
               functions[f].two ? ", y" : "");
    append(&text, "}");
    bool ran = run_formula(text.chars, args, COUNT(args));
    for (int f = 0; ran && f < FUNCTIONS; f++) {
        const struct number *got = elements_of(args[2 + f]);
        bool good = true;
        for (int i = 0; good && i < N; i++) {
            long double want =
                functions[f].one ? functions[f].one(x[i].re) : functions[f].two(x[i].re, y[i].re);
            good =
                CHECKF(is_within(type, got[i].re, want, functions[f].ulps * ulp(type, want)),
                       "%s of %a (and %a) in %s%s is %a, not %La", functions[f].name, x[i].re,
                       y[i].re, plait_type_name(type), scalars ? " scalars" : "", got[i].re, want);
        }
    }
    free(text.chars);
    free_vectors();
}

/* Finite arguments, whose results have a modulus in range. */
static void check_complex_functions(plait_type type)
{
    static struct number z[N];
    uint64_t seed = type;
    for (int i = 0; i < N; i++) {
        double re = argument(type, i + 100, &seed), im = argument(type, i + i / 4 + 100, &seed);
        z[i] = round_number(type, (struct number){re, i % 50 ? im : copysign(0, im)});
    }
    plait_view out[] = {put_filled(type, N, 77), put_filled(type, N, 77)};
    if (!RUN("kernel f(in z, out e, out l) { e = exp(z); l = log(z) }", put_numbers(type, N, z),
             out[0], out[1]))
        return;
    for (int f = 0; f < 2; f++) {
        const struct number *got = elements_of(out[f]);
        bool good = true;
        for (int i = 0; good && i < N; i++) {
            long double complex w = __builtin_complex((long double)z[i].re, (long double)z[i].im);
            w = f ? clogl(w) : cexpl(w);
            long double size = fmaxl(cabsl(w), f), bound = 16 * ulp(type, size);
            if (size <= (type_is_double(type) ? DBL_MAX : FLT_MAX) / 2)
                good = CHECKF(near_real(got[i].re, creall(w), bound) &&
                                  near_real(got[i].im, cimagl(w), bound),
                              "%s(%a, %a) in %s is (%a, %a), not (%La, %La)", f ? "log" : "exp",
                              z[i].re, z[i].im, plait_type_name(type), got[i].re, got[i].im,
                              creall(w), cimagl(w));
        }
    }
}

static void check_integers(void)
{
    static const struct {
        double value;
        int32_t narrow;
        int64_t wide;
    } rows[] = {
        {2.9, 2, 2},
        {-2.9, -2, -2},
        {-0.5, 0, 0},
        {NAN, 0, 0},
        {16777217, 16777217, 16777217},
        {2147483647.5, INT32_MAX, INT32_MAX},
        {0x1p31, INT32_MAX, INT64_C(1) << 31},
        {-0x1p31 - 1, INT32_MIN, INT64_C(-2147483649)},
        {0x1p63 - 1024, INT32_MAX, INT64_MAX - 1023},
        {-0x1p63, INT32_MIN, INT64_MIN},
        {-INFINITY, INT32_MIN, INT64_MIN},
        {0x1p63, INT32_MAX, INT64_MAX - 1023} /* the largest that f64 holds */,
        {INFINITY, INT32_MAX, INT64_MAX - 1023},
    };
    enum { LENGTH = 5 * COUNT(rows) };
    double x[LENGTH], total = 0;
    int32_t narrow[LENGTH];
    int64_t wide[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        x[i] = rows[i % COUNT(rows)].value;
        narrow[i] = (1 << 30) + i;
        wide[i] = -(INT64_C(1) << 40) - i;
    }
    plait_view a = put_bytes(PLAIT_I32, LENGTH, narrow), b = put_bytes(PLAIT_I64, LENGTH, wide);
    plait_view from = put_bytes(PLAIT_F64, LENGTH, x), result = plait_f64(&total, 1);
    const plait_kernel *kernel =
        compile("kernel f(in x, inout integer a, inout integer b) -> (total) {\n"
                "    total = sum(a - b); a = x; b = x\n"
                "}");
    CALL_FAILS(PLAIT_ERR_TYPE, "'a'", kernel, from, put_filled(PLAIT_F64, LENGTH, 0), b, result);
    CALL_FAILS(PLAIT_ERR_TYPE, "'x'", kernel, put_filled(PLAIT_I32, LENGTH, 0), a, b, result);
    CALL_FAILS(PLAIT_ERR_TYPE, "complex", kernel, put_filled(PLAIT_C64, LENGTH, 0), a, b, result);
    CALL(kernel, from, a, b, result);
    CHECK(total == LENGTH * (0x1p30 + 0x1p40 + LENGTH - 1));
    require_ok(plait_transfer(device.ctx, a, plait_i32(narrow, LENGTH)));
    require_ok(plait_transfer(device.ctx, b, plait_i64(wide, LENGTH)));
    for (int i = 0; i < LENGTH; i++)
        CHECKF(narrow[i] == rows[i % COUNT(rows)].narrow && wide[i] == rows[i % COUNT(rows)].wide,
               "%g is stored as %d and %lld", x[i], narrow[i], (long long)wide[i]);

    /* One integer vector makes all arithmetic f64, and is truncated only when it is stored. */
    plait_view m = put_filled(PLAIT_I32, 9, 16777217), y = put_filled(PLAIT_F32, 9, 16777216);
    RUN("kernel f(inout integer m, inout y) { m /= 2; y = 2 * m - y }", m, y);
    CHECK_ALL(m, 8388608);
    CHECK_ALL(y, 1);
}

void check_functions(void)
{
    for (plait_type type = PLAIT_F32; type <= PLAIT_F64; type++) {
        check_real_functions(type, false);
        if (device.is_cpu)
            check_real_functions(type, true);
        check_complex_functions(complex_type(type));
    }
    check_integers();
}
