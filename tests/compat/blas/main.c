/* Runs the tests of one spelling of BLAS on the ISA that PLAIT_ISA names. */
#include "interface.h"

#include <plait/plait.h>

int main(void)
{
    /* The drop-in falls back to another ISA in silence, where the native library says so. */
    plait_context *ctx;
    if (plait_open("cpu", &ctx) != PLAIT_OK)
        check_skip_all("%s", plait_last_error());
    plait_close(ctx);

    test_examples();
    test_plain_loops();
    return check_summary();
}
