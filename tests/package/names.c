/* Calls each kernel of names.plait. It is compiled as C, and as C++. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

#include "names.plait.h"

int main(void)
{
    plait_context *ctx;
    double ones[2] = {1, 1}, twos[2] = {2, 2}, sums[2] = {0, 100};
    plait_view one = plait_f64(ones, 2), two = plait_f64(twos, 2), y = plait_f64(sums, 2);
    if (plait_open("cpu", &ctx) || plait_user_int(ctx, plait_val(10), two, one, y) ||
        plait_user_int_f64(2, 10, twos, 1, ones, 1, sums, 1) || plait_user_open(ctx, y) ||
        plait_user_axpy(ctx, y) || plait_user_AXPY_f64(2, sums, 1) || plait_user_open_f64(ctx, y) ||
        plait_user__(ctx, one, one, one, one, two, y) ||
        plait_user_end(ctx, one, one, one, two, two, y) ||
        plait_user_a2345678901234567890123456789012345678901234567890123456789012a(ctx, two, y) ||
        plait_user_a2345678901234567890123456789012345678901234567890123456789012b(ctx, y) ||
        plait_axpy(ctx, plait_val(1), one, y)) {
        puts(plait_last_error());
        return 1;
    }
    plait_close(ctx);
    printf("%g %g\n", sums[0], sums[1]);
    const double expected = (19 + 19 + 1 + 2 + 3 + 4 + 6 + 7 + 2) * 2 + 1;
    return sums[0] != expected || sums[1] != 200 + expected;
}
