/* CVODE with a band matrix, whose Jacobian keeps pointers across the right-hand side. The problem
 * is y' = -rate y, with a rate for each element. */
#include "common.h"

#include <cvode/cvode.h>
#include <math.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_band.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <sunmatrix/sunmatrix_band.h>

static double rates[LONG]; /* negated */

static int by_pointers(sunrealtype t, N_Vector y, N_Vector dy, void *user)
{
    (void)t, (void)user;
    const double *in = N_VGetArrayPointer(y);
    double *out = N_VGetArrayPointer(dy);
    for (int i = 0; i < LONG; i++)
        out[i] = rates[i] * in[i];
    return 0;
}

static int by_macros(sunrealtype t, N_Vector y, N_Vector dy, void *user)
{
    (void)t, (void)user;
    for (int i = 0; i < LONG; i++)
        NV_Ith_S(dy, i) = rates[i] * NV_Ith_S(y, i);
    return 0;
}

static int by_views(sunrealtype t, N_Vector y, N_Vector dy, void *user)
{
    (void)t, (void)user;
    return -(int)plait_multiply(N_VGetContext_Plait(y), plait_f64(rates, LONG), N_VGetView_Plait(y),
                                N_VGetView_Plait(dy));
}

/* Gives the sum of the solution. SUNDIALS 6 lets only a serial vector have a band solver, so that
 * is made for one. The absolute tolerance is a serial vector too. */
static double solve(N_Vector y, CVRhsFn f, bool banded)
{
    static double solution[LONG];
    SUNContext sunctx = y->sunctx;
    N_Vector tolerance = require_vector(N_VNew_Serial(LONG, sunctx));
    N_VConst(1e-6, tolerance);
    N_VConst(1, y);
    SUNMatrix matrix = banded ? SUNBandMatrix(LONG, 0, 0, sunctx) : NULL;
    SUNLinearSolver solver = banded ? SUNLinSol_Band(tolerance, matrix, sunctx)
                                    : SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
    void *cvode = CVodeCreate(CV_BDF, sunctx);
    double t = 0, error = 0;
    CHECK(!CVodeInit(cvode, f, 0, y) && !CVodeSVtolerances(cvode, 1e-4, tolerance) &&
          !CVodeSetLinearSolver(cvode, solver, matrix) && !CVode(cvode, 0.5, y, &t, CV_NORMAL));
    get(y, solution);
    for (int i = 0; i < LONG; i++)
        error += fabs(solution[i] - exp(rates[i] * 0.5)) / LONG;
    CHECKF(error < 1e-3, "the mean error is %g", error);
    const double sum = N_VL1Norm(y);
    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    SUNMatDestroy(matrix);
    N_VDestroy(tolerance);
    N_VDestroy(y);
    return sum;
}

static int failing(sunrealtype t, N_Vector y, N_Vector dy, void *user)
{
    (void)user;
    N_VScale(-1, t > 0.1 ? NULL : y, dy);
    return 0;
}

/* An operation that cannot return its error must still stop the solver. */
static void test_failure(SUNContext sunctx)
{
    double t;
    N_Vector y = require_vector(N_VNew_Plait(10, sunctx));
    N_VConst(1, y);
    SUNLinearSolver solver = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
    void *cvode = CVodeCreate(CV_BDF, sunctx);
    CHECK(!CVodeInit(cvode, failing, 0, y) && !CVodeSStolerances(cvode, 1e-4, 1e-6) &&
          !CVodeSetLinearSolver(cvode, solver, NULL));
    CHECK(CVode(cvode, 1, y, &t, CV_NORMAL) < 0 && N_VGetStatus_Plait(y) == PLAIT_ERR_ARGUMENT);
    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    N_VDestroy(y);
}

void test_solvers(SUNContext sunctx)
{
    test_failure(sunctx);
    for (int i = 0; i < LONG; i++)
        rates[i] = -1 - i % 4;
    for (int banded = 0; banded < 2; banded++) {
        plait_context *plain;
        require_ok(plait_open("cpu", &plain));
        const double undeferred =
            solve(require_vector(N_VNewOn_Plait(plain, LONG, sunctx)), by_pointers, banded);
        plait_close(plain);
        CHECK(solve(require_vector(N_VNew_Plait(LONG, sunctx)), by_pointers, banded) == undeferred);
        CHECK(solve(require_vector(N_VNew_Plait(LONG, sunctx)), by_views, banded) == undeferred);
        N_Vector y = require_vector(N_VNew_Plait(LONG, sunctx));
        CHECK_OK(N_VEnableSerial_Plait(y));
        CHECK(solve(y, by_macros, banded) == undeferred);
    }
}
