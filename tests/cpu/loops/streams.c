/* Long vectors are taken in several distant parts at once. Every element must be met just once. */
#include "loops.h"

#include <math.h>
#include <stdlib.h>

static double start_value(int64_t i)
{
    return (double)(i % 1021);
}

/* Whole numbers, so that all is exact. The element after the last must stay as it is. */
static void check_updates(const plait_kernel *const *kernels, int64_t n, double *x, double *y)
{
    plait_view a = plait_val(2), vx = plait_f64(x, n), vy = plait_f64(y, n);
    double got[2] = {0}, sum = 0, squares = 0;
    for (int64_t i = 0; i <= n; i++)
        x[i] = start_value(i), y[i] = -1;
    require_ok(plait_run(device.ctx, kernels[0], (plait_view[]){vx, vy}, 2));
    require_ok(plait_run(device.ctx, kernels[1], (plait_view[]){a, vx}, 2));
    require_ok(plait_run(device.ctx, kernels[2], (plait_view[]){a, vx, vy}, 3));
    require_ok(plait_run(
        device.ctx, kernels[3],
        (plait_view[]){plait_val(-1), vx, vy, plait_f64(got, 1), plait_f64(got + 1, 1)}, 5));
    int64_t wrong = x[n] != start_value(n) || y[n] != -1;
    for (int64_t i = 0; i < n; i++) {
        wrong += x[i] != 2 * start_value(i) || y[i] != 3 * start_value(i);
        squares += y[i] * y[i];
        sum += x[i];
    }
    require_ok(plait_asum(device.ctx, vx, plait_f64(got + 1, 1)));
    CHECKF(wrong == 0 && got[0] == squares && got[1] == sum,
           "n = %ld: %ld wrong elements, and sums of %.17g and %.17g for %.17g and %.17g", (long)n,
           (long)wrong, got[0], got[1], squares, sum);
}

/* One block in turn leaves the range of plain squares. */
static void check_norms(int64_t n, double *x)
{
    for (int64_t i = 0; i < n; i++)
        x[i] = 1;
    for (int64_t at = 5; at < n; at += n / 13) {
        double norm = 0;
        x[at] = 1e200;
        require_ok(plait_nrm2(device.ctx, plait_f64(x, n), plait_f64(&norm, 1)));
        CHECKF(fabs(norm / 1e200 - 1) < 1e-15, "1e200 at %ld gives the norm %g", (long)at, norm);
        x[at] = 1;
    }
}

void check_distant_streams(void)
{
    static const char *const names[] = {"copy", "scal", "axpy", "cg_residual"};
    const plait_kernel *builtins[COUNT(names)], *own[COUNT(names)];
    for (int k = 0; k < COUNT(names); k++) {
        require_ok(plait_find_kernel(names[k], &builtins[k]));
        require_ok(plait_compile(device.ctx, plait_kernel_formula(builtins[k]), NULL, &own[k]));
    }
    for (int level = 2; level == 2 || (level == 3 && can_outgrow_cache()); level++) {
        int64_t n = length_beyond(level, level == 2 ? 8 : 16);
        double *memory = require_memory((size_t)(2 * n + 32) * sizeof *memory);
        for (int threads = 1; threads <= 2; threads++) {
            require_ok(plait_set_threads(threads));
            check_updates(builtins, n, memory + threads, memory + n + 8);
            check_updates(own, n, memory, memory + n + 8 + threads);
            if (level == 3)
                check_norms(n, memory + 1);
        }
        free(memory);
    }
    require_ok(plait_set_threads(0));
    for (int k = 0; k < COUNT(names); k++)
        plait_kernel_free(own[k]);
}
