/* A few formulas that strain the machine, on each way through memory: in place, through buffers,
 * with a part of a tile at either end, with streaming stores, and with an input that is an output.
 * Stored values are small whole numbers, so a plain loop gives them exactly. */
#include "interp.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VECTORS = 4, CHAIN = 1500, KEPT = 300 };

/* Each model updates (x, u, v, z) as its body does, and gives the term of the sum or the norm. */
static double exchange(double *e)
{
    double u = e[1];
    e[1] = e[2], e[2] = u, e[3] = e[0];
    return u * e[0] / 7;
}

static double late_read(double *e)
{
    double x = e[0], u = e[1];
    e[3] = 2 * u, e[1] = u + 3 * x, e[2] = e[2] * x - u;
    return x * e[1] / 7;
}

static double huge_norm(double *e)
{
    e[3] = e[0] + e[1], e[1] -= e[0], e[2] *= 2;
    return e[1] > 14 ? 0x1p600 * e[1] : e[1] / 7;
}

static double long_chain(double *e)
{
    double x = e[0];
    e[3] = e[1] + CHAIN * x, e[1] = -e[1], e[2] = x;
    return e[3] / 7;
}

static double many_kept(double *e)
{
    double x = e[0];
    e[3] = KEPT * x + KEPT * (KEPT - 1) / 2.0, e[1] -= e[3], e[2] = x;
    return e[1] / 7;
}

struct trial {
    const char *name;
    double (*model)(double *);
    bool is_norm;
    const plait_kernel *kernel;
};

struct layout {
    int first, inc;
    int alias; /* the output that is the same view as x, or 0 */
};

/* The vectors are compared with the model, gaps and margins included. Gives the result. */
static double run(const struct trial *trial, int64_t n, struct layout layout)
{
    int64_t length = n * layout.inc + 16;
    double *got = require_memory(2 * sizeof(double) * VECTORS * (size_t)length);
    double *expected = got + VECTORS * length, result = 0;
    plait_view args[VECTORS + 1] = {[VECTORS] = plait_f64(&result, 1)};
    long double exact = 0, size = 0;
    for (int64_t i = 0; i < VECTORS * length; i++)
        got[i] = expected[i] = -99;
    for (int64_t i = 0; i < n; i++) {
        double e[VECTORS];
        int64_t at = layout.first + i * layout.inc;
        for (int x = 0; x < VECTORS; x++)
            got[x * length + at] = expected[x * length + at] = e[x] =
                (double)((i + x) * (x + 3) % 17);
        e[0] = e[layout.alias];
        long double term = trial->model(e);
        exact += trial->is_norm ? term * term : term;
        size += fabsl(term);
        for (int x = 1; x < VECTORS; x++)
            expected[x * length + at] = e[x];
    }
    for (int x = 0; x < VECTORS; x++)
        args[x] = plait_slice(plait_f64(got + x * length, length), layout.first, n, layout.inc);
    args[0] = args[layout.alias];
    CHECK_OK(plait_run(device.ctx, trial->kernel, args, VECTORS + 1));

    int64_t i = 0;
    while (i < VECTORS * length && got[i] == expected[i])
        i++;
    exact = trial->is_norm ? sqrtl(exact) : exact;
    CHECKF(i == VECTORS * length && fabsl(result - exact) <= 1e-12 * size,
           "%s, n %ld, from %d by %d, alias %d: %ld of %ld elements agree; result %.17g for %.17Lg",
           trial->name, (long)n, layout.first, layout.inc, layout.alias, (long)i,
           (long)(VECTORS * length), result, exact);
    free(got);
    return result;
}

/* The kernel moves 48 bytes for each element. */
static void run_beyond_cache(const struct trial *trial)
{
    int64_t bytes = device.info->cache_bytes[2];
    if (bytes == 0 || bytes > 128 << 20)
        check_skip("streaming stores: the last cache is unknown, or too large to outgrow quickly");
    else
        run(trial, bytes / 48 + 1001, (struct layout){1, 1, 0});
}

static void check_trial(struct trial trial, const char *body, int64_t longest)
{
    static char formula[32768];
    snprintf(formula, sizeof formula, "kernel f(in x, inout u, inout v, out z) -> (r) {\n%s\n}",
             body);
    require_ok(plait_compile(device.ctx, formula, NULL, &trial.kernel));
    const int64_t lengths[] = {1, 15, 16, 17, 32, 64, 65, 200, longest};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        double result = run(&trial, lengths[i], (struct layout){0, 1, 0});
        const struct layout others[] = {{1, 1, 0}, {2, 1, 0}, {0, 2, 0}};
        for (size_t j = 0; j < sizeof others / sizeof *others; j++)
            CHECKF(run(&trial, lengths[i], others[j]) == result,
                   "%s, n %ld: the result's bits depend on the layout", trial.name,
                   (long)lengths[i]);
        for (int alias = 1; alias < VECTORS; alias++)
            run(&trial, lengths[i], (struct layout){0, 1, alias});
    }
    if (trial.model == late_read || trial.model == huge_norm)
        run_beyond_cache(&trial);
    plait_kernel_free(trial.kernel);
}

void check_paths(void)
{
    check_trial((struct trial){"exchange", exchange, false, NULL},
                "let t = u; u = v; v = t; z = x; r = sum(t * x / 7)", 20011);
    check_trial((struct trial){"late read", late_read, false, NULL},
                "let t = u; z = 2 * u; u += 3 * x; v = v * x - t; r = sum(x * (u / 7))", 20011);
    check_trial((struct trial){"huge norm", huge_norm, true, NULL},
                "z = x + u; u -= x; v *= 2; r = norm(u > 14 ? ldexp(u, 600) : u / 7)", 20011);

    static char body[30000];
    char *end = body + sprintf(body, "z = u; u = -u; v = x\n");
    for (int i = 0; i < CHAIN; i++)
        end += sprintf(end, "z += x\n");
    sprintf(end, "r = sum(z / 7)");
    check_trial((struct trial){"long chain", long_chain, false, NULL}, body, 300);

    end = body + sprintf(body, "z = 0\n");
    for (int i = 0; i < KEPT; i++)
        end += sprintf(end, "let t%d = x + %d; z += t%d\n", i, i, i);
    for (int i = 0; i < KEPT; i++)
        end += sprintf(end, "u -= t%d\n", i);
    sprintf(end, "v = x; r = sum(u / 7)");
    check_trial((struct trial){"many kept", many_kept, false, NULL}, body, 300);
}
