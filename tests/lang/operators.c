/* Powers, the spellings that are accepted from other languages, and reductions of conditions. */
#include "formula.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { ROWS_TO_A_KERNEL = 24 };

struct row {
    const char *text;
    double _Complex value;
};

/* Each row is an output, of x and y. `ulps` is of the modulus. */
static void check_rows(plait_type type, struct number x, struct number y, int ulps,
                       const struct row *rows, int count)
{
    for (; count > 0; rows += ROWS_TO_A_KERNEL, count -= ROWS_TO_A_KERNEL) {
        const int some = count < ROWS_TO_A_KERNEL ? count : ROWS_TO_A_KERNEL;
        plait_view out = new_vector(type, some);
        plait_view args[2 + ROWS_TO_A_KERNEL] = {put_numbers(type, 1, &x),
                                                 put_numbers(type, 1, &y)};
        struct text text = {0};
        append(&text, "const two = 2\nkernel f(in x, in y");
        for (int i = 0; i < some; i++) {
            append(&text, ", out z%d", i);
            args[2 + i] = plait_at(out, i);
        }
        append(&text, ") {\n");
        for (int i = 0; i < some; i++)
            append(&text, "z%d = %s\n", i, rows[i].text);
        append(&text, "}");
        const struct number *got =
            run_formula(text.chars, args, 2 + some) ? elements_of(out) : NULL;
        for (int i = 0; i < some && got; i++)
            CHECKF(cabs(got[i].re + I * got[i].im - rows[i].value) <=
                       ulps * type_format(real_type(type))->epsilon * cabs(rows[i].value),
                   "%s is (%a, %a) in %s", rows[i].text, got[i].re, got[i].im,
                   plait_type_name(type));
        free(text.chars);
    }
}

#define ROWS(...) (const struct row[]){__VA_ARGS__}, COUNT(((const struct row[]){__VA_ARGS__}))

static void check_spellings(plait_type type)
{
    const struct number x = {3, 0}, y = {-2, 0};
    check_rows(type, x, y, 0,
               ROWS({"x**2", 9}, {"y^3", -8}, {"pow(y, 4)", 16}, {"x**1", 3}, {"(0 / 0 * x)**0", 1},
                    {"-x**2", -9}, {"(-x)^2", 9}, {"2 * x**2 / 4", 4.5}, {"x ** two", 9},
                    {"y**(two + 1)", -8}, {"x**2.0d0", 9}, {"x**\n+2", 9}, {"+x", 3},
                    {"x * +y - -+x", -3}, {"x > 0 && y > 0 ? 1 : 2", 2},
                    {"x > 0 || y > 0 && x < 0 ? 1 : 2", 1}, {"!(x > 0) || !!(y > 0) ? 1 : 2", 2},
                    {"1.0d0 + 25D-2 + 1.d1", 11.25}, {"0.5f + 125e-3F + 2.f + 1.0L", 3.625},
                    {"x \\\n + y", 1}, {"where(x > y, x, y) + where(x < y, 10, 20)", 23},
                    {"max(y, x, 1) + min(x, 7, y, 0)", 1}, {"max(y, 1, 2, 0, x, -5)", 3},
                    {"min(0 / 0 * x, x, 4)", 3}));
    check_rows(type, x, y, 16,
               ROWS({"2**x**2", 512}, {"y^x^2", -512}, {"2**-x", 0.125}, {"2**-x * 4", 0.5},
                    {"-2^y", -0.25}, {"x**y", 1. / 9}, {"y**5", -32}, {"x**0.5", sqrt(3)},
                    {"x**2.5", 9 * sqrt(3)}));
}

static void check_complex_powers(plait_type type)
{
    const struct number x = {1, 2}, y = {0, 1};
    check_rows(type, x, y, 0,
               ROWS({"x**0", 1}, {"x**1", 1 + 2 * I}, {"x**2", -3 + 4 * I}, {"x^3", -11 - 2 * I},
                    {"pow(x, 4)", -7 - 24 * I}));
    check_rows(type, x, y, 64, ROWS({"x**5", 41 - 38 * I}, {"y**y", exp(-M_PI / 2)}));
}

/* x * x is 1 + 2^-26 + 2^-54. Only a product that is multiplied out has that last bit to lose. */
static void check_rounding(void)
{
    const struct number x = {1 + 0x1p-27, 0}, one = {1, 0};
    check_rows(PLAIT_F64, x, one, 0,
               ROWS({"x**2 - y", 0x1p-26}, {"y - pow(x, 2)", -0x1p-26},
                    {"x**1 * x - y", 0x1p-26 + (device.fused ? 0x1p-54 : 0)}));
    plait_cost cost;
    CHECK_OK(plait_kernel_cost(compile("kernel f(inout x) { x **= 4 }"), PLAIT_F64, 0, &cost));
    CHECK(cost.flops == 2);
}

static void check_conditions(plait_type type, int n)
{
    static const char formula[] =
        "kernel f(scalar a, in x) -> (r[6]) {\n"
        "    r[0] = count(x > a); r[1] = any(x > a); r[2] = all(x > a); r[3] = all(x == x)\n"
        "    r[4] = any(x > a) and not all(x > a) ? 5 : 6; r[5] = count(a > 0)\n"
        "}";
    const plait_kernel *kernel = compile(formula);
    plait_view x = put_pattern(type, n, 0, 1), r = new_vector(type, 6);
    for (int a = -12; a <= 12; a += 12) {
        int above = 0;
        for (int i = 0; i < n; i++)
            above += pattern(0, i) > a;
        const int want[] = {above,        above > 0, above == n, 1, above > 0 && above < n ? 5 : 6,
                            a > 0 ? n : 0};
        CALL(kernel, plait_val(a), x, r);
        CHECK_ALL(r, want[i]);
    }
    plait_kernel_free(kernel);
}

void check_operators(void)
{
    check_spellings(PLAIT_F32);
    check_spellings(PLAIT_F64);
    check_complex_powers(PLAIT_C32);
    check_complex_powers(PLAIT_C64);
    check_rounding();
    check_conditions(PLAIT_F32, 70001);
    check_conditions(PLAIT_F64, 5);
    check_conditions(PLAIT_F64, 0);
}
