/* BiCGStab on a complex system, for a batch of right-hand sides. Each call serves the whole batch,
 * and each member has scalars of its own on the device. The kernels skip a member whose
 * <r,r> is down to its goal, and one that has broken down gets a goal of infinity. */
#include "sparse.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TOLERANCE 1e-10
#define MOST_STEPS 1000

enum { ZERO, ONE_MODE, THREE_MODES, UNIFORM, POINT, MEMBERS };
static const char *const names[] = {"zero", "one mode", "three modes", "uniform", "point source"};

/* A right-hand side at point i. A sum of k modes, which are eigenvectors, needs about k steps. */
static double complex source(int member, int side, int i)
{
    int column = i % side + 1, row = i / side + 1;
    double x = M_PI * column / (side + 1), y = M_PI * row / (side + 1);
    switch (member) {
    case ONE_MODE: return sin(x) * sin(y);
    case THREE_MODES: return (sin(x) + I * sin(3 * x) + sin(7 * x)) * sin(y);
    case UNIFORM: return 1 + I;
    case POINT: return i == (int64_t)side * side / 3;
    default: return 0;
    }
}

/* Solves for each part of `sources`. That part of `solutions` gets the iterate with the least
 * residual. */
static void solve(const struct device_matrix *a, plait_view sources, plait_view solutions,
                  int steps[MEMBERS], struct progress progress[MEMBERS])
{
    plait_context *ctx = a->ctx;
    int64_t n = sources.length;
    plait_view memory[] = {zeros(ctx, PLAIT_C64, 6 * n), zeros(ctx, PLAIT_C64, 6 * MEMBERS),
                           zeros(ctx, PLAIT_F64, 4 * MEMBERS)};
    plait_view vectors[6], numbers[6], reals[4];
    for (int i = 0; i < COUNT(vectors); i++)
        vectors[i] = plait_split(plait_slice(memory[0], i * n, n, 1), MEMBERS);
    for (int i = 0; i < COUNT(numbers); i++)
        numbers[i] = plait_slice(memory[1], i * MEMBERS, MEMBERS, 1);
    for (int i = 0; i < COUNT(reals); i++)
        reals[i] = plait_slice(memory[2], i * MEMBERS, MEMBERS, 1);
    plait_view b = plait_split(sources, MEMBERS), x = vectors[5];
    plait_view r = vectors[0], p = vectors[1], v = vectors[2], s = vectors[3], t = vectors[4];
    plait_view rho = numbers[0], bv = numbers[1], ts = numbers[2];
    plait_view alpha = numbers[3], beta = numbers[4], omega = numbers[5];
    plait_view rr = reals[0], goal = reals[1], ss = reals[2], tt = reals[3];

    double goals[MEMBERS], seen[MEMBERS];
    check(plait_copy(ctx, b, r));
    check(plait_copy(ctx, b, p));
    check(plait_dot_sumsq(ctx, b, r, rho, ss, rr));
    check(plait_transfer(ctx, rr, plait_f64(seen, MEMBERS)));
    for (int m = 0; m < MEMBERS; m++) {
        goals[m] = TOLERANCE * TOLERANCE * seen[m];
        progress[m] = start_progress(goals[m], MOST_STEPS);
    }

    for (int step = 0, left = MEMBERS;; step++) {
        int were_left = left;
        for (int m = 0; m < MEMBERS; m++) {
            if (isinf(goals[m]))
                continue;
            int64_t length = n / MEMBERS;
            if (seen[m] < progress[m].least)
                check(plait_copy(ctx, plait_slice(memory[0], 5 * n + m * length, length, 1),
                                 plait_slice(solutions, m * length, length, 1)));
            steps[m] = step;
            if (!goes_on(&progress[m], step, seen[m])) {
                goals[m] = INFINITY;
                left--;
            }
        }
        if (left == 0)
            break;
        if (step == 0 || left < were_left)
            check(plait_transfer(ctx, plait_f64(goals, MEMBERS), goal));

        multiply(a, p, v);
        check(plait_dot(ctx, b, v, bv));
        check(plait_bicgstab_half(ctx, rr, goal, rho, bv, v, r, s, alpha, ss));
        multiply(a, s, t);
        check(plait_dot_sumsq(ctx, t, s, ts, tt, ss));
        check(plait_bicgstab_update(ctx, rr, goal, rho, alpha, ts, tt, p, s, s, t, b, x, r, omega,
                                    beta));
        check(plait_bicgstab_direction(ctx, rr, goal, beta, omega, v, r, p));
        check(plait_transfer(ctx, rr, plait_f64(seen, MEMBERS)));
    }
    release(ctx, memory, COUNT(memory));
}

int main(int argc, char **argv)
{
    bool has_file = argc > 2 && names_matrix_file(argv[2]);
    int side = argc > 2 && !has_file ? parse_count(argv[2], 10000) : 100;
    if (argc > 3 || side == 0)
        usage("plait-bicgstab [DEVICE [POINTS_PER_SIDE, 1 to 10000 | FILE.mtx]]");
    plait_context *ctx = NULL;
    check(plait_open(argc > 1 ? argv[1] : NULL, &ctx));

    /* The built-in matrix is that of a damped Helmholtz equation. */
    struct matrix matrix =
        has_file ? load_system(argv[2], "BiCGStab") : grid_matrix(side, 0, -0.05 + 0.2 * I);
    int64_t n = matrix.rows;
    side = (int)ceil(sqrt((double)n));
    struct device_matrix a = matrix_upload(ctx, &matrix, PLAIT_C64);
    double complex *sources = allocate(MEMBERS * n, sizeof *sources);
    for (int64_t i = 0; i < MEMBERS * n; i++)
        sources[i] = source((int)(i / n), side, (int)(i % n));
    plait_view b = upload(ctx, plait_c64(sources, MEMBERS * n)), x = zeros(ctx, b.type, b.length);

    int steps[MEMBERS] = {0};
    struct progress progress[MEMBERS];
    solve(&a, b, x, steps, progress);

    bool solved = true;
    printf("%-16s %10s %14s\n", "right-hand side", "iterations", "true residual");
    for (int m = 0; m < MEMBERS; m++) {
        double residual =
            final_residual(ctx, &matrix, &sources[m * n], plait_slice(x, m * n, n, 1));
        printf("%-16s %10d %14.2e\n", names[m], steps[m], residual);
        solved &= is_solved(residual, TOLERANCE, progress[m].failure);
    }

    release(ctx, (plait_view[]){b, x}, 2);
    matrix_release(&a);
    plait_close(ctx);
    free(sources);
    free(matrix.entries);
    return solved ? 0 : 1;
}
