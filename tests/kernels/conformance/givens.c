/* rotg and rotmg on a batch of random problems across the exponent range. */
#include "oracle.h"
#include "suites.h"

#include <complex.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>

enum { MOST = 400, UNSET = 9 };

/* Each parameter's values, member after member. */
typedef struct number table[5][5 * MOST];

static table in, out;

static void check_on_cpu_too(const struct signature *sig, const plait_view *args)
{
    plait_view host[5];
    for (int p = 0; p < sig->param_count; p++) {
        void *data = require_memory(args[p].length * plait_type_size(args[p].type));
        host[p] = plait_host(args[p].type, data, args[p].length);
        for (int i = 0; i < host[p].length; i++)
            store_number(host[p].type, data, i, in[p][i]);
    }
    CHECK_OK(plait_run(cpu.ctx, builtin_of(sig), host, sig->param_count));
    for (int p = 0; p < sig->param_count; p++) {
        int differing = 0;
        for (int i = 0; i < host[p].length; i++)
            differing += !same_number(load_number(host[p].type, host[p].data, i), out[p][i]);
        CHECKF(differing == 0, "%s %s: %d values of parameter %d differ from the CPU's",
               sig->kernel->name, sig->name, differing, p);
        free(host[p].data);
    }
}

static bool run_batch(const struct signature *sig, int count)
{
    plait_view args[5];
    for (int p = 0; p < sig->param_count; p++)
        args[p] =
            put_numbers(param_type(sig, p), count * (sig->kernel->params[p] & FIVE ? 5 : 1), in[p]);
    args[0] = plait_split(args[0], count);
    require_ok(plait_set_threads(1)); /* so that an exception lands on this thread */
    feclearexcept(FE_ALL_EXCEPT);
    bool ran = CHECK_OK(plait_run(device.ctx, builtin_of(sig), args, sig->param_count));
    if (device.is_cpu)
        CHECKF(!fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO),
               "%s %s raised exceptions %#x", sig->kernel->name, sig->name,
               (unsigned)fetestexcept(FE_ALL_EXCEPT));
    require_ok(plait_set_threads(0));
    args[0] = plait_vector(args[0].memory, args[0].type, args[0].data, count);
    for (int p = 0; p < sig->param_count; p++)
        get_numbers(args[p], out[p]);
    if (ran && device_matches_cpu())
        check_on_cpu_too(sig, args);
    free_vectors();
    return ran;
}

static struct number random_at(plait_type type, int exponent, uint64_t *seed)
{
    double re = random_real(seed), im = random_real(seed);
    re += copysign(0.25, re);
    return round_number(type, (struct number){ldexp(re, exponent), ldexp(im, exponent)});
}

static int random_exponent(int limit, uint64_t *seed)
{
    return (int)random_below(seed, 2 * limit + 1) - limit;
}

static bool is_close(struct number got, exact want, long double epsilon)
{
    return cabsl(to_exact(got) - want) <= 8 * epsilon * cabsl(want);
}

static bool rotg_is_right(const struct signature *sig, int m)
{
    long double epsilon = type_format(sig->type)->epsilon;
    exact a = to_exact(in[0][m]), b = to_exact(in[1][m]), r = a, c = 1, s = 0, z = b;
    bool real = !type_is_complex(sig->type), a_leads = cabsl(a) > cabsl(b);
    if (b != 0) {
        exact lead = real && !a_leads ? b : a == 0 ? 1 : a;
        r = lead / cabsl(lead) * hypotl(cabsl(a), cabsl(b));
        c = a / r;
        s = conjl(b / r);
    }
    if (real && b != 0)
        z = a_leads ? s : c != 0 ? 1 / c : 1;
    return is_close(out[0][m], r, epsilon) && is_close(out[1][m], z, epsilon) &&
           is_close(out[2][m], c, epsilon) && is_close(out[3][m], s, epsilon);
}

