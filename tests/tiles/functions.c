/* The vectorised exp, log and floor against libm in long double. */
#include "tiles.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 24000 };

static const struct function {
    const char *formula;
    long double (*exact)(long double);
    double ulps;
} functions[] = {{"kernel f(in x, out y) { y = exp(x) }", expl, 2},
                 {"kernel f(in x, out y) { y = log(x) }", logl, 2},
                 {"kernel f(in x, out y) { y = floor(x) }", floorl, 0}};

/* Each with both signs, in both precisions. */
static const double edges[] = {
    0,      1,       0.5,          0.75,         1.5,          INFINITY,   NAN,
    88.72,  88.73,   87.34,        103.9,        104.1,        709.78,     709.79,
    708.4,  745.1,   745.2,        FLT_MIN,      FLT_TRUE_MIN, FLT_MAX,    DBL_MIN,
    0x1p23, DBL_MAX, DBL_TRUE_MIN, 0x1p23 - 0.5, 0x1p52 - 0.5, 0x1p52 + 1, 0x1p23 + 1};

/* The edges; then in turn any exponent, the range of exp, its middle, and numbers near 1. */
static double argument(int i, bool is_f64, unsigned short *seed)
{
    if (i < 2 * (int)(sizeof edges / sizeof *edges))
        return i % 2 ? -edges[i / 2] : edges[i / 2];
    double u = 2 * erand48(seed) - 1 + 0x1p-48 * erand48(seed), v = erand48(seed);
    switch (i % 4) {
    case 0: return ldexp(u, (int)(is_f64 ? 2100 * v - 1075 : 280 * v - 150));
    case 1: return u * (is_f64 ? 750 : 106);
    case 2: return 3 * u;
    default: return 1 + ldexp(u, (int)(-30 * v));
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

static void check_function(const struct function *function, bool is_f64)
{
    static double x64[COUNT], y64[COUNT];
    static float x32[COUNT], y32[COUNT];
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < COUNT; i++) {
        x64[i] = argument(i, is_f64, seed);
        x32[i] = (float)x64[i];
    }
    const plait_kernel *kernel;
    const plait_view args[] = {is_f64 ? plait_f64(x64, COUNT) : plait_f32(x32, COUNT),
                               is_f64 ? plait_f64(y64, COUNT) : plait_f32(y32, COUNT)};
    require_ok(plait_compile(device.ctx, function->formula, NULL, &kernel));
    CHECK_OK(plait_run(device.ctx, kernel, args, 2));
    plait_kernel_free(kernel);
    for (int i = 0; i < COUNT; i++) {
        double x = is_f64 ? x64[i] : x32[i], y = is_f64 ? y64[i] : y32[i];
        long double exact = function->exact(x);
        if (!CHECKF(is_close(y, exact, function->ulps, is_f64), "%s in %s: %a gives %a, not %La",
                    function->formula, is_f64 ? "f64" : "f32", x, y, exact))
            return;
    }
}

void check_functions(void)
{
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        check_function(&functions[i], false);
        check_function(&functions[i], true);
    }
}
