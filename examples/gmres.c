/* Restarted GMRES on a real or complex matrix from a Matrix Market file, or on a built-in one.
 * b = A 1. Two calls, mdot and maxpy, orthogonalise a vector against the whole basis. */
#include "sparse.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define TOLERANCE 1e-8

enum { MOST_RESTART = 500, MOST_CYCLES = 200 };

struct gmres {
    plait_context *ctx;
    struct device_matrix a;
    int restart;
    plait_view v[MOST_RESTART + 1]; /* the basis, on the device */
    /* The small least-squares problem, on the host: h[k] is a column, and g the right-hand side. */
    double complex h[MOST_RESTART][MOST_RESTART + 1], g[MOST_RESTART + 1];
    double complex sine[MOST_RESTART];
    double cosine[MOST_RESTART];
};

/* Host numbers as the scalars of a call. Real vectors see only their real parts. */
static plait_view scalars(const struct gmres *s, double complex *values, int count)
{
    if (s->v[0].type == PLAIT_C64)
        return plait_c64(values, count);
    return plait_slice(plait_f64((double *)values, 2 * count), 0, count, 2);
}

/* Gives the norm that v had. */
static double normalise(plait_context *ctx, plait_view v)
{
    double norm = 0;
    check(plait_nrm2(ctx, v, plait_f64(&norm, 1)));
    if (norm > 0)
        check(plait_scal(ctx, plait_val(1 / norm), v));
    return norm;
}

/* Makes v[k + 1] and h[k]. Classical Gram-Schmidt is as good as the modified form if done twice. */
static void extend_basis(struct gmres *s, int k)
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
    s->h[k][k + 1] = normalise(s->ctx, w);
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
}

/* Improves x in at most `restart` steps, and gives their number: 0 if x is good enough. */
static int cycle(struct gmres *s, plait_view b, plait_view x, double goal)
{
    multiply(&s->a, x, s->v[0]);
    check(plait_axpby(s->ctx, plait_val(1), b, plait_val(-1), s->v[0]));
    s->g[0] = normalise(s->ctx, s->v[0]);

    int steps = 0;
    for (; steps < s->restart && cabs(s->g[steps]) > goal; steps++) {
        extend_basis(s, steps);
        triangulate(s, steps);
        if (s->h[steps][steps] == 0) /* A is singular, and the new direction of no use */
            break;
    }
    for (int k = steps - 1; k >= 0; k--) {
        s->g[k] /= s->h[k][k];
        for (int i = 0; i < k; i++)
            s->g[i] -= s->h[k][i] * s->g[k];
    }
    check(plait_maxpy(s->ctx, scalars(s, s->g, steps), plait_list(s->v, steps), x));
    return steps;
}

static int solve(struct gmres *s, plait_view b, plait_view x)
{
    double b_norm = 0;
    check(plait_nrm2(s->ctx, b, plait_f64(&b_norm, 1)));
    for (int k = 0; k <= s->restart; k++)
        check(plait_alloc(s->ctx, b.type, b.length, &s->v[k]));
    int total = 0;
    for (int cycles = 0, steps = 1; steps > 0 && cycles < MOST_CYCLES; cycles++) {
        steps = cycle(s, b, x, TOLERANCE * b_norm);
        total += steps;
    }
    release(s->ctx, s->v, s->restart + 1);
    return total;
}

static struct matrix load(const char *path)
{
    struct matrix matrix;
    char message[512];
    if (!read_matrix_market(path, &matrix, message, sizeof message))
        fail("%s", message);
    if (matrix.rows != matrix.columns)
        fail("%s: GMRES needs a square matrix, not %d by %d", path, matrix.rows, matrix.columns);
    return matrix;
}

int main(int argc, char **argv)
{
    static struct gmres s;
    s.restart = argc > 3 ? parse_count(argv[3], MOST_RESTART) : 30;
    if (argc > 4 || s.restart == 0)
        usage("plait-gmres [DEVICE [FILE.mtx [RESTART, 1 to 500]]]");
    check(plait_open(argc > 1 ? argv[1] : NULL, &s.ctx));

    struct matrix matrix = argc > 2 ? load(argv[2]) : grid_matrix(32, 0.5, 0);
    plait_type type = matrix.is_complex ? PLAIT_C64 : PLAIT_F64;
    s.a = matrix_upload(s.ctx, &matrix, type);
    double complex *row_sums = allocate(matrix.rows, sizeof *row_sums);
    for (int64_t i = 0; i < matrix.count; i++)
        row_sums[matrix.entries[i].row] += matrix.entries[i].value;
    plait_view b = upload_as(s.ctx, type, row_sums, matrix.rows), x = zeros(s.ctx, type, b.length);

    int steps = solve(&s, b, x);
    double residual = true_residual(s.ctx, &matrix, row_sums, x);
    printf("%d rows and %lld entries in %s: GMRES(%d) took %d steps to a true residual of %.2e\n",
           matrix.rows, (long long)matrix.count, plait_type_name(type), s.restart, steps, residual);

    release(s.ctx, (plait_view[]){b, x}, 2);
    matrix_release(&s.a);
    plait_close(s.ctx);
    free(row_sums);
    free(matrix.entries);
    return is_solved(residual, TOLERANCE) ? 0 : 1;
}
