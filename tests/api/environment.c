/* Variables that the library reads as it loads, so each case is a process of its own. */
#include "check.h"

#include <plait/plait.h>
#include <stdlib.h>
#include <string.h>

/* `environment refused TEXT`: the default device does not open, and the message holds TEXT.
 * `environment threads N`: it opens, as a CPU with N threads. */
int main(int argc, char **argv)
{
    if (!CHECK(argc == 3))
        return check_summary();
    plait_context *ctx = NULL;
    plait_status status = plait_open(NULL, &ctx);
    if (!strcmp(argv[1], "refused"))
        CHECKF(status != PLAIT_OK && !ctx && strstr(plait_last_error(), argv[2]), "%s: %s",
               plait_status_name(status), plait_last_error());
    else if (CHECKF(status == PLAIT_OK, "%s", plait_last_error()))
        CHECK(plait_get_info(ctx)->units == strtol(argv[2], NULL, 10));
    plait_close(ctx);

    double x[] = {3, 4}, norm = 0;
    CHECK(plait_nrm2_f64(2, x, 1, &norm) == PLAIT_OK && norm == 5);
    return check_summary();
}
