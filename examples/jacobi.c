/* CG or BiCGStab with a diagonal preconditioner, on a matrix from a Matrix Market file or on a
 * built-in one. b = A 1. The kernels apply the preconditioner in passes that they make anyway. */
#include "sparse.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOLERANCE 1e-8

enum { WORK_VECTORS = 7 };

struct solver {
    plait_context *ctx;
    struct device_matrix a;
    plait_view b, d;               /* d is 1 over the diagonal */
    plait_view x, best;            /* the latest iterate, and the one with the least residual */
    plait_view work[WORK_VECTORS]; /* zeros at first */
    struct progress progress;
    int steps;
};

static bool next_step(struct solver *s, double rr)
{
    if (rr < s->progress.least)
        check(plait_copy(s->ctx, s->x, s->best));
    return goes_on(&s->progress, s->steps, rr);
}

static void cg(struct solver *s, double rr)
{
    plait_view r = s->work[0], p = s->work[1], q = s->work[2];
    double rz = 0, pq = 0;
    check(plait_copy(s->ctx, s->b, r));
    check(plait_cg_direction_jacobi(s->ctx, plait_val(0), plait_val(0), s->d, r, p));
    check(plait_dot_re(s->ctx, r, p, plait_f64(&rz, 1)));

    for (; next_step(s, rr); s->steps++) {
        plait_view rho = plait_val(rz);
        multiply(&s->a, p, q);
        check(plait_dot_re(s->ctx, p, q, plait_f64(&pq, 1)));
        if (pq <= 0 || rz <= 0) {
            s->progress.failure = "breakdown: the matrix is not positive definite";
            return;
        }
        check(plait_cg_update_jacobi(s->ctx, rho, plait_val(pq), p, q, s->d, s->x, r,
                                     plait_f64(&rz, 1), plait_f64(&rr, 1)));
        check(plait_cg_direction_jacobi(s->ctx, plait_val(rz), rho, s->d, r, p));
    }
}

static void bicgstab(struct solver *solver, double seen)
{
    plait_context *ctx = solver->ctx;
    plait_view b = solver->b, d = solver->d, *work = solver->work;
    plait_view r = work[0], p = work[1], mp = work[2], v = work[3];
    plait_view s = work[4], ms = work[5], t = work[6];
    plait_view numbers = zeros(ctx, b.type, 6), reals = zeros(ctx, PLAIT_F64, 3);
    plait_view rho = plait_at(numbers, 0), bv = plait_at(numbers, 1), ts = plait_at(numbers, 2);
    plait_view alpha = plait_at(numbers, 3), beta = plait_at(numbers, 4);
    plait_view omega = plait_at(numbers, 5), goal = plait_val(solver->progress.goal);
    plait_view rr = plait_at(reals, 0), ss = plait_at(reals, 1), tt = plait_at(reals, 2);
    check(plait_copy(ctx, b, r));
    check(plait_dot_sumsq(ctx, b, r, rho, ss, rr));

    for (; next_step(solver, seen); solver->steps++) {
        check(plait_bicgstab_direction_jacobi(ctx, rr, goal, beta, omega, v, r, d, p, mp));
        multiply(&solver->a, mp, v);
        check(plait_dot(ctx, b, v, bv));
        check(plait_bicgstab_half_jacobi(ctx, rr, goal, rho, bv, v, r, d, s, ms, alpha, ss));
        multiply(&solver->a, ms, t);
        check(plait_dot_sumsq(ctx, t, s, ts, tt, ss));
        check(plait_bicgstab_update(ctx, rr, goal, rho, alpha, ts, tt, mp, ms, s, t, b, solver->x,
                                    r, omega, beta));
        check(plait_transfer(ctx, rr, plait_f64(&seen, 1)));
    }
    release(ctx, (plait_view[]){numbers, reals}, 2);
}

/* Diffusion with unknowns in units that differ by up to 1000: hard, but for the preconditioner. */
static struct matrix badly_scaled_grid(double wind)
{
    struct matrix a = grid_matrix(32, wind, 0);
    for (struct entry *e = a.entries; e < a.entries + a.count; e++)
        e->value *= pow(1000, fabs(sin(e->row)) + fabs(sin(e->column)));
    return a;
}

/* A zero on the diagonal counts as 1. */
static plait_view inverse_diagonal(plait_context *ctx, const struct matrix *a, plait_type type)
{
    double complex *d = allocate(a->rows, sizeof *d);
    for (const struct entry *e = a->entries; e < a->entries + a->count; e++)
        d[e->row] += e->row == e->column ? e->value : 0;
    for (int32_t i = 0; i < a->rows; i++)
        d[i] = d[i] != 0 ? 1 / d[i] : 1;
    plait_view vector = upload_as(ctx, type, d, a->rows);
    free(d);
    return vector;
}

int main(int argc, char **argv)
{
    bool is_cg = argc <= 2 || strcmp(argv[2], "cg") == 0;
    if (argc > 4 || (!is_cg && strcmp(argv[2], "bicgstab") != 0))
        usage("plait-jacobi [DEVICE [cg|bicgstab [FILE.mtx]]]");
    const char *method = is_cg ? "CG" : "BiCGStab";
    struct solver s = {0};
    check(plait_open(argc > 1 ? argv[1] : NULL, &s.ctx));

    struct matrix matrix =
        argc > 3 ? load_system(argv[3], method) : badly_scaled_grid(is_cg ? 0 : 0.5);
    plait_type type = matrix.is_complex ? PLAIT_C64 : PLAIT_F64;
    double complex *b = row_sums(&matrix);
    s.a = matrix_upload(s.ctx, &matrix, type);
    s.b = upload_as(s.ctx, type, b, matrix.rows);
    s.d = inverse_diagonal(s.ctx, &matrix, is_cg ? PLAIT_F64 : type);
    s.x = zeros(s.ctx, type, matrix.rows);
    s.best = zeros(s.ctx, type, matrix.rows);
    for (int i = 0; i < WORK_VECTORS; i++)
        s.work[i] = zeros(s.ctx, type, matrix.rows);

    double bb = 0;
    check(plait_sumsq(s.ctx, s.b, plait_f64(&bb, 1)));
    s.progress = start_progress(TOLERANCE * TOLERANCE * bb, 10000);
    (is_cg ? cg : bicgstab)(&s, bb);
    double residual = final_residual(s.ctx, &matrix, b, s.best);
    printf("%d rows and %lld entries in %s: %s took %d steps to a true residual of %.2e\n",
           matrix.rows, (long long)matrix.count, plait_type_name(type), method, s.steps, residual);

    release(s.ctx, s.work, WORK_VECTORS);
    release(s.ctx, (plait_view[]){s.b, s.d, s.x, s.best}, 4);
    matrix_release(&s.a);
    plait_close(s.ctx);
    free(b);
    free(matrix.entries);
    return is_solved(residual, TOLERANCE, s.progress.failure) ? 0 : 1;
}
