/* Usage: test_rocblas [TYPES | --no-device]
 * TYPES, such as DZ, keeps the computing calls to vectors of those types: a GPU compiles for each.
 */
#include "suite.h"

#include <plait/plait.h>
#include <string.h>

rocblas_handle handle;

static int test_no_device(void)
{
    void *p = NULL;
    char byte = 0;
    CHECK_STATUS(rocblas_create_handle(&handle), internal_error);
    CHECK(strstr(plait_last_error(), "PLAIT_DEVICE"));
    CHECK_STATUS(rocblas_set_vector(1, 1, "x", 1, &byte, 1), internal_error);
    CHECK(hipMalloc(&p, 1) == hipErrorNoDevice && hipDeviceSynchronize() == hipErrorNoDevice);
    return check_summary();
}

int main(int argc, char **argv)
{
    const char *types = argc > 1 ? argv[1] : "HBSDCZ";
    if (strcmp(types, "--no-device") == 0)
        return test_no_device();
    plait_context *ctx = NULL;
    if (plait_open(NULL, &ctx) == PLAIT_ERR_NO_DEVICE)
        check_skip_all("%s", plait_last_error());
    if (ctx && !plait_get_info(ctx)->has_pointers)
        check_skip_all("the OpenCL device has no SVM");
    plait_close(ctx);
    if (!CHECK_STATUS(rocblas_create_handle(&handle), success))
        return check_summary();

    open_arena();
    for (const struct family *f = families; f < families + family_count; f++) {
        if (!strchr(types, f->types[f->routine == SCAL || f->routine == AXPY]))
            continue;
        for (int i = 0; i < 12; i++) {
            test_values(f, i / 4, i & 2, i & 1);
            test_errors(f, i / 4, i & 2, i & 1);
        }
    }
    test_type_tables();
    close_arena();
    test_auxiliary();
    CHECK_STATUS(rocblas_destroy_handle(handle), success);
    return check_summary();
}
