/* Solves the 3-D Poisson problem A x = b by conjugate gradients, twice: with fused kernels, and
 * with plain Level-1 calls. The same source runs on every device.
 *
 * Usage: plait-cg [DEVICE [POINTS_PER_SIDE]] */
#include <plait/plait.h>

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define TOLERANCE 1e-8

/* The grid has a border of zeros, so a point's neighbours are the same vector, shifted. */
static const char laplacian[] =
    "kernel laplacian(in p, in x0, in x1, in y0, in y1, in z0, in z1, in inside, out q) {\n"
    "    q = inside * (6 * p - (x0 + x1 + y0 + y1 + z0 + z1))\n"
    "}\n";

struct solver {
    plait_context *ctx;
    const plait_kernel *laplacian;
    int64_t side, size; /* of the grid, with its border */
    plait_view inside;  /* 1 inside and 0 on the border. It is b as well. */
    plait_view x, r, p, q;
    plait_view scalars; /* <p,q>, and the old and the new <r,r>, on the device */
    plait_readback *readback;
    bool time_stencil;
    double stencil_seconds;
};

static void check(plait_status status)
{
    if (status != PLAIT_OK) {
        fprintf(stderr, "plait-cg: %s\n", plait_last_error());
        exit(1);
    }
}

/* The time at which the device has done all that was queued. */
static double now(const struct solver *s)
{
    struct timespec t;
    check(plait_wait(s->ctx));
    clock_gettime(CLOCK_MONOTONIC, &t);
    return (double)t.tv_sec + 1e-9 * (double)t.tv_nsec;
}

/* q = A p */
static void apply_stencil(struct solver *s)
{
    int64_t row = s->side, plane = row * row, n = s->size - 2 * plane;
    int64_t shifts[] = {0, -1, 1, -row, row, -plane, plane};
    plait_view args[9];
    for (int i = 0; i < 7; i++)
        args[i] = plait_slice(s->p, plane + shifts[i], n, 1);
    args[7] = plait_slice(s->inside, plane, n, 1);
    args[8] = plait_slice(s->q, plane, n, 1);

    double start = s->time_stencil ? now(s) : 0;
    check(plait_run(s->ctx, s->laplacian, args, 9));
    if (s->time_stencil)
        s->stencil_seconds += now(s) - start;
}

/* Three calls and 11 streams. The scalars never leave the device, so the host queues a step while
 * the one before it runs. */
static int solve_fused(struct solver *s, double goal, int limit, double *final_rr)
{
    plait_view pq = plait_at(s->scalars, 0);
    plait_view rho = plait_at(s->scalars, 1), rr = plait_at(s->scalars, 2);
    check(plait_dot(s->ctx, s->r, s->r, rho));

    int steps = 0;
    for (double seen = INFINITY; seen > goal && steps < limit; steps++) {
        check(plait_readback_start(s->readback, &rho));

        apply_stencil(s);
        check(plait_dot(s->ctx, s->p, s->q, pq));
        check(plait_cg_update(s->ctx, rho, pq, s->p, s->q, s->x, s->r, rr));
        check(plait_cg_direction(s->ctx, rr, rho, s->r, s->p));

        plait_view spare = rho;
        rho = rr;
        rr = spare;

        /* The test lags by a step: this waits for the read-back, not for the work after it. */
        check(plait_readback_wait(s->readback, &seen));
    }
    check(plait_transfer(s->ctx, rho, plait_f64(final_rr, 1)));
    return steps;
}

/* Six standard Level-1 calls and 14 streams. The host waits for each dot product. */
static int solve_plain(struct solver *s, double goal, int limit, double *final_rr)
{
    double pq = 0, rr = 0;
    check(plait_dot(s->ctx, s->r, s->r, plait_f64(&rr, 1)));

    int steps = 0;
    for (; rr > goal && steps < limit; steps++) {
        double rho = rr;
        apply_stencil(s);
        check(plait_dot(s->ctx, s->p, s->q, plait_f64(&pq, 1)));
        check(plait_axpy(s->ctx, plait_val(rho / pq), s->p, s->x));
        check(plait_axpy(s->ctx, plait_val(-rho / pq), s->q, s->r));
        check(plait_dot(s->ctx, s->r, s->r, plait_f64(&rr, 1)));
        check(plait_scal(s->ctx, plait_val(rr / rho), s->p));
        check(plait_axpy(s->ctx, plait_val(1), s->r, s->p));
    }
    *final_rr = rr;
    return steps;
}

static bool is_inside(int64_t side, int64_t i)
{
    int64_t x = i % side, y = i / side % side, z = i / side / side;
    return x > 0 && y > 0 && z > 0 && x < side - 1 && y < side - 1 && z < side - 1;
}

