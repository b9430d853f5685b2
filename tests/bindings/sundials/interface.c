/* Making vectors, what escapes, SUNDIALS' macros, and failures. */
#include "common.h"

#include <math.h>
#include <nvector/nvector_serial.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK_SAYS(text) CHECKF(strstr(plait_last_error(), text), "%s", plait_last_error())

static plait_deferral deferral_of(N_Vector v)
{
    plait_deferral deferral;
    require_ok(plait_get_deferral(N_VGetContext_Plait(v), &deferral));
    return deferral;
}

static void test_contexts(SUNContext sunctx)
{
    SUNContext other = new_sunctx();
    N_Vector x = require_vector(N_VNew_Plait(3, sunctx));
    N_Vector y = require_vector(N_VNew_Plait(3, sunctx));
    N_Vector z = require_vector(N_VNew_Plait(3, other));
    CHECK(N_VGetContext_Plait(x) == N_VGetContext_Plait(y));
    CHECK(N_VGetContext_Plait(x) != N_VGetContext_Plait(z));
    N_VDestroy(y);
    N_VConst(2, z);
    N_VScale(3, z, x);
    CHECK(N_VDotProd(x, z) == 36);
    N_VDestroy(x);
    N_VDestroy(z);
    SUNContext_Free(&other);
}

static void test_escape(SUNContext sunctx)
{
    N_Vector x = require_vector(N_VNew_Plait(LONG, sunctx));
    N_Vector y = require_vector(N_VClone(x));
    N_VConst(1, x);
    CHECK_OK(plait_scal_copy(N_VGetContext_Plait(x), plait_val(2), N_VGetView_Plait(x),
                             N_VGetView_Plait(y)));
    CHECK(deferral_of(x).queued == 2);
    double *data = N_VGetArrayPointer(y);
    CHECK(data[LONG - 1] == 2);

    /* Only what uses y runs at once: not its clone, and not for the sake of its pointer. */
    N_Vector z = require_vector(N_VClone(y));
    N_VScale(5, x, z);
    CHECK(N_VGetArrayPointer(y) == data && deferral_of(x).queued == 1);
    N_VLinearSum(1, z, 1, y, x);
    data[0] = 100;
    CHECK(N_VMaxNorm(x) == 7);

    CHECK_OK(plait_fill(N_VGetContext_Plait(y), plait_val(9), N_VGetView_Plait(y)));
    CHECK(data[LONG - 1] == 9);
    N_VConst(1, x);
    CHECK(deferral_of(x).queued == 1);

    /* What is pending goes to the old memory, which is still the one to be freed. */
    double *old = N_VGetView_Plait(x).data;
    N_VSetArrayPointer(data, x);
    CHECK(old[LONG - 1] == 1 && N_VMin(x) == 9);
    N_VDestroy(x);
    N_VDestroy(y);
    N_VDestroy(z);
}

static void test_supplied_memory(SUNContext sunctx)
{
    const plait_view all = put_filled(PLAIT_F64, 6, 1);
    N_Vector x = require_vector(N_VMakeOn_Plait(device.ctx, plait_slice(all, 2, 3, 1), sunctx));
    N_VConst(4, x);
    CHECK(deferral_of(x).queued == 0 && N_VGetLength(x) == 3);
    double total = 0;
    CHECK_OK(plait_sum(device.ctx, all, plait_f64(&total, 1)));
    CHECK(total == 15);
    if (device.is_cpu)
        CHECK(N_VGetArrayPointer(x) == (double *)all.data + 2);
    else
        CHECK(!x->ops->nvgetarraypointer && N_VEnableSerial_Plait(x) == PLAIT_ERR_UNSUPPORTED);

    if (all.memory == PLAIT_DEVICE_POINTER)
        CHECK(N_VGetDeviceArrayPointer(x) == (double *)all.data + 2);

    char text[128] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    N_VPrintFile(x, file);
    fclose(file);
    CHECK(strlen(text) == 72 && strncmp(text, " 4.0000000000000000e+00\n", 24) == 0);

    N_VGetView_Plait(x);
    N_VDestroy(x);
    plait_deferral deferral;
    CHECK(plait_get_deferral(device.ctx, &deferral) == PLAIT_OK && deferral.on);
}

