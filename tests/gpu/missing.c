/* A back end whose libraries are missing says so, and the rest of Plait works.
 * Usage: missing DEVICE WORDS, in an environment that hides a library. */
#include "expect.h"

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    plait_context *ctx = NULL;
    for (int attempt = 0; attempt < 2; attempt++)
        FAILS(plait_open(argv[1], &ctx), PLAIT_ERR_NO_DEVICE, argv[2]);

    double x[] = {3, 4}, norm = 0;
    NEED(plait_open("cpu", &ctx));
    OK(plait_nrm2(ctx, plait_f64(x, 2), plait_f64(&norm, 1)));
    CHECK(norm == 5);
    plait_close(ctx);
    return check_summary();
}
