/* A compiled pass that ends in a norm sums a block again if its squares leave their range. It must
 * not store again, and must give the bits of the norm alone. */
#include "device.h"

#include <math.h>

enum { N = 70001 };

/* Gives the norm, and leaves y in `out`. */
static double run(const struct number *values, int64_t inc, struct number *out)
{
    const plait_view whole = put_numbers(PLAIT_F64, N, values);
    const plait_view x = plait_slice(put_numbers(PLAIT_F64, N, values), 0, N / inc, inc);
    const plait_view y = plait_slice(whole, 0, N / inc, inc);
    double norm = 0;
    require_ok(plait_axpy(device.ctx, plait_val(0.3), x, y));
    require_ok(plait_scal(device.ctx, plait_val(1.7), y));
    require_ok(plait_nrm2(device.ctx, y, plait_f64(&norm, 1)));
    get_numbers(whole, out);
    free_vectors();
    return norm;
}

int main(void)
{
    static const double scales[][2] = {{1, 1}, {1, 1e200}, {1e-200, 1e-190}, {1e-200, 0}};
    static struct number values[N], want[N], got[N];
    uint64_t random = 1;
    device_open("cpu");
    for (int trial = 0; trial < 2 * COUNT(scales); trial++) {
        for (int i = 0; i < N; i++)
            values[i].re = random_real(&random) * scales[trial / 2][i > 20000 && i < 50000];
        require_ok(plait_set_deferred(device.ctx, 0));
        const double norm = run(values, 1 + trial % 2, want);
        require_ok(plait_set_deferred(device.ctx, 1));
        if (trial == 0)
            run(values, 1, got);
        require_ok(plait_prepare_deferred(device.ctx));
        CHECK(run(values, 1 + trial % 2, got) == norm && isfinite(norm) && norm > 0);
        int differing = 0;
        for (int i = 0; i < N; i++)
            differing += !same_number(got[i], want[i]);
        plait_deferral deferral;
        require_ok(plait_get_deferral(device.ctx, &deferral));
        CHECK(differing == 0 && deferral.joined_calls >= 3 * (int64_t)(trial + 1));
    }
    return device_finish();
}
