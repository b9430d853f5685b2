/* Solves the heat equation on the unit square with SUNDIALS, for sundials.py. Prints the seconds of
 * a whole solve, its steps and right-hand sides, and its largest error.
 * Usage: plait-bench-heat cvode|erk serial|plait|grid|slices SIDE REPEATS [prepare] */
#include <arkode/arkode_erkstep.h>
#include <cvode/cvode.h>
#include <math.h>
#include <nvector/nvector_serial.h>
#include <plait/deferred.h>
#include <plait/sundials.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sunlinsol/sunlinsol_spgmr.h>
#include <time.h>

/* SUNDIALS 7.1 gave ARKODE's steppers one set of functions. */
#if 100 * SUNDIALS_VERSION_MAJOR + SUNDIALS_VERSION_MINOR >= 701
#define ARK(name) ARKode##name
#else
#define ARK(name) ERKStep##name
#endif

static const char formulas[] =
    "kernel on_grid(scalar c, in u, out rate) {\n"
    "    let around = shift(u, -1, 0) + shift(u, 1, 0) + shift(u, 0, -1) + shift(u, 0, 1)\n"
    "    rate = c * (around - 4 * u)\n"
    "}\n"
    "kernel on_slices(scalar c, in west, in east, in south, in north, in u, out rate) {\n"
    "    rate = c * (west + east + south + north - 4 * u)\n"
    "}\n";
enum { ON_GRID, ON_SLICES, KERNELS };

static int side;
static long evaluations;
static double inverse_h2;
static const plait_kernel *kernels[KERNELS], *fill;
static __typeof__(plait_run) *run = plait_run; /* or plait_prepare */
static plait_shape whole, inside;

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "%s failed. %s\n", what, plait_last_error());
    exit(1);
}

static int by_loops(sunrealtype t, N_Vector y, N_Vector rate, void *user)
{
    (void)t, (void)user;
    const double *restrict u = N_VGetArrayPointer(y), c = inverse_h2;
    double *restrict r = N_VGetArrayPointer(rate);
    const int64_t n = side;
    memset(r, 0, (size_t)n * sizeof *r);
    for (int64_t row = n; row < n * (n - 1); row += n) {
        r[row] = r[row + n - 1] = 0;
        for (int64_t i = row + 1; i < row + n - 1; i++)
            r[i] = c * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] - 4 * u[i]);
    }
    memset(r + n * (n - 1), 0, (size_t)n * sizeof *r);
    evaluations++;
    return 0;
}

static int clear_edges(plait_context *ctx, plait_view r)
{
    const int64_t n = side;
    evaluations++;
    const plait_view edges[] = {plait_slice(r, 0, n, 1), plait_slice(r, n * (n - 1), n, 1),
                                plait_slice(r, n, n - 2, n), plait_slice(r, 2 * n - 1, n - 2, n)};
    for (int i = 0; i < 4; i++)
        if (run(ctx, fill, (plait_view[]){plait_val(0), edges[i]}, 2))
            return 1;
    return 0;
}

static int by_grid(sunrealtype t, N_Vector y, N_Vector rate, void *user)
{
    (void)t, (void)user;
    plait_context *ctx = N_VGetContext_Plait(y);
    const plait_view r = N_VGetView_Plait(rate);
    const plait_view args[] = {plait_val(inverse_h2), plait_grid(N_VGetView_Plait(y), &whole),
                               plait_grid(r, &inside)};
    return -(run(ctx, kernels[ON_GRID], args, 3) || clear_edges(ctx, r));
}

/* All rows but the first and last as one vector, whose wrong ends are then cleared. */
static int by_slices(sunrealtype t, N_Vector y, N_Vector rate, void *user)
{
    (void)t, (void)user;
    plait_context *ctx = N_VGetContext_Plait(y);
    const int64_t n = side, length = n * (n - 2);
    const plait_view u = N_VGetView_Plait(y), r = N_VGetView_Plait(rate);
    const plait_view args[] = {plait_val(inverse_h2),
                               plait_slice(u, n - 1, length, 1),
                               plait_slice(u, n + 1, length, 1),
                               plait_slice(u, 0, length, 1),
                               plait_slice(u, 2 * n, length, 1),
                               plait_slice(u, n, length, 1),
                               plait_slice(r, n, length, 1)};
    return -(run(ctx, kernels[ON_SLICES], args, 7) || clear_edges(ctx, r));
}

/* The exact solution of the discrete problem: a sum of the stencil's eigenvectors. */
static void find_solution(double t, double *u)
{
    const int modes[][2] = {{1, 1}, {3, 2}, {side / 8, side / 12}};
    const double angle = M_PI / (side - 1);
    memset(u, 0, (size_t)side * (size_t)side * sizeof *u);
    for (int m = 0; m < 3; m++) {
        const double a = modes[m][0] * angle, b = modes[m][1] * angle;
        const double size = exp(t * inverse_h2 * (2 * cos(a) + 2 * cos(b) - 4)) / (m + 1);
        for (int j = 1; j < side - 1; j++)
            for (int i = 1; i < side - 1; i++)
                u[(int64_t)j * side + i] += size * sin(a * i) * sin(b * j);
    }
}

