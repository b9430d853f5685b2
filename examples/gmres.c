/* Restarted GMRES on a real or complex matrix from a Matrix Market file, or on a built-in one.
 * b = A 1. Two calls, mdot and maxpy, orthogonalise a vector against the whole basis. */
#include "sparse.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TOLERANCE 1e-8
#define NO_GAIN 1e-10 /* a relative change of the residual that rounding may account for */

enum { MOST_RESTART = 500, MOST_CYCLES = 200 };

struct gmres {
    plait_context *ctx;
    struct device_matrix a;
    int restart;
    /* On the device: the basis, and a candidate for the next x with its residual. */
    plait_view b, x, v[MOST_RESTART + 1], new_x, r;
    double goal, residual; /* as norms */
    double a_norm;         /* the largest |A v| so far */
    int steps;
    /* The small least-squares problem, on the host: h[k] is a column, and g the right-hand side. */
    double complex h[MOST_RESTART][MOST_RESTART + 1], g[MOST_RESTART + 1];
    double complex sine[MOST_RESTART];
    double cosine[MOST_RESTART];
    double promised[MOST_RESTART + 1]; /* the residual after each step, but for rounding */
};

/* Host numbers as the scalars of a call. Real vectors see only their real parts. */
static plait_view scalars(const struct gmres *s, double complex *values, int count)
{
    if (s->v[0].type == PLAIT_C64)
        return plait_c64(values, count);
    return plait_slice(plait_f64((double *)values, 2 * count), 0, count, 2);
}

static double norm_of(plait_context *ctx, plait_view v)
{
    double norm = 0;
    check(plait_nrm2(ctx, v, plait_f64(&norm, 1)));
    return norm;
}

/* Makes h[k], and v[k + 1] unless the Krylov space is complete. Classical Gram-Schmidt is as good
 * as the modified form if done twice. */
static bool extend_basis(struct gmres *s, int k)
{
    plait_view basis = plait_list(s->v, k + 1), w = s->v[k + 1];
    multiply(&s->a, s->v[k], w);
    for (int pass = 0; pass < 2; pass++) {
        double complex parts[MOST_RESTART] = {0};
        check(plait_mdot(s->ctx, basis, w, scalars(s, parts, k + 1)));
        for (int i = 0; i <= k; i++) {
            s->h[k][i] = pass == 0 ? parts[i] : s->h[k][i] + parts[i];
            parts[i] = -parts[i];
        }
        check(plait_maxpy(s->ctx, scalars(s, parts, k + 1), basis, w));
    }
    double rest = norm_of(s->ctx, w), whole = rest;
    for (int i = 0; i <= k; i++)
        whole = hypot(whole, cabs(s->h[k][i]));
    s->a_norm = fmax(s->a_norm, whole);
    s->h[k][k + 1] = rest;
    /* Of a vector that lies in the space, two passes leave about the square of epsilon. */
    bool is_new = rest > 1e-6 * DBL_EPSILON * s->a_norm;
    if (is_new)
        check(plait_scal(s->ctx, plait_val(1 / rest), w));
    return is_new;
}

static void rotate(const struct gmres *s, int i, double complex *column)
{
    double complex upper = column[i], lower = column[i + 1];
    column[i] = s->cosine[i] * upper + s->sine[i] * lower;
    column[i + 1] = s->cosine[i] * lower - conj(s->sine[i]) * upper;
}

/* Keeps h triangular with one more Givens rotation. Then |g[k + 1]| is the residual's norm. */
static void triangulate(struct gmres *s, int k)
{
    double complex *column = s->h[k];
    for (int i = 0; i < k; i++)
        rotate(s, i, column);
    check(plait_rotg_c64((plait_complex64 *)&column[k], (plait_complex64 *)&column[k + 1],
                         &s->cosine[k], (plait_complex64 *)&s->sine[k]));
    s->g[k + 1] = 0;
    rotate(s, k, s->g);
    s->promised[k + 1] = cabs(s->g[k + 1]);
}

/* Moves x by the first `steps` vectors of the basis, if that does as well as one fewer would. It
 * does not where A is singular on them, as the last pivot is then zero, or a rounding error. */
