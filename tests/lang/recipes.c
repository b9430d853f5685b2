/* The formulas on the guide's page of recipes, against plain loops. */
#include "formula.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { RK_STAGE, RK_FINISH, OVERFLOW_FOUND, ADAM, CFL, KERNELS };
enum { N = 301 };

static const plait_kernel *kernels[KERNELS];

static void compile_page(void)
{
    FILE *page = fopen(RECIPES, "r");
    struct text text = {0};
    char line[200];
    if (!page)
        give_up("cannot read " RECIPES);
    for (bool is_code = false; fgets(line, sizeof line, page);) {
        const bool is_fence = !strncmp(line, "```", 3);
        is_code ^= is_fence;
        append(&text, "%s", is_code && !is_fence ? line : "\n");
    }
    fclose(page);
    int count = 0;
    require_ok(plait_compile_all(device.ctx, text.chars, RECIPES, kernels, KERNELS, &count));
    if (count != KERNELS)
        give_up("the page has lost a kernel");
    free(text.chars);
}

/* A step of Bogacki and Shampine's method on y' = y, whose polynomials are known. */
static void check_runge_kutta(void)
{
    double a[3][3] = {{0.5}, {0, 0.75}, {2. / 9, 1. / 3, 4. / 9}};
    double b[] = {2. / 9, 1. / 3, 4. / 9, 0}, e[] = {-5. / 72, 1. / 12, 1. / 9, -1. / 8};
    const double h = 0.25, rtol = 1e-3, atol = 1e-4;
    const double growth = 1 + h + h * h / 2 + h * h * h / 6, miss = h * h * h * (1 + h) / 48;
    plait_view y = put_pattern(PLAIT_F64, N, 0, 1), z = new_vector(PLAIT_F64, N), slope[4] = {y};
    for (int s = 1; s < 4; s++) {
        slope[s] = new_vector(PLAIT_F64, N);
        CALL(kernels[RK_STAGE], plait_val(h), plait_f64(a[s - 1], s), plait_list(slope, s), y,
             slope[s]);
    }
    double error = 0, squares = 0;
    int wrong = 0;
    CALL(kernels[RK_FINISH], plait_val(h), plait_val(rtol), plait_val(atol), plait_f64(b, 4),
         plait_f64(e, 4), plait_list(slope, 4), y, z, plait_f64(&error, 1));
    const struct number *got = elements_of(z);
    for (int i = 0; i < N; i++) {
        const double old = pattern(0, i);
        wrong += !(fabs(got[i].re - growth * old) < 1e-14);
        squares += pow(miss * old / (atol + rtol * growth * fabs(old)), 2);
    }
    CHECK(wrong == 0);
    CHECKF(fabs(error / sqrt(squares / N) - 1) < 1e-11, "the error norm is %g", error);
}

/* The second step has an infinite gradient, and is tried again. */
static void check_adam(plait_type half)
{
    double m[N] = {0}, v[N] = {0}, weight[N];
    plait_view state[] = {put_filled(PLAIT_F32, N, 0), put_filled(PLAIT_F32, N, 0),
                          put_pattern(PLAIT_F32, N, 1, 0.125)};
    plait_view copy = new_vector(half, N), found = new_vector(PLAIT_F32, 1);
    for (int i = 0; i < N; i++)
        weight[i] = 0.125 * pattern(1, i);
    for (int attempt = 0, step = 1; attempt < 4; attempt++) {
        const bool is_spoilt = attempt == 1;
        plait_view gradient = put_pattern(half, N, 2 + attempt, 16);
        if (is_spoilt)
            CHECK_OK(
                plait_transfer(device.ctx, put_filled(half, 1, INFINITY), plait_at(gradient, 77)));
        CALL(kernels[OVERFLOW_FOUND], gradient, found);
        CALL(kernels[ADAM], plait_val(0.01), plait_val(step), plait_val(1024), found, gradient,
             state[0], state[1], state[2], copy);
        CHECK(get_number(found, 0).re == is_spoilt);
        for (int i = 0; i < N && !is_spoilt; i++) {
            const double g = 16 * pattern(2 + attempt, i) / 1024;
            m[i] = 0.9 * m[i] + 0.1 * g;
            v[i] = 0.999 * v[i] + 0.001 * g * g;
            weight[i] -=
                0.01 * m[i] / (1 - pow(0.9, step)) / (sqrt(v[i] / (1 - pow(0.999, step))) + 1e-8);
        }
        step += !is_spoilt;
    }
    int wrong = 0;
    const struct number *got = elements_of(state[2]);
    for (int i = 0; i < N; i++) {
        wrong += !(fabs(got[i].re - weight[i]) < 1e-5);
        weight[i] = round_number(half, got[i]).re;
    }
    CHECK(wrong == 0);
    CHECK_ALL(copy, weight[i]);
}

static void check_cfl(void)
{
    struct number rho[N], m[N], e[N];
    double fastest = 0, got[2];
    for (int i = 0; i < N; i++) {
        const double density = 2 + pattern(0, i) / 8, u = pattern(1, i) / 4, p = 12 + pattern(2, i);
        rho[i] = (struct number){density, 0};
        m[i] = (struct number){density * u, 0};
        e[i] = (struct number){p / 0.4 + density * u * u / 2, 0};
        fastest = fmax(fastest, fabs(u) + sqrt(1.4 * p / density));
    }
    for (int spoilt = 0; spoilt < 2; spoilt++) {
        CALL(kernels[CFL], plait_val(0.8), plait_val(0.01), put_numbers(PLAIT_F64, N, rho),
             put_numbers(PLAIT_F64, N, m), put_numbers(PLAIT_F64, N, e), plait_f64(got, 1),
             plait_f64(got + 1, 1));
        CHECK(spoilt ? isnan(got[0]) : fabs(got[0] * fastest / 0.008 - 1) < 1e-14);
        CHECK(got[1] == 3 * spoilt);
        rho[3].re = -1, e[100].re = -1, m[N - 1].re = NAN;
    }
}

void check_recipes(void)
{
    compile_page();
    check_runge_kutta();
    check_adam(PLAIT_F16);
    check_adam(PLAIT_BF16);
    check_cfl();
}
