/* Each operator and function beside the C that means the same. A table becomes kernels with one
 * output to a row, so that a device compiles few programs. */
#include "formula.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LENGTH = 203, MAX_ROWS = 64, ROWS_TO_A_KERNEL = 18 };

typedef double _Complex cdouble;

struct row {
    const char *text;
    cdouble value;
    int ulps; /* of the modulus; 0 is exact */
};

/* Fills in the rows for one element, and counts them. */
typedef int table(cdouble a, cdouble x, cdouble y, struct row *out);

#define GIVE(rows) (memcpy(out, rows, sizeof(rows)), COUNT(rows))

static cdouble pair(double re, double im)
{
    return __builtin_complex(re, im);
}

static int real_rows(cdouble za, cdouble zx, cdouble zy, struct row *out)
{
    double a = creal(za), x = creal(zx), y = creal(zy), bad = x > 0 ? NAN : x;
    const struct row rows[] = {
        {"x + y * a", x + y * a, 0},
        {"(x + y) * a", (x + y) * a, 0},
        {"x - y - a", x - y - a, 0},
        {"x / 4 / 2 * y", x / 8 * y, 0},
        {"x / y", x / y, 0},
        {"a / y", a / y, 0},
        {"-x * -y - -a", x * y + a, 0},
        {"1.5e1 + .25 + 2. + 25E-2", 17.5, 0},
        {"a * a + n", a * a + LENGTH, 0},
        {"x > 0 ? inf : -inf", x > 0 ? INFINITY : -INFINITY, 0},
        {"(x == y ? 1 : 0) + (x != y ? 2 : 0) + (x < y ? 4 : 0)",
         x == y  ? 1
         : x < y ? 6
                 : 2,
         0},
        {"(x <= y ? 1 : 0) + (x > y ? 2 : 0) + (x >= y ? 4 : 0)",
         x == y  ? 5
         : x < y ? 1
                 : 6,
         0},
        {"x > 0 or y > 0 and a < 0 ? 1 : 0", x > 0 || (y > 0 && a < 0), 0},
        {"not x > 0 and y > 0 ? 1 : 0", !(x > 0) && y > 0, 0},
        {"a > 0 and x + 1 > y * 2 ? x : a", a > 0 && x + 1 > y * 2 ? x : a, 0},
        {"x > 1 ? 1 : x < -1 ? -1 : x", fmax(-1, fmin(1, x)), 0},
        {"x > 0 ? y : bad", x > 0 ? y : bad, 0},
        {"bad == bad ? 1 : bad < 0 or bad >= 0 ? 2 : bad != bad ? 3 : 4", x > 0 ? 3 : 1, 0},
        {"min(x, y)", fmin(x, y), 0},
        {"max(x, a)", fmax(x, a), 0},
        {"min(bad, y)", bad < y ? bad : y, 0},
        {"min(y, bad)", y < bad ? y : bad, 0},
        {"max(bad, y)", bad > y ? bad : y, 0},
        {"max(y, bad)", y > bad ? y : bad, 0},
        {"abs(x) + 8 * abs1(y)", fabs(x) + 8 * fabs(y), 0},
        {"abs2(x)", x * x, 0},
        {"re(x) + im(x) + conj(y)", x + y, 0},
        {"sqrt(x)", sqrt(x), 0},
        {"floor(x)", floor(x), 0},
        {"floor(x * 1099511627776)", x * 0x1p40, 0},
        {"logb(x * y)", logb(x * y), 0},
        {"logb(ldexp(y, -140))", logb(y) - 140, 0},
        {"ldexp(x, floor(y * 4))", ldexp(x, (int)floor(y * 4)), 0},
        {"ldexp(ldexp(x, -120), 240)", ldexp(x, 120), 0},
        {"ldexp(y, 100000)", y * INFINITY, 0},
        {"is_complex(x) or is_complex(a) ? 1 : 2", 2, 0},
    };
    return GIVE(rows);
}

static int complex_rows(cdouble a, cdouble x, cdouble y, struct row *out)
{
    double re = creal(x), im = cimag(x);
    const struct row rows[] = {
        {"x * y - a", x * y - a, 0},
        {"-x - a * conj(y)", -x - a * conj(y), 0},
        {"2 * x + 1", 2 * x + 1, 0},
        {"re(y) - x * im(y)", creal(y) - x * cimag(y), 0},
        {"x + re(y) * im(y)", x + creal(y) * cimag(y), 0},
        {"complex(im(x), re(a))", pair(im, creal(a)), 0},
        {"x / re(y)", pair(re / creal(y), im / creal(y)), 0},
        {"x / y", x / y, 8},
        {"1 / y", 1 / y, 8},
        {"ldexp(x, 100) / ldexp(y, 100)", x / y, 8},
        {"abs(x)", hypot(re, im), 2},
        {"abs(ldexp(x, 100))", ldexp(hypot(re, im), 100), 2},
        {"abs(ldexp(x, -100))", ldexp(hypot(re, im), -100), 2},
        {"abs1(x) + 16 * abs2(y)", fabs(re) + fabs(im) + 16 * y * conj(y), 0},
        {"x == y ? 1 : x != re(x) ? 2 : 3",
         x == y    ? 1
         : im != 0 ? 2
                   : 3,
         0},
        {"re(x) > im(x) ? y : re(y)", re > im ? y : creal(y), 0},
        {"2 * complex(inf, re(x))", pair(INFINITY, 2 * re), 0},
        {"is_complex(x) and not is_complex(re(x)) ? a : 0", a, 0},
    };
    return GIVE(rows);
}

