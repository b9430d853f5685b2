/* Fisher's equation of reaction and diffusion, u' = Lap u + u (1 - u), with CVODE and SPGMR.
 * A front crosses a square at an angle. Its exact form is known, and the edges follow it.
 * The right-hand side is two formulas, so the solution never leaves the device. */
#include "common.h"

#include <cvode/cvode.h>
#include <plait/deferred.h>
#include <plait/sundials.h>
#include <stdio.h>
#include <sunlinsol/sunlinsol_spgmr.h>

static const char formulas[] =
    "function front(x, y, t) = 1 / (1 + exp((0.8 * x + 0.6 * y - 10) / sqrt(6) - 5 * t / 6))**2\n"
    "kernel start(scalar h, out u) {\n"
    "    u = front(h * position(0), h * position(1), 0)\n"
    "}\n"
    "kernel inside(scalar h, in u, out rate) {\n"
    "    let around = shift(u, -1, 0) + shift(u, 1, 0) + shift(u, 0, -1) + shift(u, 0, 1)\n"
    "    rate = (around - 4 * u) * (1 / h**2) + u * (1 - u)\n"
    "}\n"
    "kernel edge(in u, out rate) {\n"
    "    rate = 5 / 3 * u * (1 - sqrt(abs(u)))\n"
    "}\n"
    "kernel error(scalar h, scalar t, in u) -> (worst) {\n"
    "    worst = max(abs(u - front(h * position(0), h * position(1), t)))\n"
    "}\n";
enum { START, INSIDE, EDGE, ERROR, KERNELS };

static const double width = 30, end = 4;

struct problem {
    plait_context *ctx;
    const plait_kernel *kernels[KERNELS];
    plait_shape whole, inside, edges[2];
    double h;
};

static plait_view on(N_Vector v, const plait_shape *shape)
{
    return plait_grid(N_VGetView_Plait(v), shape);
}

static int find_rate(sunrealtype t, N_Vector u, N_Vector rate, void *user)
{
    (void)t;
    const struct problem *p = user;
    for (int d = 0; d < 2; d++)
        check(plait_run(p->ctx, p->kernels[EDGE],
                        (plait_view[]){on(u, &p->edges[d]), on(rate, &p->edges[d])}, 2));
    check(plait_run(p->ctx, p->kernels[INSIDE],
                    (plait_view[]){plait_val(p->h), on(u, &p->whole), on(rate, &p->inside)}, 3));
    return 0;
}

static void set_up(struct problem *p, const char *device, int side)
{
    int count;
    check(plait_open(device, &p->ctx));
    check(plait_set_deferred(p->ctx, 1));
    check(plait_compile_all(p->ctx, formulas, NULL, p->kernels, KERNELS, &count));
    p->h = width / (side - 1);
    p->whole = plait_dense(2, (int64_t[]){side, side});
    p->inside = plait_interior(p->whole, 1);
    for (int d = 0; d < 2; d++) /* the first and the last line across each axis */
        p->edges[d] = plait_subgrid(p->whole, d, 0, 2, side - 1);
}

static void solve(struct problem *p, N_Vector u, SUNContext sunctx)
{
    double t;
    long steps, iterations;
    void *cvode = CVodeCreate(CV_BDF, sunctx);
    SUNLinearSolver solver = SUNLinSol_SPGMR(u, SUN_PREC_NONE, 0, sunctx);
    if (CVodeInit(cvode, find_rate, 0, u) || CVodeSetUserData(cvode, p) ||
        CVodeSStolerances(cvode, 1e-6, 1e-8) || CVodeSetLinearSolver(cvode, solver, NULL) ||
        CVodeSetMaxNumSteps(cvode, 100000) || CVode(cvode, end, u, &t, CV_NORMAL) ||
        CVodeGetNumSteps(cvode, &steps) || CVodeGetNumLinIters(cvode, &iterations)) {
        check(N_VGetStatus_Plait(u));
        fail("CVODE failed");
    }
    printf("%ld steps and %ld iterations of GMRES\n", steps, iterations);
    CVodeFree(&cvode);
    SUNLinSolFree(solver);
}

int main(int argc, char **argv)
{
    const int side = argc > 2 ? parse_count(argv[2], 10000) : 300;
    if (argc > 3 || side < 3)
        usage("[DEVICE [POINTS]], with 3 to 10000 points on a side");
    struct problem p;
    set_up(&p, argc > 1 ? argv[1] : NULL, side);

    SUNContext sunctx;
#if SUNDIALS_VERSION_MAJOR >= 7
    if (SUNContext_Create(SUN_COMM_NULL, &sunctx))
#else
    if (SUNContext_Create(NULL, &sunctx))
#endif
        fail("SUNContext_Create failed");
    N_Vector u = N_VNewOn_Plait(p.ctx, (sunindextype)side * side, sunctx);
    if (!u)
        fail("%s", plait_last_error());
    printf("Fisher's equation on %d by %d points, on %s\n", side, side,
           plait_get_info(p.ctx)->name);

    double error = 0;
    const plait_view h = plait_val(p.h);
    check(plait_run(p.ctx, p.kernels[START], (plait_view[]){h, on(u, &p.whole)}, 2));
    solve(&p, u, sunctx);
    check(plait_run(p.ctx, p.kernels[ERROR],
                    (plait_view[]){h, plait_val(end), on(u, &p.whole), plait_f64(&error, 1)}, 4));
    printf("largest error: %.2e\n", error);

    N_VDestroy(u);
    SUNContext_Free(&sunctx);
    plait_close(p.ctx);
    if (!(error < 0.003 * p.h * p.h + 2e-5)) /* the stencil's error, and the integrator's */
        fail("not solved: the error is too large for this grid");
    return 0;
}
