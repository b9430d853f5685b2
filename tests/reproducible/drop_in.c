/* PLAIT_REPRODUCIBLE=1 reaches a new context, the flat entries and the BLAS. */
#include "trial.h"

#include <plait/blas.h>

enum { N = 1203 };

static void check_real(const char *call, double got, struct number want)
{
    CHECKF(same_real(got, want.re), "%s gives %a, not %a", call, got, want.re);
}

#define CHECK_GIVES(call, want) check_real(#call, call, want)

static void test_f64(void)
{
    struct trial trial = trial_make(PLAIT_F64, N, 0, 150, 1);
    trial_check(&trial, (struct part){0, N}, ALL_CALLS);
    const double *x = put_numbers(PLAIT_F64, N, trial.x).data;
    const double *y = put_numbers(PLAIT_F64, N, trial.y).data;
    double result = 0;
    CHECK_OK(plait_dot_f64(N, x, 1, y, 1, &result));
    CHECK_GIVES(result, trial.want.xy);
    CHECK_OK(plait_nrm2_f64(N, x, 1, &result));
    CHECK_GIVES(result, trial.want.norm_x);
    CHECK_GIVES(cblas_ddot(N, x, 1, y, 1), trial.want.xy);
    CHECK_GIVES(cblas_ddot(N, x, -1, y, -1), trial.want.xy);
    CHECK_GIVES(cblas_ddot(N, &trial.x->re, 2, y, 1), trial.want.xy);
    CHECK_GIVES(cblas_dnrm2(N, x, 1), trial.want.norm_x);
    CHECK_GIVES(cblas_dasum(N, x, 1), trial.want.asum_x);

    /* The data would show an ordinary sum, and a context can still have one. */
    CHECK_OK(plait_set_reproducible(device.ctx, 0));
    CHECK_OK(plait_dot(device.ctx, plait_f64(x, N), plait_f64(y, N), plait_f64(&result, 1)));
    CHECK(result != trial.want.xy.re);
    trial_free(&trial);
}

/* The flat entries have loops of their own for short vectors. */
static void test_others(int n)
{
    struct trial real = trial_make(PLAIT_F32, n, 0, 70, 2), z = trial_make(PLAIT_C64, n, 0, 150, 3);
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

int main(void)
{
    device_open("cpu");
    test_f64();
    test_others(13);
    test_others(N);
    return device_finish();
}