/* Whether a process that uses a macro on `v` gets past it. */
static bool survives(N_Vector v, bool assigns)
{
    static volatile double sink;
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        close(STDERR_FILENO);
        if (assigns)
            NV_DATA_S(v) = (double *)&sink;
        else
            sink = NV_Ith_S(v, 0);
        _exit(0);
    }
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void test_macros(SUNContext sunctx)
{
    N_Vector x = require_vector(N_VNew_Plait(LONG, sunctx));
    N_VConst(3, x);
    CHECK(!survives(x, false) && !survives(x, true));

    CHECK_OK(N_VEnableSerial_Plait(x));
    CHECK(survives(x, false) && NV_Ith_S(x, LONG - 1) == 3);
    N_Vector y = require_vector(N_VClone(x));
    CHECK(N_VGetVectorID(y) == SUNDIALS_NVEC_SERIAL && NV_LENGTH_S(y) == LONG);
    N_VScale(2, x, y);
    NV_Ith_S(x, 0) = -1;
    CHECK(NV_Ith_S(y, 0) == 6 && N_VMin(x) == -1);
    NV_DATA_S(y) = NV_DATA_S(x);
    CHECK(N_VMin(y) == -1);
    N_VDestroy(x);
    N_VDestroy(y);
}

static void test_refusals(SUNContext sunctx)
{
    float floats[2];
    double doubles[4];
    CHECK(!N_VNew_Plait(-1, sunctx));
    CHECK_SAYS("N_VNew_Plait: the length is negative");
    CHECK(!N_VMake_Plait(4, doubles, NULL));
    CHECK_SAYS("N_VMake_Plait: argument 'sunctx' is NULL");
    CHECK(!N_VNewOn_Plait(NULL, 1, sunctx));
    CHECK_SAYS("N_VNewOn_Plait: argument 'ctx' is NULL");
    CHECK(!N_VMakeOn_Plait(device.ctx, plait_f32(floats, 2), sunctx));
    CHECK_SAYS("not of type f64");
    CHECK(!N_VMakeOn_Plait(device.ctx, plait_slice(plait_f64(doubles, 4), 0, 2, 2), sunctx));
    CHECK_SAYS("not a single contiguous vector");
    if (!device.is_cpu) {
        CHECK(!N_VMakeOn_Plait(device.ctx, plait_f64(doubles, 4), sunctx));
        CHECK_SAYS("not in the memory of the context's device");
    }

    N_Vector serial = require_vector(N_VNew_Serial(4, sunctx));
    CHECK(!N_VGetContext_Plait(serial) && N_VGetStatus_Plait(serial) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_fill(device.ctx, plait_val(0), N_VGetView_Plait(serial)) == PLAIT_ERR_ARGUMENT);
    N_VDestroy(serial);
}

static void test_failure(SUNContext sunctx)
{
    N_Vector x = require_vector(N_VNewOn_Plait(device.ctx, 4, sunctx));
    N_Vector y = require_vector(N_VNewOn_Plait(device.ctx, 5, sunctx));
    N_VConst(1, x);
    CHECK(N_VL1Norm(x) == 4 && N_VInvTest(x, x));
    N_VScale(2, x, y);
    N_VAbs(NULL, y);
    CHECK(isnan(N_VL1Norm(x)) && !N_VInvTest(x, x) && N_VConstVectorArray(1, 0, &x) != 0);
    CHECK(N_VGetStatus_Plait(x) == PLAIT_ERR_ARGUMENT);
    CHECK_SAYS("has length 5");
    N_VDestroy(x);
    N_VDestroy(y);

    x = require_vector(N_VNewOn_Plait(device.ctx, 0, sunctx));
    CHECK(N_VWrmsNorm(x, x) == 0 && N_VGetStatus_Plait(x) == PLAIT_OK);
    CHECK(N_VLinearCombination(0, NULL, NULL, x) != 0 && N_VGetStatus_Plait(x) != PLAIT_OK);
    CHECK_SAYS("given 0 vectors");
    N_VDestroy(x);
}

void test_interface(SUNContext sunctx)
{
    test_supplied_memory(sunctx);
    test_refusals(sunctx);
    test_failure(sunctx);
    if (!device.is_cpu)
        return;
    test_contexts(sunctx);
    test_escape(sunctx);
    test_macros(sunctx);
}