static void check_rotg(const struct signature *sig, int count, uint64_t seed)
{
    for (int m = 0; m < count; m++) {
        int exponent = random_exponent(type_format(sig->type)->max_exponent - 24, &seed);
        for (int p = 0; p < 2; p++) {
            in[p][m] =
                random_at(sig->type, exponent + random_exponent(m % 2 ? 20 : 1, &seed), &seed);
            if (random_below(&seed, 10) == 0)
                in[p][m] = (struct number){0, 0};
        }
    }
    if (!run_batch(sig, count))
        return;
    for (int m = 0; m < count; m++)
        CHECKF(rotg_is_right(sig, m), "rotg %s of (%a, %a) and (%a, %a) gives r %a, c %a, s %a",
               sig->name, in[0][m].re, in[0][m].im, in[1][m].re, in[1][m].im, out[0][m].re,
               out[2][m].re, out[3][m].re);
}

/* Whether p + q is `want`, given the rounding of the terms. */
static bool adds_up(long double p, long double q, long double want, long double epsilon)
{
    return fabsl(p + q - want) <= 16 * epsilon * (fabsl(p) + fabsl(q));
}

/* H zeroes y1 and keeps H' D H, the weights are in range, and the flag is as simple as it can be.
 */
static bool rotmg_is_right(const struct signature *sig, int m)
{
    const struct number *h = &out[4][5 * m];
    long double epsilon = type_format(sig->type)->epsilon, flag = h[0].re;
    long double h11 = flag == 0 ? 1 : h[1].re, h21 = flag == 1 ? -1 : h[2].re;
    long double h12 = flag == 1 ? 1 : h[3].re, h22 = flag == 0 ? 1 : h[4].re;
    long double x = in[2][m].re, y = in[3][m].re, d1 = out[0][m].re, d2 = out[1][m].re;
    bool form = flag == 0   ? h[1].re == UNSET && h[4].re == UNSET
                : flag == 1 ? h[2].re == UNSET && h[3].re == UNSET
                            : flag == -1 && !(h11 == 1 && h22 == 1) && !(h12 == 1 && h21 == -1);
    return form && fminl(d1, d2) > 0x1p-24 && fmaxl(d1, d2) < 0x1p24 &&
           adds_up(h11 * x, h12 * y, out[2][m].re, epsilon) &&
           adds_up(h21 * x, h22 * y, 0, epsilon) &&
           adds_up(d1 * h11 * h11, d2 * h21 * h21, in[0][m].re, epsilon) &&
           adds_up(d1 * h12 * h12, d2 * h22 * h22, in[1][m].re, epsilon) &&
           adds_up(d1 * h11 * h12, d2 * h21 * h22, 0, epsilon);
}

static void check_rotmg(const struct signature *sig, int count, uint64_t seed)
{
    for (int m = 0; m < count; m++) {
        int limit = m % 2 ? type_format(sig->type)->max_exponent * 2 / 5 : 8;
        for (int p = 0; p < 4; p++)
            in[p][m] = random_at(sig->type, random_exponent(p < 2 ? limit : 3, &seed), &seed);
        in[0][m].re = fabs(in[0][m].re);
        in[1][m].re = fabs(in[1][m].re);
        for (int j = 0; j < 5; j++)
            in[4][5 * m + j] = (struct number){UNSET, 0};
    }
    if (!run_batch(sig, count))
        return;
    for (int m = 0; m < count; m++)
        CHECKF(rotmg_is_right(sig, m), "rotmg %s of %a, %a, %a, %a gives flag %g, d1 %a, d2 %a",
               sig->name, in[0][m].re, in[1][m].re, in[2][m].re, in[3][m].re, out[4][5 * m].re,
               out[0][m].re, out[1][m].re);
}

void check_givens(const struct signature *sig)
{
    if (sig->id == ROTG)
        check_rotg(sig, quick ? 20 : MOST, sig->type);
    if (sig->id == ROTMG)
        check_rotmg(sig, quick ? 20 : MOST, sig->type);
}
