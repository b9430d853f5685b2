/* The error bounds of docs/reference/reproducible.md, against exact arithmetic. Prints the
 * errors. */
#include "device.h"
#include "model.h"

#include <math.h>
#include <mpfr.h>
#include <stdio.h>

/* 8192 bits hold any sum of products of doubles exactly. */
enum { N = 2000, EXACT = 8192 };

static uint64_t seed = 1;

struct dot {
    struct number x[N], y[N];
    mpfr_t of_terms, of_products; /* the sums of the rounded and of the exact products */
    double sizes, largest;
};

static double to_type(plait_type type, double value)
{
    return round_number(type, (struct number){value, 0}).re;
}

/* The first half has terms up to `condition` in size. The second cancels them, down to about N. */
static void fill(struct dot *dot, plait_type type, double condition, bool ones)
{
    MPFR_DECL_INIT(product, 128);
    mpfr_set_zero(dot->of_terms, 1);
    mpfr_set_zero(dot->of_products, 1);
    dot->sizes = dot->largest = 0;
    for (int i = 0; i < N; i++) {
        double size = pow(condition, i < N / 2 ? i % 10 / 9.0 : (N - 1 - i) / (N / 2.0));
        double y = ones ? 1 : to_type(type, 1.25 + random_real(&seed) / 4);
        double rest = i < N / 2 ? 0 : mpfr_get_d(dot->of_terms, MPFR_RNDN);
        double x = to_type(type, ((i < N - 1 ? random_real(&seed) * size : 100) - rest) / y);
        double term = to_type(type, x * y);
        dot->x[i] = (struct number){x, 0}, dot->y[i] = (struct number){y, 0};
        mpfr_add_d(dot->of_terms, dot->of_terms, term, MPFR_RNDN);
        mpfr_set_d(product, x, MPFR_RNDN);
        mpfr_mul_d(product, product, y, MPFR_RNDN);
        mpfr_add(dot->of_products, dot->of_products, product, MPFR_RNDN);
        dot->sizes += fabs(term);
        dot->largest = fmax(dot->largest, fabs(term));
    }
}

static double distance(mpfr_srcptr exact, double got)
{
    MPFR_DECL_INIT(difference, 64);
    mpfr_sub_d(difference, exact, got, MPFR_RNDN);
    return fabs(mpfr_get_d(difference, MPFR_RNDN));
}

static double run_dot(const struct dot *dot, plait_type type, bool reproducible)
{
    plait_view x = put_numbers(type, N, dot->x), y = put_numbers(type, N, dot->y);
    plait_view result = new_vector(type, 1);
    require_ok(plait_set_reproducible(device.ctx, reproducible));
    CHECK_OK(plait_dot(device.ctx, x, y, result));
    double value = get_number(result, 0).re;
    free_vectors();
    return value;
}

static void test_dot(struct dot *dot, plait_type type, double condition, bool ones)
{
    fill(dot, type, condition, ones);
    double want = fabs(mpfr_get_d(dot->of_terms, MPFR_RNDN)), got = run_dot(dot, type, true);
    double unit = type_format(type)->epsilon / 2, error = distance(dot->of_terms, got);
    double quantum = (double)model_quantum(type == PLAIT_F64, dot->largest);
    double bound = N * quantum / 2 + unit * fabs(got);
    CHECK(quantum / 2 <= (type == PLAIT_F64 ? 0x1p-100 : 0x1p-44) * dot->largest);
    CHECKF(dot->sizes / want >= condition, "the condition number is only %g", dot->sizes / want);
    CHECKF(error <= bound, "condition %g: error %g, bound %g", condition, error, bound);
    CHECK(distance(dot->of_products, got) <= bound + unit * dot->sizes);
    if (ones)
        printf("%s sum, condition %7.1e: relative error %7.1e, bound %7.1e, ordinary %7.1e\n",
               plait_type_name(type), dot->sizes / want, error / want, bound / want,
               distance(dot->of_terms, run_dot(dot, type, false)) / want);
}

static void test_norm(plait_type type, int exponent)
{
    static struct number x[N];
    MPFR_DECL_INIT(sum, EXACT);
    MPFR_DECL_INIT(square, 128);
    mpfr_set_zero(sum, 1);
    for (int i = 0; i < N; i++) {
        x[i].re = to_type(type, ldexp(random_real(&seed), exponent - i % 40));
        mpfr_set_d(square, x[i].re, MPFR_RNDN);
        mpfr_sqr(square, square, MPFR_RNDN);
        mpfr_add(sum, sum, square, MPFR_RNDN);
    }
    mpfr_sqrt(sum, sum, MPFR_RNDN);
    plait_view result = new_vector(type, 1);
    require_ok(plait_set_reproducible(device.ctx, 1));
    CHECK_OK(plait_nrm2(device.ctx, put_numbers(type, N, x), result));
    double got = get_number(result, 0).re;
    CHECKF(isfinite(got) && distance(sum, got) <= type_format(type)->epsilon * got,
           "the norm at 2^%d is %a", exponent, got);
    free_vectors();
}

int main(int argc, char **argv)
{
    device_open_from(argc, argv);
    static struct dot dot;
    mpfr_inits2(EXACT, dot.of_terms, dot.of_products, (mpfr_ptr)NULL);
    for (plait_type type = PLAIT_F32; type <= PLAIT_F64; type++) {
        for (int digits = 0; digits <= 30; digits += 3) {
            test_dot(&dot, type, pow(10, digits), true);
            test_dot(&dot, type, pow(10, digits), false);
        }
        for (int most = type_format(type)->max_exponent - 6, step = -10; step <= 10; step++)
            test_norm(type, most * step / 10);
    }
    mpfr_clears(dot.of_terms, dot.of_products, (mpfr_ptr)NULL);
    mpfr_free_cache();
    return device_finish();
}
