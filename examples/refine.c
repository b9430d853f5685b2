/* Mixed-precision refinement: CG on f32 vectors, which move half the bytes, finds corrections to an
 * f64 solution. The residual ends far below what f32 alone can reach. */
#include "sparse.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TOLERANCE 1e-12
#define INNER_TOLERANCE 1e-4

/* An `any` vector has a type of its own, so converting takes no pass. Scaling the residual to unit
 * length keeps it in the range of f32. */
static const char narrow[] = "kernel narrow(scalar size, in any wide, out r, out p, out d) {\n"
                             "    r = wide / size\n"
                             "    p = r\n"
                             "    d = 0\n"
                             "}\n";

/* Solves A d = r roughly, given p = r of unit length and d = 0. The results are f64, and so the
 * sums are too. */
static int inner_cg(const struct device_matrix *a, plait_view r, plait_view p, plait_view q,
                    plait_view d)
{
    int steps = 0;
    for (double rr = 1, pq = 0; sqrt(rr) > INNER_TOLERANCE && steps < r.length + 10; steps++) {
        plait_view rho = plait_val(rr);
        multiply(a, p, q);
        check(plait_dot(a->ctx, p, q, plait_f64(&pq, 1)));
        check(plait_cg_update(a->ctx, rho, plait_val(pq), p, q, d, r, plait_f64(&rr, 1)));
        check(plait_cg_direction(a->ctx, plait_val(rr), rho, r, p));
    }
    return steps;
}

static void solve(plait_context *ctx, const struct matrix *matrix, plait_view b, plait_view x)
{
    const plait_kernel *to_f32 = compile(ctx, narrow);
    struct device_matrix a64 = matrix_upload(ctx, matrix, PLAIT_F64);
    struct device_matrix a32 = matrix_upload(ctx, matrix, PLAIT_F32);
    plait_view work[5];
    for (int i = 0; i < COUNT(work); i++)
        check(plait_alloc(ctx, i == 0 ? PLAIT_F64 : PLAIT_F32, b.length, &work[i]));
    plait_view residual = work[0], r = work[1], p = work[2], q = work[3], d = work[4];

    double b_norm = 0, size = 0;
    check(plait_nrm2(ctx, b, plait_f64(&b_norm, 1)));
    printf("%5s %12s %12s\n", "round", "f32 steps", "residual");
    for (int round = 0, steps = 0; round < 20; round++) {
        multiply(&a64, x, residual);
        check(plait_axpby(ctx, plait_val(1), b, plait_val(-1), residual));
        check(plait_nrm2(ctx, residual, plait_f64(&size, 1)));
        printf("%5d %12d %12.2e\n", round, steps, size / b_norm);
        if (size <= TOLERANCE * b_norm)
            break;

        check(plait_run(ctx, to_f32, (plait_view[]){plait_val(size), residual, r, p, d}, 5));
        steps = inner_cg(&a32, r, p, q, d);
        check(plait_axpbyz(ctx, plait_val(size), d, plait_val(1), x, x));
    }

    release(ctx, work, COUNT(work));
    matrix_release(&a32);
    matrix_release(&a64);
}

int main(int argc, char **argv)
{
    int side = argc > 2 ? parse_count(argv[2], 10000) : 100, n = side * side;
    if (argc > 3 || side == 0)
        usage("plait-refine [DEVICE [POINTS_PER_SIDE, 1 to 10000]]");
    plait_context *ctx = NULL;
    check(plait_open(argc > 1 ? argv[1] : NULL, &ctx));

    struct matrix matrix = grid_matrix(side, 0, 0.01); /* f32 cannot hold its diagonal exactly */
    double complex *source = allocate(n, sizeof *source);
    for (int i = 0; i < n; i++)
        source[i] = 1 + sin(i);
    plait_view b = upload_as(ctx, PLAIT_F64, source, n), x = zeros(ctx, PLAIT_F64, n);

    solve(ctx, &matrix, b, x);
    double residual = true_residual(ctx, &matrix, source, x);
    printf("true residual: %.2e\n", residual);

    release(ctx, (plait_view[]){b, x}, 2);
    plait_close(ctx);
    free(source);
    free(matrix.entries);
    return is_solved(residual, TOLERANCE) ? 0 : 1;
}
