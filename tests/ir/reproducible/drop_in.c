/* PLAIT_REPRODUCIBLE=1 reaches a new context, the flat entries and the BLAS. */
#include "trial.h"

#include <plait/blas.h>

static void check_real(const char *call, double got, struct number want)
{
    CHECKF(same_real(got, want.re), "%s gives %a, not %a", call, got, want.re);
}

#define CHECK_GIVES(call, want) check_real(#call, call, want)

static void test_f64(int n, int seed)
{
    struct trial trial = trial_make(PLAIT_F64, n, 0, 20, seed);
    trial_check(&trial, (struct part){0, n}, ALL_CALLS);
    const double *x = put_numbers(PLAIT_F64, n, trial.x).data;
    const double *y = put_numbers(PLAIT_F64, n, trial.y).data;
    double result = 0;
    CHECK_OK(plait_dot_f64(n, x, 1, y, 1, &result));
    CHECK_GIVES(result, trial.want.xy);
    CHECK_OK(plait_nrm2_f64(n, x, 1, &result));
    CHECK_GIVES(result, trial.want.norm_x);
    CHECK_GIVES(cblas_ddot(n, x, 1, y, 1), trial.want.xy);
    CHECK_GIVES(cblas_ddot(n, x, -1, y, -1), trial.want.xy);
    CHECK_GIVES(cblas_ddot(n, &trial.x->re, 2, y, 1), trial.want.xy);
    CHECK_GIVES(cblas_dnrm2(n, x, 1), trial.want.norm_x);
    CHECK_GIVES(cblas_dasum(n, x, 1), trial.want.asum_x);
    trial_free(&trial);
}

static void test_others(int n, int seed)
{
    struct trial real = trial_make(PLAIT_F32, n, 0, 20, seed);
    struct trial z = trial_make(PLAIT_C64, n, 0, 20, seed);
    const float *x = put_numbers(PLAIT_F32, n, real.x).data;
    const float *y = put_numbers(PLAIT_F32, n, real.y).data;
    CHECK_GIVES(cblas_sdot(n, x, 1, y, 1), real.want.xy);
    CHECK_GIVES(cblas_snrm2(n, x, 1), real.want.norm_x);
    real.f64 = true;
    trial_model(&real);
    CHECK_GIVES(cblas_dsdot(n, x, 1, y, 1), real.want.xy);

    struct number dot;
    cblas_zdotc_sub(n, z.x, 1, z.y, 1, &dot);
    CHECK(same_number(dot, z.want.xy));
    CHECK_GIVES(cblas_dznrm2(n, z.x, 1), z.want.norm_x);
    CHECK_GIVES(cblas_dzasum(n, z.x, 1), z.want.asum_x);
    trial_free(&real);
    trial_free(&z);
}

/* A context can still have ordinary sums. */
static void test_turning_off(void)
{
    double x[] = {0x1p60, 1, 1, -0x1p60}, ones[] = {1, 1, 1, 1}, dot = -1;
    CHECK_OK(plait_set_reproducible(device.ctx, 0));
    CHECK_OK(plait_dot(device.ctx, plait_f64(x, 4), plait_f64(ones, 4), plait_f64(&dot, 1)));
    CHECK(dot != 2 && cblas_ddot(4, x, 1, ones, 1) == 2);
}

int main(void)
{
    device_open("cpu");
    /* An ordinary norm has the right bits more often than not, so it takes many to tell. */
    for (int n = 5; n < 400; n += 9) {
        test_f64(n, n);
        test_others(n, n);
    }
    test_turning_off();
    return device_finish();
}
