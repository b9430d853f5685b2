/* Runs SUNDIALS' own tests of a vector, from its installed test_nvector.c, on a deferring context.
 * Usage: test_sundials_suite [--device NAME] */
#include "common.h"

#include <stdlib.h>
#include <sundials/sundials_math.h>
#include <test_nvector.h>

/* ---- What the suite asks of a vector's author. None of it lets a vector escape. ---- */

int check_ans(realtype ans, N_Vector X, sunindextype local_length)
{
    double *values = require_memory((size_t)local_length * sizeof(double));
    get(X, values);
    int wrong = 0;
    for (sunindextype i = 0; i < local_length; i++)
        wrong |= SUNRCompare(values[i], ans);
    free(values);
    return wrong;
}

booleantype has_data(N_Vector X)
{
    return N_VGetView_Plait(X).data != NULL;
}

void set_element_range(N_Vector X, sunindextype is, sunindextype ie, realtype val)
{
    const plait_view part = plait_slice(N_VGetView_Plait(X), is, ie - is + 1, 1);
    require_ok(plait_fill(N_VGetContext_Plait(X), plait_val(val), part));
}

void set_element(N_Vector X, sunindextype i, realtype val)
{
    set_element_range(X, i, i, val);
}

realtype get_element(N_Vector X, sunindextype i)
{
    double value = 0;
    require_ok(plait_transfer(N_VGetContext_Plait(X), plait_at(N_VGetView_Plait(X), i),
                              plait_f64(&value, 1)));
    return value;
}

double max_time(N_Vector X, double time)
{
    (void)X;
    return time;
}

void sync_device(N_Vector X)
{
    (void)X;
}

/* ---- The tests, each of which gives its number of failures ---- */

#define RUN(test, ...) CHECKF(Test_N_V##test(__VA_ARGS__, 0) == 0, "N_V" #test ", length %d", n)

static void run_suite(int n)
{
    N_Vector x = require_vector(N_VNewOn_Plait(device.ctx, n, sunctx));
    N_Vector y = require_vector(N_VClone(x)), z = require_vector(N_VClone(x));

    RUN(GetVectorID, x, SUNDIALS_NVEC_CUSTOM);
    RUN(GetLength, x);
    RUN(GetCommunicator, x, NULL);
    RUN(CloneEmpty, x);
    RUN(Clone, x, n);
    RUN(CloneEmptyVectorArray, 5, x);
    RUN(CloneVectorArray, 5, x, n);

    RUN(Const, x, n);
    RUN(LinearSum, x, y, z, n);
    RUN(Prod, x, y, z, n);
    RUN(Div, x, y, z, n);
    RUN(Scale, x, z, n);
    RUN(Abs, x, z, n);
    RUN(Inv, x, z, n);
    RUN(AddConst, x, z, n);
    RUN(DotProd, x, y, n);
    RUN(MaxNorm, x, n);
    RUN(WrmsNorm, x, y, n);
    RUN(WrmsNormMask, x, y, z, n);
    RUN(Min, x, n);
    RUN(WL2Norm, x, y, n);
    RUN(L1Norm, x, n);
    RUN(Compare, x, z, n);
    RUN(InvTest, x, z, n);
    RUN(ConstrMask, x, y, z, n);
    RUN(MinQuotient, x, y, n);

    RUN(LinearCombination, x, n);
    RUN(ScaleAddMulti, x, n);
    RUN(DotProdMulti, x, n);
    RUN(LinearSumVectorArray, x, n);
    RUN(ScaleVectorArray, x, n);
    RUN(ConstVectorArray, x, n);
    RUN(WrmsNormVectorArray, x, n);
    RUN(WrmsNormMaskVectorArray, x, n);
    RUN(ScaleAddMultiVectorArray, x, n);
    RUN(LinearCombinationVectorArray, x, n);

    RUN(DotProdLocal, x, y, n);
    RUN(MaxNormLocal, x, n);
    RUN(MinLocal, x, n);
    RUN(L1NormLocal, x, n);
    RUN(WSqrSumLocal, x, y, n);
    RUN(WSqrSumMaskLocal, x, y, z, n);
    RUN(InvTestLocal, x, z, n);
    RUN(ConstrMaskLocal, x, y, z, n);
    RUN(MinQuotientLocal, x, y, n);
    RUN(DotProdMultiLocal, x, n);
    RUN(DotProdMultiAllReduce, x, n);

    RUN(BufSize, x, n);
    RUN(BufPack, x, n);
    RUN(BufUnpack, x, n);

    if (device.is_cpu) {
        N_Vector empty = require_vector(N_VCloneEmpty(x));
        RUN(SetArrayPointer, empty, n);
        RUN(GetArrayPointer, x, n);
        double *data = require_memory((size_t)n * sizeof(double));
        N_Vector made = require_vector(N_VMake_Plait(n, data, sunctx));
        RUN(Make, made, n);
        N_VDestroy(made);
        N_VDestroy(empty);
        free(data);
    }
    CHECK_OK(N_VGetStatus_Plait(x));
    N_VDestroy(x);
    N_VDestroy(y);
    N_VDestroy(z);
}

int main(int argc, char **argv)
{
    device_open_from(argc, argv);
    if (!device.info->has_f64)
        check_skip_all("the device has no f64");
    require_ok(plait_set_deferred(device.ctx, 1));
    sunctx = new_sunctx();
    run_suite(1000);
    if (device.is_cpu)
        run_suite(LONG);
    SUNContext_Free(&sunctx);
    return device_finish();
}
