/* Every element of an f16 vector longer than 2^31 is written and read on the CPU, by compiled
 * loops, the interpreter, lists and indices. It takes 4 GiB. */
#include "device.h"

static const int64_t n = (INT64_C(1) << 31) + 1003, marked = n - 500;

static void run(const char *formula, const plait_view *args, int count)
{
    const plait_kernel *kernel = NULL;
    require_ok(plait_compile(device.ctx, formula, NULL, &kernel));
    CHECK_OK(plait_run(device.ctx, kernel, args, count));
}

int main(void)
{
    device_open("cpu");
    plait_context *ctx = device.ctx;
    plait_view x;
    if (plait_alloc(ctx, PLAIT_F16, n, &x) != PLAIT_OK)
        check_skip_all("%s", plait_last_error());
    run("kernel f(out x) { x = 1 }", &x, 1);
    require_ok(plait_transfer(ctx, put_filled(PLAIT_F16, 1, 5), plait_at(x, marked)));
    CHECK_OK(plait_scal(ctx, plait_val(2), x));

    /* Sums of small whole numbers are exact in f64. */
    double got[3] = {0};
    int64_t position = 0;
    int32_t narrow = 77;
    plait_view place = plait_i64(&position, 1);
    CHECK_OK(plait_iamax(ctx, x, place));
    CHECK(position == marked);
    CHECK(plait_iamax(ctx, x, plait_i32(&narrow, 1)) != PLAIT_OK && narrow == 77);
    run("kernel f(inout x) -> (r[2], at) { x = -x; r[0] = sum(x); r[1] = n; at = argmin(x) + 1 }",
        (plait_view[]){x, plait_f64(got, 2), place}, 3);
    CHECK(got[0] == -2.0 * n - 8 && got[1] == n && position == marked + 1);

    plait_view both[] = {x, plait_reverse(x)};
    CHECK_OK(plait_mdot(ctx, plait_list(both, 2), x, plait_f64(got, 2)));
    CHECK(got[0] == 4.0 * n + 96 && got[1] == 4.0 * n + 32);

    run("kernel f(index i, in x[i]) -> (r) { r = sum(x[i]) }",
        (plait_view[]){plait_i64((int64_t[]){marked, 0, n - 1}, 3), x, plait_f64(got, 1)}, 3);
    CHECK(got[0] == -14);

    require_ok(plait_set_reproducible(ctx, 1));
    CHECK_OK(plait_asum(ctx, x, plait_f64(got, 1)));
    CHECK(got[0] == 2.0 * n + 8);
    require_ok(plait_free(ctx, &x));
    return device_finish();
}
