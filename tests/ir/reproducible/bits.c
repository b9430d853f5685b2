/* Reproducible mode gives the model's bits on the device under test, and so the same on all. */
#include "trial.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>

static bool quick;

static void check(const struct trial *trial)
{
    bool all = !quick || trial->type == PLAIT_F64;
    trial_check(trial, (struct part){0, trial->n}, all ? ALL_CALLS : FUSED_CALL);
}

static void check_orders(struct trial trial)
{
    check(&trial);
    trial_shuffle(&trial);
    check(&trial);
    trial_free(&trial);
}

static void test_lengths(plait_type type, bool f64)
{
    static const int lengths[] = {0, 1, 2, 3, 7, 8, 9, 17, 31, 48, 100, 515, 4099};
    for (int i = 0; i < COUNT(lengths); i++) {
        struct trial trial = trial_make(type, lengths[i], 12, i % 2 ? 30 : 140, 1 + i);
        trial.f64 |= f64;
        trial_model(&trial);
        check_orders(trial);
    }
}

/* From subnormals to sums that overflow, past the edges of the bins. */
static void test_scales(plait_type type)
{
    const struct format *format = type_format(type);
    int step = type_is_double(type) ? 49 : 7, spread = type_is_double(type) ? 170 : 80;
    for (int e = ilogb(format->least) + 2; e < format->max_exponent + step; e += step) {
        check_orders(trial_make(type, 67, e, spread, 2000 + e));
        check_orders(trial_make(type, 67, e, 2, 5000 + e));
    }
}

static int by_size(const void *a, const void *b)
{
    double x = fabs(((const struct number *)a)->re), y = fabs(((const struct number *)b)->re);
    return (x > y) - (x < y);
}

/* Zeros, and then ever larger terms, raise the top again and again. */
static void test_rising(plait_type type)
{
    struct trial trial = trial_make(type, 3000, 50, type_is_double(type) ? 1300 : 240, 3);
    qsort(trial.x, trial.n, sizeof *trial.x, by_size);
    trial_model(&trial);
    check_orders(trial);
}

static void test_chosen(plait_type type)
{
    const struct format *format = type_format(type);
    const double most = ldexp(2 - format->epsilon, format->max_exponent),
                 half = format->epsilon / 2;
    const double edge = 1024, quantum = type_is_double(type) ? 0x1p-139 : 0x1p-55;
    const double cases[][5] = {
        /* four terms, and their sum */
        {1, NAN, 1, INFINITY, NAN},
        {1, INFINITY, -most, INFINITY, INFINITY},
        {-INFINITY, 1, most, most, -INFINITY},
        {INFINITY, 1, 1, -INFINITY, NAN},
        {most, most, -most, 0, most},
        {most, most, 0, 0, INFINITY},
        {-0.0, -0.0, -0.0, -0.0, 0},
        {format->least, format->least, -3 * format->least, 0, -format->least},
        {1, half, 0, 0, 1},
        {1, half, quantum, 0, 1 + 2 * half},
        {-1 - 2 * half, -half, quantum, 0, -1 - 2 * half},
        {1, -1, quantum / 2, quantum * 1.5, 2 * quantum},
        {edge - edge * half, edge * half - edge, quantum, 0, quantum},
        {edge, -edge, quantum, 0, 0},
    };
    for (int c = 0; c < COUNT(cases); c++) {
        struct trial trial = trial_make(type, 301, 0, 1, 4);
        for (int i = 0; i < trial.n; i++)
            trial.x[i] = (struct number){i % 100 ? -0.0 : cases[c][i / 100], 0};
        trial_model(&trial);
        CHECKF(same_real(trial.want.sum_x.re, cases[c][4]), "the model's case %d", c);
        check_orders(trial);
    }
}

/* Slices of the largest size, all of one sign, in more terms than one word could total. */
static void test_long(plait_type type)
{
    struct trial trial = trial_make(type, 70001, 0, 90, 6);
    for (int64_t i = 0; i < trial.n * 3 / 4; i++)
        trial.x[i].re = round_number(type, (struct number){1023 + (double)i * 1e-5, 0}).re;
    trial_model(&trial);
    for (int threads = 1; threads <= 4; threads++) {
        require_ok(plait_set_threads(threads));
        check(&trial);
        trial_shuffle(&trial);
    }
    trial_free(&trial);
}

/* A sum of given terms does not depend on the rounding mode, and ordinary ones raise no trap. */
static void test_environment(void)
{
    struct trial trial = trial_make(PLAIT_F64, 999, 40, 200, 7);
    plait_view x = put_numbers(PLAIT_F64, trial.n, trial.x);
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
    for (int m = 0; m < COUNT(modes); m++) {
        double sum = 0;
        fesetround(modes[m]);
        feclearexcept(FE_ALL_EXCEPT);
        CHECK_OK(plait_dot(device.ctx, x, put_filled(PLAIT_F64, trial.n, 1), plait_f64(&sum, 1)));
        CHECK(!fetestexcept(FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW | FE_DIVBYZERO));
        CHECK(fegetround() == modes[m] && sum == trial.want.sum_x.re);
    }
    trial_free(&trial);
}

#ifdef __x86_64__
/* Slices of these terms would be subnormal, were they not scaled. */
static void test_flush_to_zero(void)
{
    struct trial trial = trial_make(PLAIT_F64, 999, -1000, 10, 8);
    for (int64_t i = 0; i < trial.n; i++)
        trial.x[i].re = copysign(fabs(trial.x[i].re) + 0x1p-1020, trial.x[i].re);
    trial_model(&trial);
    plait_view x = put_numbers(PLAIT_F64, trial.n, trial.x);
    double sum = 0, norm = 0;
    unsigned modes = __builtin_ia32_stmxcsr();
    __builtin_ia32_ldmxcsr(modes | 0x8040); /* FTZ and DAZ */
    CHECK_OK(plait_sum(device.ctx, x, plait_f64(&sum, 1)));
    CHECK_OK(plait_nrm2(device.ctx, x, plait_f64(&norm, 1)));
    __builtin_ia32_ldmxcsr(modes);
    CHECK(sum == trial.want.sum_x.re && norm == trial.want.norm_x.re);
    trial_free(&trial);
}
#endif

int main(int argc, char **argv)
{
    quick = take_quick(&argc, argv);
    device_open_from(argc, argv);
    require_ok(plait_set_reproducible(device.ctx, 1));
    static const plait_type full[] = {PLAIT_F64, PLAIT_C32, PLAIT_F32, PLAIT_C64};
    for (int t = 0; t < (quick ? 2 : COUNT(full)); t++) {
        test_lengths(full[t], false);
        test_scales(full[t]);
        test_rising(full[t]);
        test_chosen(full[t]);
    }
    static const plait_type narrow[] = {PLAIT_F16, PLAIT_CBF16, PLAIT_BF16, PLAIT_C16, PLAIT_F32};
    for (int t = 0; t < COUNT(narrow) && !quick; t++)
        test_lengths(narrow[t], narrow[t] == PLAIT_F32);
    test_long(PLAIT_F64);
    test_long(PLAIT_C32);
    if (device.is_cpu)
        test_environment();
#ifdef __x86_64__
    if (device.is_cpu)
        test_flush_to_zero();
#endif
    return device_finish();
}
