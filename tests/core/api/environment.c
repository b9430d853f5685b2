/* Variables that the library reads as it loads, so each case is a process of its own.
 *   environment refused TEXT   nothing runs but BLAS, and each message holds TEXT
 *   environment device TEXT    only the default device does not open
 *   environment threads N      it opens, as a CPU with N threads */
#include "check.h"

#include <iclBLAS.h>
#include <plait/blas.h>
#include <plait/plait.h>
#include <rocblas/rocblas.h>
#include <stdlib.h>
#include <string.h>

#define CHECK_NAMES(text, call) \
    CHECKF((call) != 0 && strstr(plait_last_error(), text), "%s: %s", #call, plait_last_error())

int main(int argc, char **argv)
{
    if (!CHECK(argc == 3))
        return check_summary();
    plait_context *ctx = NULL;
    double x[] = {3, 4}, norm = 0;
    int count = 0;
    const char *device = getenv("PLAIT_DEVICE");
    if (device && !strcmp(device, "opencl") && plait_count_devices(device, &count) != PLAIT_OK)
        check_skip_all("%s", plait_last_error());
    if (strcmp(argv[1], "threads") != 0) {
        rocblas_handle roc = NULL;
        iclblasHandle_t icl = NULL;
        CHECK_NAMES(argv[2], plait_open(NULL, &ctx));
        CHECK_NAMES(argv[2], rocblas_create_handle(&roc));
        CHECK_NAMES(argv[2], iclblasCreate(&icl));
        CHECK(!ctx && !roc && !icl);
    } else if (CHECKF(plait_open(NULL, &ctx) == PLAIT_OK, "%s", plait_last_error())) {
        CHECK(plait_get_info(ctx)->units == strtol(argv[2], NULL, 10));
    }
    if (!strcmp(argv[1], "refused")) {
        CHECK_NAMES(argv[2], plait_scal_f64(2, 7, x, 1));
        CHECK_NAMES(argv[2], plait_use_defaults());
        CHECK(plait_open(NULL, &ctx) == PLAIT_OK);
    }
    CHECK(plait_use_defaults() == PLAIT_OK);
    CHECK(plait_nrm2_f64(2, x, 1, &norm) == PLAIT_OK && norm == 5);
    CHECK(cblas_dnrm2(2, x, 1) == 5);
    plait_close(ctx);
    return check_summary();
}
