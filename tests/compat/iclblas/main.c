/* Usage: iclblas_routines cpu|opencl|cuda real|all, with the device that iclblasCreate will take.
 */
#include "suites.h"

#include <dlfcn.h>
#include <plait/plait.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static void *share_handle(void *h)
{
    for (int i = 1; i <= 50; i++) {
        float x[] = {i, 0, 2}, result = 0;
        OK(iclblasSdot(h, 2, x, 2, x, 2, &result));
        CHECK(result == i * i + 4);
    }
    return NULL;
}

int main(int argc, char **argv)
{
    int count = 0;
    if (argc != 3)
        return 2;
    iclblasHandle_t h = NULL;
    iclblasStatus_t created = iclblasCreate(&h);
    bool loaded_opencl = dlopen("libOpenCL.so.1", RTLD_LAZY | RTLD_NOLOAD) != NULL;
    if (plait_count_devices(argv[1], &count) != PLAIT_OK)
        check_skip_all("%s", plait_last_error());
    if (!OK(created))
        return check_summary();
    CHECK(loaded_opencl == (strcmp(argv[1], "opencl") == 0));

    check_vectors(h, false);
    if (strcmp(argv[2], "all") == 0)
        check_vectors(h, true);
    check_rotations(h);
    check_statuses(h);

    pthread_t other;
    CHECK(pthread_create(&other, NULL, share_handle, h) == 0);
    share_handle(h);
    pthread_join(other, NULL);
    OK(iclblasDestroy(h));

    setenv("PLAIT_DEVICE", "abacus", 1);
    CHECK(iclblasCreate(&h) == ICLBLAS_STATUS_ERROR);
    return check_summary();
}
