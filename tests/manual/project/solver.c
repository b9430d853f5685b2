#include "steps.plait.h"
#include <string.h>

static int is_near(double got, double wanted)
{
    return got > wanted - 1e-12 && got < wanted + 1e-12;
}

int main(void)
{
    const int64_t n = 2;
    double b_data[] = {15, 20}, x_data[] = {0, 0}, first = 0, sum = 0;
    plait_view b = plait_f64(b_data, n), x = plait_f64(x_data, n), moved = plait_f64(&first, 1);
    const plait_kernel *kernel = NULL;
    plait_context *ctx = NULL;
    plait_open("cpu", &ctx);

    plait_user_relax(ctx, plait_val(0.8), b, x, moved);
    plait_user_relax_f64(n, 0.8, b_data, 1, x_data, 1, &sum);
    plait_find_user_relax(ctx, &kernel);

    const int is_right = is_near(first, 400) && is_near(sum, 16) && kernel &&
                         !strcmp(plait_kernel_name(kernel), "relax");
    plait_close(ctx);
    return !is_right;
}