/* These give the number of steps. */
static long solve_cvode(CVRhsFn f, N_Vector y, double end)
{
    double t;
    long steps = 0;
    void *cvode = CVodeCreate(CV_BDF, y->sunctx);
    SUNLinearSolver solver = SUNLinSol_SPGMR(y, SUN_PREC_NONE, 0, y->sunctx);
    require(!CVodeInit(cvode, f, 0, y) && !CVodeSStolerances(cvode, 1e-6, 1e-8) &&
                !CVodeSetLinearSolver(cvode, solver, NULL) &&
                !CVode(cvode, end, y, &t, CV_NORMAL) && !CVodeGetNumSteps(cvode, &steps),
            "CVODE");
    CVodeFree(&cvode);
    SUNLinSolFree(solver);
    return steps;
}

static long solve_erk(CVRhsFn f, N_Vector y, double end)
{
    double t;
    long steps = 0;
    void *erk = ERKStepCreate(f, 0, y, y->sunctx);
    require(erk && !ARK(SStolerances)(erk, 1e-6, 1e-8) &&
                !ARK(Evolve)(erk, end, y, &t, ARK_NORMAL) && !ARK(GetNumSteps)(erk, &steps),
            "ERKStep");
    ARK(Free)(&erk);
    return steps;
}

static double now(void)
{
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

/* A build of SUNDIALS with profiling would time each operation, which hides the vector's share. */
static SUNContext new_sunctx(void)
{
    SUNContext sunctx;
#if SUNDIALS_VERSION_MAJOR >= 7
    require(!SUNContext_Create(SUN_COMM_NULL, &sunctx), "SUNContext_Create");
#else
    require(!SUNContext_Create(NULL, &sunctx), "SUNContext_Create");
#endif
    SUNContext_SetProfiler(sunctx, NULL);
    return sunctx;
}

int main(int argc, char **argv)
{
    side = argc >= 5 ? (int)strtol(argv[3], NULL, 10) : 0;
    const long repeats = argc >= 5 ? strtol(argv[4], NULL, 10) : 0;
    if (side < 12 || side > 10000 || repeats < 1) {
        fprintf(stderr, "usage: %s cvode|erk serial|plait|grid|slices SIDE REPEATS [prepare]\n",
                *argv);
        return 2;
    }
    const bool is_erk = !strcmp(argv[1], "erk"), is_serial = !strcmp(argv[2], "serial");
    const CVRhsFn f = !strcmp(argv[2], "grid")     ? by_grid
                      : !strcmp(argv[2], "slices") ? by_slices
                                                   : by_loops;
    const sunindextype n = (sunindextype)side * side;
    inverse_h2 = (side - 1.0) * (side - 1.0);
    whole = plait_dense(2, (int64_t[]){side, side});
    inside = plait_interior(whole, 1);
    const double end = (is_erk ? 40 : 100) / inverse_h2; /* some 100 steps on any grid */

    double *first = calloc(3 * (size_t)n, sizeof(double));
    require(first, "calloc");
    double *exact = first + n, *last = exact + n, error = 0;
    find_solution(0, first);
    find_solution(end, exact);
    SUNContext sunctx = new_sunctx();

    const double start = now();
    N_Vector y = is_serial ? N_VNew_Serial(n, sunctx) : N_VNew_Plait(n, sunctx);
    require(y, "Making the vector");
    int count;
    require(!plait_find_kernel("fill", &fill), "Finding fill");
    if (f != by_loops)
        require(
            !plait_compile_all(N_VGetContext_Plait(y), formulas, NULL, kernels, KERNELS, &count),
            "Compiling");
    long steps = 0;
    for (long i = 0; i < repeats; i++) {
        N_VBufUnpack(y, first);
        steps = (is_erk ? solve_erk : solve_cvode)(f, y, end);
        N_VBufPack(y, last);
    }
    const double seconds = (now() - start) / (double)repeats;

    for (sunindextype i = 0; i < n; i++)
        error = isnan(last[i]) ? INFINITY : fmax(error, fabs(last[i] - exact[i]));
    printf("%g %ld %ld %g %s\n", seconds, steps, evaluations / repeats, error, SUNDIALS_VERSION);
    if (argc > 5 && !is_serial) {
        N_Vector rate = N_VClone(y);
        run = plait_prepare;
        require(rate && !plait_prepare_deferred(N_VGetContext_Plait(y)) && !f(0, y, rate, NULL),
                "Compiling");
        N_VDestroy(rate);
    }
    N_VDestroy(y);
    SUNContext_Free(&sunctx);
    free(first);
    return 0;
}
