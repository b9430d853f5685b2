#include "trial.h"

#include "model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FACTOR 0x1.555556p-2

static const char formula[] = "kernel fused(scalar a, in x, inout y) -> (s, d, e) {\n"
                              "    y += a * x\n"
                              "    s = sum(x); d = sum(conj(x) * y); e = norm(y)\n"
                              "}";

bool take_quick(int *argc, char **argv)
{
    bool quick = !strcmp(argv[*argc - 1], "--quick");
    *argc -= quick;
    return quick;
}

static struct number random_number(struct trial *trial, int exponent)
{
    int most = type_format(trial->type)->max_exponent - 1;
    exponent = exponent < most ? exponent : most;
    double re = ldexp(random_real(&trial->random), exponent);
    double im = type_is_complex(trial->type) ? ldexp(random_real(&trial->random), exponent) : 0;
    return round_number(trial->type, (struct number){re, im});
}

struct trial trial_make(plait_type type, int64_t n, int exponent, int spread, uint64_t seed)
{
    struct trial trial = {type, type_is_double(type), n, .random = seed};
    trial.x = require_memory(n * sizeof *trial.x);
    trial.y = require_memory(n * sizeof *trial.y);
    for (int64_t i = 0; i < n; i++) {
        int fall = (int)random_below(&trial.random, spread);
        trial.x[i] = random_number(&trial, exponent - fall);
        trial.y[i] = random_number(&trial, -1);
        if (fall < spread * 3 / 4 && i + 1 < n) {
            trial.x[i + 1] = (struct number){-trial.x[i].re, 0 - trial.x[i].im};
            trial.y[i + 1] = trial.y[i];
            i++;
        }
    }
    trial_shuffle(&trial);
    trial_model(&trial);
    return trial;
}

static double update(const struct trial *trial, double x, double y)
{
    return type_is_double(trial->type) ? fma(FACTOR, x, y) : fmaf(FACTOR, (float)x, (float)y);
}

void trial_model(struct trial *trial)
{
    const struct number *x = trial->x, *y = trial->y;
    int64_t n = trial->n;
    struct number *z = require_memory(n * sizeof *z);
    for (int64_t i = 0; i < n; i++)
        z[i] = (struct number){update(trial, x[i].re, y[i].re), update(trial, x[i].im, y[i].im)};
    trial->want.sum_x = model_sum(trial->f64, n, x);
    trial->want.asum_x = model_asum(trial->f64, n, x);
    trial->want.norm_x = model_norm(trial->f64, n, x);
    trial->want.norm_y = model_norm(trial->f64, n, y);
    trial->want.norm_z = model_norm(trial->f64, n, z);
    trial->want.xy = model_dot(trial->f64, n, x, y);
    trial->want.yy = model_dot(trial->f64, n, y, y);
    trial->want.xz = model_dot(trial->f64, n, x, z);
    free(z);
}

void trial_shuffle(struct trial *trial)
{
    for (int64_t i = trial->n - 1; i > 0; i--) {
        int64_t j = random_below(&trial->random, i + 1);
        struct number x = trial->x[i], y = trial->y[i];
        trial->x[i] = trial->x[j], trial->y[i] = trial->y[j];
        trial->x[j] = x, trial->y[j] = y;
    }
}

void trial_free(struct trial *trial)
{
    free(trial->x);
    free(trial->y);
}

static void compare(const struct trial *trial, const char *what, plait_view results, int i,
                    struct number want)
{
    struct number got = get_number(results, i);
    if (!type_is_complex(results.type))
        want.im = 0;
    CHECKF(same_number(got, want), "%s of %ld %s in f%d: (%a, %a), not (%a, %a)", what,
           (long)trial->n, plait_type_name(trial->type), trial->f64 ? 64 : 32, got.re, got.im,
           want.re, want.im);
}

enum { LIST = 10 };

static void check_builtins(const struct trial *trial, plait_view both, plait_view out)
{
    int64_t n = both.length / 2;
    plait_view x = plait_slice(both, 0, n, 1), y = plait_slice(both, n, n, 1), list[LIST];
    plait_view pair = plait_slice(out, 0, 2, 1), real = new_vector(real_type(out.type), 2);
    CHECK_OK(plait_dot(device.ctx, plait_reverse(x), plait_reverse(y), plait_at(out, 0)));
    compare(trial, "a reversed dot", out, 0, trial->want.xy);
    CHECK_OK(plait_asum(device.ctx, x, plait_at(real, 0)));
    compare(trial, "asum", real, 0, trial->want.asum_x);

    CHECK_OK(plait_dot(device.ctx, plait_split(both, 2), y, pair));
    compare(trial, "dot 0 of a batch", out, 0, trial->want.xy);
    compare(trial, "dot 1 of a batch", out, 1, trial->want.yy);
    CHECK_OK(plait_nrm2(device.ctx, plait_split(both, 2), real));
    compare(trial, "norm 0 of a batch", real, 0, trial->want.norm_x);
    compare(trial, "norm 1 of a batch", real, 1, trial->want.norm_y);

    for (int k = 0; k < LIST; k++)
        list[k] = k % 3 ? x : y;
    CHECK_OK(plait_mdot(device.ctx, plait_list(list, LIST), y, out));
    for (int k = 0; k < LIST; k++)
        compare(trial, "mdot", out, k, k % 3 ? trial->want.xy : trial->want.yy);
}

void trial_check(const struct trial *trial, struct part part, enum calls calls)
{
    static const plait_kernel *fused; /* the context frees it */
    if (!fused)
        require_ok(plait_compile(device.ctx, formula, NULL, &fused));
    int64_t n = part.length;
    plait_view both = new_vector(trial->type, 2 * n);
    plait_view x = plait_slice(both, 0, n, 1), y = plait_slice(both, n, n, 1);
    require_ok(plait_transfer(device.ctx, put_numbers(trial->type, n, trial->x + part.first), x));
    require_ok(plait_transfer(device.ctx, put_numbers(trial->type, n, trial->y + part.first), y));
    plait_type real = trial->f64 ? PLAIT_F64 : PLAIT_F32;
    plait_view out = new_vector(type_is_complex(trial->type) ? complex_type(real) : real, LIST);
    if (calls == ALL_CALLS)
        check_builtins(trial, both, out);

    plait_view norm = new_vector(real, 1);
    plait_view args[] = {plait_val(FACTOR), x, y, plait_at(out, 0), plait_at(out, 1), norm};
    CHECK_OK(plait_run(device.ctx, fused, args, COUNT(args)));
    compare(trial, "a fused sum", out, 0, trial->want.sum_x);
    compare(trial, "a fused dot", out, 1, trial->want.xz);
    compare(trial, "a fused norm", norm, 0, trial->want.norm_z);
    free_vectors();
}