static double fused(double a, double b, double c)
{
    return device.fused ? fma(a, b, c) : a * b + c;
}

static int fusion_rows(cdouble za, cdouble zx, cdouble zy, struct row *out)
{
    double a = creal(za), x = creal(zx), y = creal(zy);
    const struct row rows[] = {
        {"a + x * y", fused(x, y, a), 0},
        {"a - x * y", fused(-x, y, a), 0},
        {"x * y + a", fused(x, y, a), 0},
        {"x * y - a", fused(x, y, -a), 0},
        {"a * x + x * y", fused(x, y, a * x), 0},
        {"a * x - x * y", fused(-x, y, a * x), 0},
        {"a + ((x * y))", fused(x, y, a), 0},
        {"a + product", a + x * y, 0},
        {"product + a * x", fused(a, x, x * y), 0},
        {"a + x * y * y", fused(x * y, y, a), 0},
        {"x + y + a", (x + y) + a, 0},
        {"x / 3", x / 3, 0},
        {"a * a - 1", fused(a, a, -1), 0},
    };
    return GIVE(rows);
}

struct experiment {
    table *rows;
    plait_type type;
    bool rough; /* the inputs use all their bits; otherwise sums and products are exact */
};

static struct number x[LENGTH], y[LENGTH], a;

static double input_part(bool rough, uint64_t *seed)
{
    int64_t eighths = random_below(seed, 32) - 16;
    return rough ? random_real(seed) : (double)(eighths + (eighths >= 0)) / 8;
}

static void make_inputs(const struct experiment *e)
{
    uint64_t seed = 1;
    for (int i = 0; i <= 2 * LENGTH; i++) {
        double re = input_part(e->rough, &seed), im = input_part(e->rough, &seed);
        struct number *z = i < LENGTH ? &x[i] : i < 2 * LENGTH ? &y[i - LENGTH] : &a;
        *z = round_number(e->type, (struct number){re, im});
    }
    x[7] = y[7];
    x[8].im = 0;
}

static int rows_at(const struct experiment *e, int i, struct row *rows)
{
    return e->rows(pair(a.re, a.im), pair(x[i].re, x[i].im), pair(y[i].re, y[i].im), rows);
}

static bool run_rows(plait_type type, const struct row *rows, int count,
                     struct number (*got)[LENGTH])
{
    plait_view args[3 + ROWS_TO_A_KERNEL] = {put_numbers(type, 1, &a), put_numbers(type, LENGTH, x),
                                             put_numbers(type, LENGTH, y)};
    struct text text = {0};
    append(&text, "kernel rows(scalar a, in x, in y");
    for (int r = 0; r < count; r++) {
        append(&text, ", out row%d", r);
        args[3 + r] = put_filled(type, LENGTH, 77);
    }
    append(&text, ") {\n let product = x * y\n let bad = re(x) > 0 ? inf - inf : x\n");
    for (int r = 0; r < count; r++)
        append(&text, " row%d = %s\n", r, rows[r].text);
    append(&text, "}");
    bool ran = run_formula(text.chars, args, 3 + count);
    for (int r = 0; r < count; r++)
        get_numbers(args[3 + r], got[r]);
    free_vectors();
    free(text.chars);
    return ran;
}

static void check_row(const struct experiment *e, int r, const struct number *got,
                      const struct number *on_cpu)
{
    for (int i = 0; i < LENGTH; i++) {
        struct row rows[MAX_ROWS];
        rows_at(e, i, rows);
        cdouble value = rows[r].value;
        struct number want = round_number(e->type, (struct number){creal(value), cimag(value)});
        double slack =
            rows[r].ulps ? rows[r].ulps * type_format(e->type)->epsilon * cabs(value) : 0;
        bool right = near_real(got[i].re, want.re, slack) && near_real(got[i].im, want.im, slack);
        if (!right || (on_cpu && !same_number(got[i], on_cpu[i]))) {
            want = right ? on_cpu[i] : want;
            CHECK_FAIL("%s in %s at x (%g, %g), y (%g, %g): (%a, %a), not %s(%a, %a)", rows[r].text,
                       plait_type_name(e->type), x[i].re, x[i].im, y[i].re, y[i].im, got[i].re,
                       got[i].im, right ? "the CPU's " : "", want.re, want.im);
            return;
        }
    }
    check_pass();
}

static void check_experiment(const struct experiment *e)
{
    static struct number got[ROWS_TO_A_KERNEL][LENGTH], on_cpu[ROWS_TO_A_KERNEL][LENGTH];
    struct row rows[MAX_ROWS];
    make_inputs(e);
    int total = rows_at(e, 0, rows);
    for (int first = 0; first < total; first += ROWS_TO_A_KERNEL) {
        int count = total - first < ROWS_TO_A_KERNEL ? total - first : ROWS_TO_A_KERNEL;
        if (!run_rows(e->type, rows + first, count, got))
            continue;
        bool compare = device_matches_cpu();
        if (compare) {
            struct device tested = device;
            device = cpu;
            compare = run_rows(e->type, rows + first, count, on_cpu);
            device = tested;
        }
        for (int r = 0; r < count; r++)
            check_row(e, first + r, got[r], compare ? on_cpu[r] : NULL);
    }
}

void check_expressions(void)
{
    static const struct experiment experiments[] = {
        {real_rows, PLAIT_F32, false},    {real_rows, PLAIT_F64, false},
        {complex_rows, PLAIT_C32, false}, {complex_rows, PLAIT_C64, false},
        {fusion_rows, PLAIT_F64, true},
    };
    for (int i = 0; i < COUNT(experiments); i++)
        check_experiment(&experiments[i]);
}
