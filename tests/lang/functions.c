/* The real functions against MPFR, within their stated bounds; and integer vectors. */
#include "formula.h"

#include <math.h>
#include <stdlib.h>

#ifdef HAS_MPFR
#include <mpfr.h>
#define ONE(name, own) #name, name##l, NULL, own, NULL
#define TWO(name, own) #name, NULL, name##l, NULL, own
#else
#define ONE(name, own) #name, name##l, NULL
#define TWO(name, own) #name, NULL, name##l
#endif

enum { N = 2003, LONGEST_TAIL = 33, AT_ONCE = 18 };

static long double signl(long double x)
{
    return x > 0 ? 1 : x < 0 ? -1 : x;
}

static long double modulol(long double x, long double y)
{
    const long double rest = fmodl(x, y);
    return rest == 0 ? copysignl(0, y) : (rest < 0) != (y < 0) ? rest + y : rest;
}

static long double scalel(long double x, long double e)
{
    return ldexpl(x, e > 9999 ? 9999 : e > -9999 ? (int)e : -9999);
}

/* Those that are exact in long double need no MPFR. The formula's name for scale is ldexp. */
static const struct function {
    double ulps;
    const char *name;
    long double (*one)(long double), (*two)(long double, long double);
#ifdef HAS_MPFR
    int (*mpfr_one)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*mpfr_two)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
#endif
} functions[] = {
    {3, ONE(exp, mpfr_exp)},      {3, ONE(log, mpfr_log)},       {16, ONE(sin, mpfr_sin)},
    {16, ONE(cos, mpfr_cos)},     {16, ONE(tan, mpfr_tan)},      {16, ONE(asin, mpfr_asin)},
    {16, ONE(acos, mpfr_acos)},   {16, ONE(atan, mpfr_atan)},    {16, ONE(sinh, mpfr_sinh)},
    {16, ONE(cosh, mpfr_cosh)},   {16, ONE(tanh, mpfr_tanh)},    {16, ONE(asinh, mpfr_asinh)},
    {16, ONE(acosh, mpfr_acosh)}, {16, ONE(atanh, mpfr_atanh)},  {16, ONE(log2, mpfr_log2)},
    {16, ONE(log10, mpfr_log10)}, {16, ONE(log1p, mpfr_log1p)},  {16, ONE(expm1, mpfr_expm1)},
    {16, ONE(erf, mpfr_erf)},     {16, ONE(erfc, mpfr_erfc)},    {16, ONE(cbrt, mpfr_cbrt)},
    {16, TWO(atan2, mpfr_atan2)}, {16, TWO(pow, mpfr_pow)},      {2, TWO(hypot, mpfr_hypot)},
    {0, TWO(fmod, mpfr_fmod)},    {0.501, TWO(modulo, NULL)},    {0, TWO(copysign, NULL)},
    {0.5, TWO(scale, NULL)},      {0, ONE(logb, NULL)},          {0, ONE(sign, NULL)},
    {0, ONE(ceil, NULL)},         {0, ONE(floor, NULL)},         {0, ONE(trunc, NULL)},
    {0, ONE(round, NULL)},        {0.501, ONE(sqrt, mpfr_sqrt)}, {0, ONE(fabs, NULL)},
};

static long double exact(const struct function *f, double x, double y)
{
#ifdef HAS_MPFR
    if (f->mpfr_one || f->mpfr_two) {
        MPFR_DECL_INIT(a, 64);
        MPFR_DECL_INIT(b, 64);
        mpfr_set_d(a, x, MPFR_RNDN);
        mpfr_set_d(b, y, MPFR_RNDN);
        f->mpfr_one ? f->mpfr_one(a, a, MPFR_RNDN) : f->mpfr_two(a, a, b, MPFR_RNDN);
        return mpfr_get_ld(a, MPFR_RNDN);
    }
#endif
    return f->one ? f->one(x) : f->two(x, y);
}

/* A function that is exact also has the sign of its zeros right. */
static bool check_values(const struct function *f, plait_view z, const struct number *x,
                         const struct number *y, const char *where)
{
    const struct number *got = elements_of(z);
    for (int i = 0; i < z.length; i++) {
        const long double want = exact(f, x[i].re, y[i].re);
        if (!CHECKF(is_within(z.type, got[i].re, want, f->ulps * ulp(z.type, want)) &&
                        (f->ulps > 1 || want != 0 || !signbit(got[i].re) == !signbit(want)),
                    "%s of %a (and %a) in %s %s is %a, not %La", f->name, x[i].re, y[i].re,
                    plait_type_name(z.type), where, got[i].re, want))
            return false;
    }
    return true;
}