/* |b - A x|^2 by a plain loop on the host, which owes nothing to Plait's kernels. */
static double true_rr(const struct solver *s, double *x)
{
    check(plait_transfer(s->ctx, s->x, plait_f64(x, s->size)));
    int64_t row = s->side, plane = row * row;
    double sum = 0;
    for (int64_t i = 0; i < s->size; i++) {
        if (is_inside(s->side, i)) {
            double around =
                x[i - 1] + x[i + 1] + x[i - row] + x[i + row] + x[i - plane] + x[i + plane];
            sum += pow(1 - (6 * x[i] - around), 2);
        }
    }
    return sum;
}

typedef int method(struct solver *s, double goal, int limit, double *final_rr);

/* Solves from x = 0, prints a row of the table, and says whether the answer is right. */
static bool report(struct solver *s, const char *name, method *solve, double *host)
{
    /* The first run compiles the kernels. The last stops the queue around each stencil, which sets
     * the vector work apart. */
    enum { WARM_UP, WHOLE, VECTOR_WORK, RUNS };
    double seconds[RUNS], rr = 0, bb = pow((double)s->side - 2, 3);
    int steps = 0;
    for (int run = WARM_UP; run < RUNS; run++) {
        plait_view copies[] = {s->x, s->q, s->r, s->p};
        for (int i = 0; i < 4; i++)
            check(plait_copy(s->ctx, s->inside, copies[i]));
        check(plait_scal(s->ctx, plait_val(0), s->x));
        s->time_stencil = run == VECTOR_WORK;
        s->stencil_seconds = 0;

        double start = now(s);
        steps = solve(s, TOLERANCE * TOLERANCE * bb, run == WARM_UP ? 1 : 10 * (int)s->side, &rr);
        seconds[run] = now(s) - start - s->stencil_seconds;
    }

    double residual = sqrt(true_rr(s, host) / bb);
    printf("%-8s %10d %14.2e %14.2e %9.1f ms %9.1f ms\n", name, steps, sqrt(rr / bb), residual,
           1e3 * seconds[WHOLE], 1e3 * seconds[VECTOR_WORK]);
    if (!(residual <= 2 * TOLERANCE))
        fprintf(stderr, "plait-cg: the %s solve did not converge\n", name);
    return residual <= 2 * TOLERANCE;
}

int main(int argc, char **argv)
{
    char *end = "";
    long points = argc > 2 ? strtol(argv[2], &end, 10) : 100;
    if (argc > 3 || *end || points < 1 || points > 2000) {
        fputs("usage: plait-cg [cpu|opencl[:N]|cuda[:N] [POINTS_PER_SIDE, 1 to 2000]]\n", stderr);
        return 2;
    }

    struct solver s = {.side = points + 2};
    s.size = s.side * s.side * s.side;
    check(plait_open(argc > 1 ? argv[1] : NULL, &s.ctx));
    check(plait_compile(s.ctx, laplacian, "laplacian", &s.laplacian));
    check(plait_readback_create(s.ctx, PLAIT_F64, 1, &s.readback));
    plait_view *vectors[] = {&s.scalars, &s.inside, &s.x, &s.r, &s.p, &s.q};
    for (int i = 0; i < 6; i++)
        check(plait_alloc(s.ctx, PLAIT_F64, i == 0 ? 3 : s.size, vectors[i]));

    double *host = malloc((size_t)s.size * sizeof *host);
    if (!host) {
        fputs("plait-cg: out of memory\n", stderr);
        exit(1);
    }
    for (int64_t i = 0; i < s.size; i++)
        host[i] = is_inside(s.side, i);
    check(plait_transfer(s.ctx, plait_f64(host, s.size), s.inside));

    const plait_info *info = plait_get_info(s.ctx);
    printf("Poisson on %ld^3 points, to a relative residual of %g\n", points, TOLERANCE);
    printf("Device: %s, %s. ISA: %s. %s: %d.\n\n", info->backend, info->name, info->isa,
           info->memory == PLAIT_HOST ? "Threads" : "Compute units", info->units);
    printf("%-8s %10s %14s %14s %12s %12s\n", "", "iterations", "recurrence", "true residual",
           "whole solve", "vector work");
    bool converged = report(&s, "fused", solve_fused, host);
    converged &= report(&s, "Level 1", solve_plain, host);

    free(host);
    for (int i = 0; i < 6; i++)
        check(plait_free(s.ctx, vectors[i]));
    plait_kernel_free(s.laplacian);
    plait_close(s.ctx);
    return converged ? 0 : 1;
}
