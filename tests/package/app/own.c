#include "own.plait.h"

#include <stdio.h>

int main(void)
{
    plait_context *ctx;
    double x[] = {1, 2, 3}, y[] = {1e20, 0, 0}, z[] = {1, 1e20, 1}, first, second;
    if (plait_open("cpu", &ctx) ||
        plait_user_rounded(ctx, plait_f64(x, 3), plait_f64(y, 3), plait_f64(&first, 1)) ||
        plait_user_rounded_f64(3, x, 1, z, 1, &second)) {
        puts(plait_last_error());
        return 1;
    }
    plait_close(ctx);
    printf("%g %g\n", first, second);
    return first != 5 || second != 4;
}