static bool try_steps(struct gmres *s, int steps)
{
    double complex y[MOST_RESTART];
    for (int k = steps - 1; k >= 0; k--) {
        if (s->h[k][k] == 0)
            return false;
        y[k] = s->g[k];
        for (int j = k + 1; j < steps; j++)
            y[k] -= s->h[j][k] * y[j];
        y[k] /= s->h[k][k];
    }
    check(plait_copy(s->ctx, s->x, s->new_x));
    check(plait_maxpy(s->ctx, scalars(s, y, steps), plait_list(s->v, steps), s->new_x));
    multiply(&s->a, s->new_x, s->r);
    check(plait_axpby(s->ctx, plait_val(1), s->b, plait_val(-1), s->r));
    double residual = norm_of(s->ctx, s->r);
    if (!(residual <= (1 + NO_GAIN) * s->promised[steps - 1]))
        return false;
    check(plait_copy(s->ctx, s->new_x, s->x));
    s->residual = residual;
    return true;
}

/* Improves x in at most `restart` steps. Gives the reason if another cycle would be of no use. */
static const char *cycle(struct gmres *s)
{
    s->g[0] = s->promised[0] = s->residual;
    check(plait_scal_copy(s->ctx, plait_val(1 / s->residual), s->r, s->v[0]));
    int steps = 0;
    bool is_complete = false;
    for (; steps < s->restart && s->promised[steps] > s->goal && !is_complete; steps++) {
        is_complete = !extend_basis(s, steps);
        triangulate(s, steps);
    }
    s->steps += steps;

    int useful = steps;
    while (useful > 0 && !try_steps(s, useful))
        useful--;
    bool gains = s->residual < (1 - NO_GAIN) * s->promised[0];
    /* On a complete space the residual is zero, unless A is singular there. */
    if (is_complete && s->residual > s->promised[steps - 1] / 2)
        return "breakdown: the matrix is singular on the Krylov space, which holds no better x";
    return gains ? NULL : "stagnation: a whole cycle gains nothing";
}

/* Starts from x = 0. Gives the reason if it stops short of the goal. */
static const char *solve(struct gmres *s)
{
    for (int k = 0; k <= s->restart; k++)
        check(plait_alloc(s->ctx, s->b.type, s->b.length, &s->v[k]));
    check(plait_alloc(s->ctx, s->b.type, s->b.length, &s->new_x));
    check(plait_alloc(s->ctx, s->b.type, s->b.length, &s->r));
    check(plait_copy(s->ctx, s->b, s->r));
    s->residual = norm_of(s->ctx, s->r);
    s->goal = TOLERANCE * s->residual;

    const char *failure = NULL;
    for (int cycles = 0; s->residual > s->goal && !failure; cycles++)
        failure = cycles < MOST_CYCLES ? cycle(s) : "it has reached its limit of steps";
    release(s->ctx, s->v, s->restart + 1);
    release(s->ctx, (plait_view[]){s->new_x, s->r}, 2);
    return failure;
}

int main(int argc, char **argv)
{
    static struct gmres s;
    s.restart = argc > 3 ? parse_count(argv[3], MOST_RESTART) : 30;
    if (argc > 4 || s.restart == 0)
        usage("plait-gmres [DEVICE [FILE.mtx [RESTART, 1 to 500]]]");
    check(plait_open(argc > 1 ? argv[1] : NULL, &s.ctx));

    struct matrix matrix = argc > 2 ? load_system(argv[2], "GMRES") : grid_matrix(32, 0.5, 0);
    plait_type type = matrix.is_complex ? PLAIT_C64 : PLAIT_F64;
    double complex *b = row_sums(&matrix);
    s.a = matrix_upload(s.ctx, &matrix, type);
    s.b = upload_as(s.ctx, type, b, matrix.rows);
    s.x = zeros(s.ctx, type, matrix.rows);

    const char *failure = solve(&s);
    double residual = true_residual(s.ctx, &matrix, b, s.x);
    printf("%d rows and %lld entries in %s: GMRES(%d) took %d steps to a true residual of %.2e\n",
           matrix.rows, (long long)matrix.count, plait_type_name(type), s.restart, s.steps,
           residual);

    release(s.ctx, (plait_view[]){s.b, s.x}, 2);
    matrix_release(&s.a);
    plait_close(s.ctx);
    free(b);
    free(matrix.entries);
    return is_solved(residual, TOLERANCE, failure) ? 0 : 1;
}
