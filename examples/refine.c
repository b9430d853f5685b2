/* Mixed-precision refinement: CG on f32 vectors, which move half the bytes, finds corrections to an
 * f64 solution. The residual ends far below what f32 alone can reach. With the argument
 * "q16", CG keeps its residual and direction in 16-bit block fixed point. */
#include "sparse.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOLERANCE 1e-12
#define INNER_TOLERANCE 1e-4
#define MOST_ROUNDS 20

/* An `any` vector has a type of its own, so converting takes no pass. Scaling the residual to unit
 * length keeps it in the range of f32. */
static const char narrow[] = "kernel narrow(scalar size, in any wide, out r, out p, out d) {\n"
                             "    r = wide / size\n"
                             "    p = r\n"
                             "    d = 0\n"
                             "}\n";

/* Solves A d = r roughly, given p = r of unit length and d = 0. The results are f64, and so the
 * sums are too. Gives the number of steps, or -1 if A is not positive definite. */
static int inner_cg(const struct device_matrix *a, plait_view r, plait_view p, plait_view q,
                    plait_view d)
{
    int steps = 0;
    for (double rr = 1, pq = 0; sqrt(rr) > INNER_TOLERANCE && steps < r.length + 10; steps++) {
        plait_view rho = plait_val(rr);
        multiply(a, p, q);
        check(plait_dot(a->ctx, p, q, plait_f64(&pq, 1)));
        if (pq <= 0)
            return -1;
        check(plait_cg_update(a->ctx, rho, plait_val(pq), p, q, d, r, plait_f64(&rr, 1)));
        check(plait_cg_direction(a->ctx, plait_val(rr), rho, r, p));
    }
    return steps;
}

/* The same with r, p and q in fixed point, as QUDA has them, and only d in f32. The product goes
 * through indices, and so needs plain vectors. */
static int fixed_point_cg(const struct device_matrix *a, plait_view start, plait_view plain_p,
                          plait_view plain_q, plait_view d)
{
    plait_context *ctx = a->ctx;
    int components = 24, steps = 0;
    while (d.length % components != 0)
        components--;
    plait_view memory[6], fixed[3];
    for (int i = 0; i < 3; i++) {
        check(plait_alloc(ctx, PLAIT_Q16, d.length, &memory[i]));
        check(plait_alloc(ctx, PLAIT_F32, d.length / components, &memory[3 + i]));
        fixed[i] = plait_fixed(memory[i], memory[3 + i], components);
        check(plait_convert(ctx, start, fixed[i]));
    }
    plait_view r = fixed[0], p = fixed[1], q = fixed[2];
    for (double rr = 1, pq = 0; sqrt(rr) > INNER_TOLERANCE && steps < r.length + 10; steps++) {
        double rho = rr;
        check(plait_convert(ctx, p, plain_p));
        multiply(a, plain_p, plain_q);
        check(plait_convert(ctx, plain_q, q));
        check(plait_dot(ctx, p, q, plait_f64(&pq, 1)));
        if (pq <= 0) {
            steps = -1;
            break;
        }
        check(plait_axpbyz_sumsq(ctx, plait_val(-rho / pq), q, plait_val(1), r, r,
                                 plait_f64(&rr, 1)));
        check(plait_axpy_zpbx(ctx, plait_val(rho / pq), p, d, r, plait_val(rr / rho)));
    }
    release(ctx, memory, COUNT(memory));
    return steps;
}

/* Gives the reason if it stops short of the goal. A round that does harm is left out of x. */
static const char *solve(plait_context *ctx, const struct matrix *matrix, plait_view b,
                         plait_view x, bool in_fixed_point)
{
    const plait_kernel *to_f32 = compile(ctx, narrow);
    struct device_matrix a64 = matrix_upload(ctx, matrix, PLAIT_F64);
    struct device_matrix a32 = matrix_upload(ctx, matrix, PLAIT_F32);
    plait_view work[6];
    for (int i = 0; i < COUNT(work); i++)
        check(plait_alloc(ctx, i < 2 ? PLAIT_F64 : PLAIT_F32, b.length, &work[i]));
    plait_view residual = work[0], new_x = work[1];
    plait_view r = work[2], p = work[3], q = work[4], d = work[5];

    double b_norm = 0, new_size = 0;
    check(plait_copy(ctx, b, residual));
    check(plait_nrm2(ctx, b, plait_f64(&b_norm, 1)));
    double size = b_norm;
    const char *failure = NULL;
    printf("%5s %12s %12s\n", "round", in_fixed_point ? "q16 steps" : "f32 steps", "residual");
    for (int round = 0, steps = 0; !failure; round++) {
        printf("%5d %12d %12.2e\n", round, steps, b_norm > 0 ? size / b_norm : 0);
        if (size <= TOLERANCE * b_norm)
            break;

        check(plait_run(ctx, to_f32, (plait_view[]){plait_val(size), residual, r, p, d}, 5));
        steps = (in_fixed_point ? fixed_point_cg : inner_cg)(&a32, r, p, q, d);
        check(plait_axpbyz(ctx, plait_val(size), d, plait_val(1), x, new_x));
        multiply(&a64, new_x, residual);
        check(plait_axpby(ctx, plait_val(1), b, plait_val(-1), residual));
        check(plait_nrm2(ctx, residual, plait_f64(&new_size, 1)));

        bool gains = new_size < size;
        if (gains) {
            check(plait_copy(ctx, new_x, x));
            size = new_size;
        }
        if (steps < 0)
            failure = "breakdown: the matrix is not positive definite in f32";
        else if (!gains)
            failure = "stagnation: a round in low precision gains nothing";
        else if (round == MOST_ROUNDS)
            failure = "it has reached its limit of steps";
    }

    release(ctx, work, COUNT(work));
    matrix_release(&a32);
    matrix_release(&a64);
    return failure;
}

int main(int argc, char **argv)
{
    bool has_file = argc > 2 && names_matrix_file(argv[2]);
    int side = argc > 2 && !has_file ? parse_count(argv[2], 10000) : 100;
    bool in_fixed_point = argc == 4 && strcmp(argv[3], "q16") == 0;
    if (argc > 3 + in_fixed_point || side == 0)
        usage("plait-refine [DEVICE [POINTS_PER_SIDE, 1 to 10000 | FILE.mtx [q16]]]");
    plait_context *ctx = NULL;
    check(plait_open(argc > 1 ? argv[1] : NULL, &ctx));

    /* f32 cannot hold the diagonal of the built-in matrix exactly. */
    struct matrix matrix = has_file ? load_system(argv[2], "CG") : grid_matrix(side, 0, 0.01);
    if (matrix.is_complex)
        fail("%s: this solver needs a real matrix", argv[2]);
    int n = matrix.rows;
    double complex *source = allocate(n, sizeof *source);
    for (int i = 0; i < n; i++)
        source[i] = 1 + sin(i);
    plait_view b = upload_as(ctx, PLAIT_F64, source, n), x = zeros(ctx, PLAIT_F64, n);

    const char *failure = solve(ctx, &matrix, b, x, in_fixed_point);
    double residual = true_residual(ctx, &matrix, source, x);
    printf("true residual: %.2e\n", residual);

    release(ctx, (plait_view[]){b, x}, 2);
    plait_close(ctx);
    free(source);
    free(matrix.entries);
    return is_solved(residual, TOLERANCE, failure) ? 0 : 1;
}
