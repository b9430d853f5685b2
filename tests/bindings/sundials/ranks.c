/* The vector across ranks, of which the second holds no elements. */
#include "common.h"

#include <cvode/cvode.h>
#include <math.h>
#include <plait/mpi.h>
#include <string.h>
#include <sunlinsol/sunlinsol_spgmr.h>

static int rank, ranks;

static int length_on(int r)
{
    return r == 1 ? 0 : 100 + r;
}

static void test_reductions(plait_context *ctx, SUNContext sunctx)
{
    const int n = length_on(rank);
    double total = 0, squares = 0;
    for (int r = 0; r < ranks; r++) {
        total += length_on(r);
        squares += length_on(r) * r * r;
    }
    N_Vector x = require_vector(N_VNewOn_Plait(ctx, n, sunctx));
    N_Vector ones = require_vector(N_VClone(x)), z = require_vector(N_VClone(x));
    N_VConst(rank, x);
    N_VConst(1, ones);
    CHECK(N_VGetLength(ones) == total);
    CHECK(N_VDotProd(x, x) == squares && N_VDotProdLocal(x, x) == n * rank * rank);
    CHECK(N_VWSqrSumLocal(x, ones) == n * rank * rank && N_VL1NormLocal(ones) == n);
    CHECK(fabs(N_VWrmsNorm(x, ones) - sqrt(squares / total)) < 1e-14);
    CHECK(N_VMaxNorm(x) == ranks - 1 && N_VMaxNormLocal(x) == (n ? rank : 0));
    CHECK(N_VMin(x) == 0 && N_VMinLocal(x) == (n ? rank : INFINITY));
    CHECK(!N_VInvTest(x, z) && N_VInvTestLocal(x, z) == (rank > 0));
    CHECK(N_VMinQuotient(ones, x) == 1.0 / (ranks - 1));

    /* A local operation is not collective. */
    if (rank == 0)
        CHECK(N_VL1NormLocal(ones) == n);

    double dots[2];
    CHECK(N_VDotProdMultiLocal(2, ones, (N_Vector[]){ones, x}, dots) == 0 && dots[0] == n);
    CHECK(N_VDotProdMultiAllReduce(2, x, dots) == 0 && dots[0] == total);
    CHECK(dots[1] == N_VL1Norm(x));
    CHECK(N_VEnableSerial_Plait(x) == PLAIT_ERR_UNSUPPORTED);

    CHECK(!N_VNewOn_Plait(ctx, rank == 0 ? -1 : 1, sunctx));
    CHECK(strstr(plait_last_error(), rank == 0 ? "negative" : "failed on 1 of the ranks"));

#if SUNDIALS_VERSION_MAJOR == 6
    static MPI_Comm world;
    world = MPI_COMM_WORLD;
    CHECK_OK(N_VSetCommunicator_Plait(x, &world));
    N_Vector clone = require_vector(N_VClone(x));
    CHECK(N_VGetCommunicator(clone) == &world);
    N_VDestroy(clone);
#endif
    CHECK_OK(N_VGetStatus_Plait(x));
    N_VDestroy(x);
    N_VDestroy(ones);
    N_VDestroy(z);
}

/* y' = -y^2 */
static int decay(sunrealtype t, N_Vector y, N_Vector dy, void *user)
{
    (void)t, (void)user;
    N_VProd(y, y, dy);
    N_VScale(-1, dy, dy);
    return 0;
}

/* The sum of the solution, which starts as 1 + i/7 at the global position i. */
static double solve(plait_context *ctx, int first, int n, SUNContext sunctx)
{
    double start[1024], t;
    for (int i = 0; i < n; i++)
        start[i] = 1 + (first + i) / 7.0;
    N_Vector y = require_vector(N_VNewOn_Plait(ctx, n, sunctx));
    put(y, start);
    SUNLinearSolver solver = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, sunctx);
    void *cvode = CVodeCreate(CV_BDF, sunctx);
    CHECK(!CVodeInit(cvode, decay, 0, y) && !CVodeSStolerances(cvode, 1e-5, 1e-8) &&
          !CVodeSetLinearSolver(cvode, solver, NULL) && !CVode(cvode, 1, y, &t, CV_NORMAL));
    CHECK(fabs(N_VMin(y) - 0.5) < 1e-3);
    const double sum = N_VL1Norm(y);
    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    N_VDestroy(y);
    return sum;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    SUNContext sunctx = new_sunctx();
    plait_context *ctx;
    require_ok(plait_open("cpu", &ctx));
    require_ok(plait_set_deferred(ctx, 1));
    require_ok(plait_mpi_attach(ctx, MPI_COMM_WORLD));
    test_reductions(ctx, sunctx);

    int first = 0, total = 0;
    for (int r = 0; r < ranks; r++) {
        first += r < rank ? length_on(r) : 0;
        total += length_on(r);
    }
    require_ok(plait_set_reproducible(ctx, 1));
    const double spread = solve(ctx, first, length_on(rank), sunctx);
    require_ok(plait_set_exchange(ctx, NULL));
    CHECK(spread == solve(ctx, 0, total, sunctx));

    plait_close(ctx);
    SUNContext_Free(&sunctx);
    MPI_Finalize();
    return check_summary();
}
