/* The fragments on the manual's page about SUNDIALS, on two ranks. */
#include "check.h"

#include <cvode/cvode.h>
#include <math.h>
#include <plait/mpi.h>
#include <plait/sundials.h>
#include <stdio.h>
#include <string.h>
#include <sunlinsol/sunlinsol_spgmr.h>

static int decay(sunrealtype t, N_Vector y, N_Vector rate, void *user)
{
    plait_context *ctx = N_VGetContext_Plait(y);
    return plait_scal_copy(ctx, plait_val(-1), N_VGetView_Plait(y), N_VGetView_Plait(rate)) ? -1
                                                                                            : 0;
}

static void check_solve(N_Vector y, SUNContext sunctx)
{
    N_VConst(1, y);
    double t;
    void *cvode = CVodeCreate(CV_BDF, sunctx);
    SUNLinearSolver solver = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
    CHECK(!CVodeInit(cvode, decay, 0, y) && !CVodeSStolerances(cvode, 1e-6, 1e-8) &&
          !CVodeSetLinearSolver(cvode, solver, NULL) && !CVode(cvode, 1, y, &t, CV_NORMAL));
    CHECK(fabs(N_VMaxNorm(y) - exp(-1)) < 1e-4);
    CVodeFree(&cvode);
    SUNLinSolFree(solver);
}

static void check_failure(SUNContext sunctx)
{
    N_Vector x = N_VNew_Plait(2, sunctx), y = N_VNew_Plait(3, sunctx);
    N_VScale(2, x, y);

    if (N_VGetStatus_Plait(y))
        fprintf(stderr, "%s\n", plait_last_error());

    CHECK(N_VGetStatus_Plait(y) == PLAIT_ERR_ARGUMENT && strstr(plait_last_error(), "length"));
    N_VDestroy(x);
    N_VDestroy(y);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    SUNContext sunctx;
    SUNContext_Create(0, &sunctx);
    plait_context *ctx = NULL;
    const sunindextype local_length = 10;

    plait_open(NULL, &ctx);
    plait_set_deferred(ctx, 1);
    plait_set_reproducible(ctx, 1);
    plait_mpi_attach(ctx, MPI_COMM_WORLD);
    N_Vector y = N_VNewOn_Plait(ctx, local_length, sunctx);

    CHECK(N_VGetLength(y) == 2 * local_length);
    check_solve(y, sunctx);
    N_VDestroy(y);
    plait_close(ctx);

    check_failure(sunctx);
    SUNContext_Free(&sunctx);
    MPI_Finalize();
    return check_summary();
}