static const plait_kernel *compile_functions(const struct function *first, bool scalars)
{
    struct text text = {0};
    append(&text, "kernel f(%s", scalars ? "scalar x, scalar y" : "in x, in y");
    for (int f = 0; f < AT_ONCE; f++)
        append(&text, ", %s z%d", scalars ? "inout scalar" : "out", f);
    append(&text, ") {\n");
    for (int f = 0; f < AT_ONCE; f++) {
        const char *name = first[f].two == scalel  ? "ldexp"
                           : first[f].one == fabsl ? "abs"
                                                   : first[f].name;
        append(&text, "z%d = %s(x%s)\n", f, name, first[f].two ? ", y" : "");
    }
    append(&text, "}");
    const plait_kernel *kernel = compile(text.chars);
    free(text.chars);
    return kernel;
}

static void check_run(const plait_kernel *kernel, const struct function *first, plait_type type,
                      int n, const struct number *x, const struct number *y, const char *where)
{
    plait_view args[2 + AT_ONCE] = {put_numbers(type, n, x), put_numbers(type, n, y)};
    for (int f = 0; f < AT_ONCE; f++)
        args[2 + f] = put_filled(type, n, 77);
    if (CHECK_OK(plait_prepare(device.ctx, kernel, args, COUNT(args))) &&
        CHECK_OK(plait_run(device.ctx, kernel, args, COUNT(args))))
        for (int f = 0; f < AT_ONCE; f++)
            check_values(first + f, args[2 + f], x, y, where);
    free_vectors();
}

/* Each pair of special values, and then any numbers; on the CPU as scalars too. Then every length
 * of a last step, as its spare lanes must not disturb the others. */
static void check_real_functions(const struct function *first, plait_type type)
{
    const double below_half = 0.5 - type_format(type)->epsilon / 4;
    const double specials[] = {0,   -0.0, 1,          -1,       2,         -2,
                               0.5, -2.5, below_half, INFINITY, -INFINITY, NAN};
    enum { SPECIALS = COUNT(specials) };
    static struct number x[N], y[N];
    uint64_t seed = type;
    for (int i = 0; i < N; i++) {
        const bool is_special = i < SPECIALS * SPECIALS;
        x[i].re = is_special ? specials[i % SPECIALS] : random_argument(type, &seed);
        y[i].re = is_special ? specials[i / SPECIALS] : random_argument(type, &seed);
        x[i] = round_number(type, x[i]), y[i] = round_number(type, y[i]);
    }
    const plait_kernel *kernel = compile_functions(first, false);
    check_run(kernel, first, type, N, x, y, "elements");
    if (device.is_cpu)
        check_run(compile_functions(first, true), first, type, N, x, y, "scalars");
    for (int n = 1; n <= LONGEST_TAIL; n++) {
        for (int i = 0; i < n; i++)
            x[i].re = n % 2 ? 2 : 0.5, y[i].re = 3;
        check_run(kernel, first, type, n, x, y, "tails");
    }
}

static void check_classes(plait_type type)
{
    const struct number z[] = {{1, 0},          {NAN, 0}, {-INFINITY, 0}, {0, 0},
                               {INFINITY, NAN}, {1, NAN}, {1, INFINITY}};
    static const double classes[] = {4, 1, 2, 4, 3, 1, 2};
    plait_view x = put_numbers(type, type_is_complex(type) ? 7 : 4, z);
    RUN("kernel f(inout x) { x = (isnan(x) ? 1 : 0) + (isinf(x) ? 2 : 0) + (isfinite(x) ? 4 : 0) }",
        x);
    CHECK_ALL(x, classes[i]);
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
    _Static_assert(COUNT(functions) % AT_ONCE == 0, "kernels take whole groups");
#ifndef HAS_MPFR
    check_skip("MPFR is missing, so the C library's long double stands in for it");
#endif
    for (plait_type type = PLAIT_F32; type <= PLAIT_F64; type++)
        for (int f = 0; f < COUNT(functions); f += AT_ONCE)
            check_real_functions(functions + f, type);
    check_classes(PLAIT_F32);
    check_classes(PLAIT_C64);
    check_integers();
}
