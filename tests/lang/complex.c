/* The complex functions and the quotient against C's in long double: over the whole range of
 * exponents, and with Annex G's infinities. */
#include "formula.h"

#include <complex.h>
#include <float.h>
#include <math.h>

typedef long double complex exact;

enum { SPECIALS = 9, PAIRS = SPECIALS * SPECIALS, N = PAIRS * PAIRS + 4001 };
enum { EXP, LOG, SQRT, ABS, ARG, QUOTIENT, POWER, FUNCTIONS };

static const char *const names[] = {"exp", "log", "sqrt", "abs", "arg", "quotient", "pow"};

/* Each pair of special values with each other, then any numbers. */
static struct number argument(plait_type type, int i, int special, uint64_t *seed)
{
    static const double specials[SPECIALS] = {0, -0.0, 1, -1, 2.5, -2.5, INFINITY, -INFINITY, NAN};
    const int top = type_format(type)->max_exponent;
    struct number z = {specials[special % SPECIALS], specials[special / SPECIALS % SPECIALS]};
    if (i < PAIRS * PAIRS)
        return z;
    z.re = random_argument(type, seed);
    z.im = random_argument(type, seed);
    if (i % 7 == 0) /* where exp overflows */
        z.re = (top + 1) * M_LN2 + random_real(seed);
    if (i % 11 == 0)
        z = (struct number){ldexp(random_real(seed), top), ldexp(random_real(seed), top)};
    return round_number(type, (struct number){z.re, i % 50 ? z.im : copysign(0, z.im)});
}

static exact widen(struct number z)
{
    return __builtin_complex((long double)z.re, (long double)z.im);
}

static bool is_infinity(exact z)
{
    return isinf(creall(z)) || isinf(cimagl(z));
}

static bool is_finite(exact z)
{
    return isfinite(creall(z)) && isfinite(cimagl(z));
}

/* Annex G only says which quotients are infinities, and which are zeros. */
static bool is_special_quotient(exact got, exact x, exact y)
{
    if (is_infinity(x) && is_finite(y))
        return is_infinity(got);
    if (is_finite(x) && is_infinity(y))
        return got == 0;
    if (is_finite(x) && x != 0 && y == 0)
        return is_infinity(got);
    return !is_finite(got);
}

static bool is_right(int f, plait_type type, struct number got, exact x, exact y, exact *want)
{
    const exact wants[] = {cexpl(x), clogl(x), csqrtl(x), cabsl(x), cargl(x), x / y, cpowl(x, y)};
    static const int ulps[] = {16, 16, 4, 2, 16, 8, 16};
    const long double re = creall(*want = wants[f]), im = cimagl(*want);
    if (f == QUOTIENT && (!is_finite(x) || !is_finite(y) || y == 0))
        return is_special_quotient(widen(got), x, y);
    if (f == POWER && (y == 0 || (x == 0 && creall(y) > 0 && is_finite(y))))
        return got.re == (y == 0) && got.im == 0;

    /* A part that is finite beside one that is not is measured by its own size. */
    long double size = is_finite(*want) ? cabsl(*want) : fabsl(isfinite(re) ? re : im);
    long double bound = ulps[f] * ulp(type, fmaxl(size, f == LOG));
    if (f == POWER) {
        const long double growth = 1 + cabsl(y) * fmaxl(cabsl(clogl(x)), 1);
        if (!is_finite(x) || !is_finite(y) || !(growth < 1000))
            return true;
        bound *= growth;
    }
    /* Annex G leaves the signs open where an infinite real part has no angle. */
    if (f == EXP && isinf(creall(x)) && !isfinite(cimagl(x)))
        return same_real(fabs(got.re), (double)fabsl(re)) &&
               same_real(fabs(got.im), (double)fabsl(im));
    if (f == SQRT && isnan(cimagl(x)) && isinf(im))
        return isnan(got.re) && isinf(got.im);
    if (f == EXP && !is_finite(*want) && is_finite(x)) /* beyond long double too */
        return !is_finite(widen(got));
    const bool has_sign = f < QUOTIENT && f != ABS && cimagl(x) == 0 && im == 0 && f != ARG;
    return is_within(type, got.re, re, bound) && is_within(type, got.im, im, bound) &&
           (!has_sign || !signbit(got.im) == !signbit(im));
}

static void check_type(plait_type type)
{
    static struct number x[N], y[N];
    uint64_t seed = type;
    for (int i = 0; i < N; i++) {
        x[i] = argument(type, i, i, &seed);
        y[i] = argument(type, i < PAIRS * PAIRS ? i : i + i / 3, i / PAIRS, &seed);
    }
    plait_view args[2 + FUNCTIONS] = {put_numbers(type, N, x), put_numbers(type, N, y)};
    for (int f = 0; f < FUNCTIONS; f++)
        args[2 + f] = put_filled(type, N, 77);
    if (!run_formula("kernel f(in x, in y, out a, out b, out c, out d, out e, out f, out g) {\n"
                     "a = exp(x); b = log(x); c = sqrt(x); d = abs(x); e = arg(x); f = x / y\n"
                     "g = pow(x, y) }",
                     args, COUNT(args)))
        return;
    for (int f = 0; f < FUNCTIONS; f++) {
        const struct number *got = elements_of(args[2 + f]);
        exact want;
        for (int i = 0, wrong = 0; wrong < 3 && i < N; i++)
            wrong += !CHECKF(is_right(f, type, got[i], widen(x[i]), widen(y[i]), &want),
                             "%s of (%a, %a) and (%a, %a) in %s is (%a, %a), not (%La, %La)",
                             names[f], x[i].re, x[i].im, y[i].re, y[i].im, plait_type_name(type),
                             got[i].re, got[i].im, creall(want), cimagl(want));
    }
}

void check_complex(void)
{
    check_type(PLAIT_C32);
    check_type(PLAIT_C64);

    plait_view z = put_numbers(PLAIT_C64, 1, &(struct number){710, 0.75});
    RUN("kernel f(inout z) { z = exp(z) }", z);
    CHECK(near_real(get_number(z, 0).re, 1.6345891035228982e308, 1e293) &&
          near_real(get_number(z, 0).im, 1.5227774223050868e308, 1e293));
}
