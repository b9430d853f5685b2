/* Kernels that declare sites, in random layouts and types. The numbers are small and whole, so that
 * every sum is exact. */
#include "sites.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char formula[] =
    "function both(v, s) = sum(v) + sum(s)\n"
    "kernel mixed(scalar a, inout x[%1$d], in any y[%1$d], in real m, out z[%1$d],\n"
    "             inout u[%1$d], out real w) -> (dot, high, length, at) {\n"
    "    let d = y - y[%2$d]\n"
    "    x += a * m * d\n"
    "    z = x - total(y)\n"
    "    z[0] = z[%2$d] + 1\n"
    "    u[%3$d] = m\n"
    "    w = largest(re(x)) + total(abs2(y))\n"
    "    dot = sum(conj(x) * y) + both(im(y) + 1, m)\n"
    "    high = max(re(z)); length = norm(y); at = argmax(re(y))\n"
    "}";

struct results {
    double complex dot;
    double high, squares, best;
    int64_t at;
};

enum { X, Y, M, Z, U, W, FIELDS };

static double complex value_of(struct number n)
{
    return __builtin_complex(n.re, n.im);
}

static struct number number_of(double complex z)
{
    return (struct number){creal(z), cimag(z)};
}

/* Site `site` of the whole batch is site i of its member. */
static void run_site(struct field *f, int64_t site, int64_t i, struct results *r)
{
    const int count = f->sizes.components;
    struct number *x = f[X].values + site * count, *z = f[Z].values + site * count;
    const struct number *y = f[Y].values + site * count;
    const double m = f[M].values[site].re;
    double complex total = 0;
    double squares = 0, largest = -INFINITY;
    for (int c = 0; c < count; c++) {
        total += value_of(y[c]);
        squares += y[c].re * y[c].re + y[c].im * y[c].im;
    }
    for (int c = 0; c < count; c++) {
        x[c] = number_of(value_of(x[c]) + 2 * m * (value_of(y[c]) - value_of(y[count - 1])));
        z[c] = number_of(value_of(x[c]) - total);
        largest = fmax(largest, x[c].re);
        r->dot += conj(value_of(x[c])) * value_of(y[c]) + y[c].im + 1;
        if (y[c].re > r->best)
            r->best = y[c].re, r->at = i * count + c;
    }
    z[0] = number_of(value_of(z[count - 1]) + 1);
    for (int c = 0; c < count; c++)
        r->high = fmax(r->high, z[c].re);
    f[U].values[site * count + count / 2] = (struct number){m, 0};
    f[W].values[site].re = largest + squares;
    r->dot += m;
    r->squares += squares;
}

static plait_type random_type(bool is_complex, uint64_t *seed)
{
    static const plait_type types[] = {PLAIT_F32, PLAIT_F64, PLAIT_F32,
                                       PLAIT_F64, PLAIT_F16, PLAIT_BF16};
    const plait_type type = types[random_below(seed, COUNT(types))];
    return is_complex ? complex_type(type) : type;
}

static void check_trial(int trial)
{
    uint64_t seed = 1000 + (uint64_t)trial;
    const struct sizes sizes = random_sizes(trial, &seed), single = {1, sizes.sites, sizes.batch};
    const bool is_complex = trial % 2;
    const plait_type type = random_type(is_complex, &seed);
    const plait_type other =
        random_below(&seed, 2) ? type : random_type(is_complex && random_below(&seed, 2), &seed);
    struct field f[FIELDS];
    for (int v = 0; v < FIELDS; v++) {
        const int layout = random_below(&seed, 2) ? PLAIN : (int)random_below(&seed, LAYOUT_COUNT);
        f[v] = v == M || v == W ? new_field(real_type(type), single, PLAIN, 1, &seed)
                                : new_field(v == Y ? other : type, sizes, layout, 1, &seed);
    }
    const plait_type wide = random_below(&seed, 3) ? PLAIT_F32 : PLAIT_F64;
    const plait_view dot = new_vector(complex_type(wide), sizes.batch);
    const plait_view high = new_vector(wide, sizes.batch), length = new_vector(wide, sizes.batch);
    const plait_view at = new_vector(PLAIT_I64, sizes.batch);
    char text[2 * sizeof formula];
    snprintf(text, sizeof text, formula, sizes.components, sizes.components - 1,
             sizes.components / 2);
    const plait_kernel *kernel = compile(text);
    run_call(trial % 2 == 0, kernel,
             VIEWS(plait_val(2), f[X].view, f[Y].view, f[M].view, f[Z].view, f[U].view, f[W].view,
                   dot, high, length, at));
    plait_kernel_free(kernel);

    for (int64_t member = 0; member < sizes.batch; member++) {
        struct results r = {0, -INFINITY, 0, -INFINITY, -1};
        for (int64_t i = 0; i < sizes.sites; i++)
            run_site(f, member * sizes.sites + i, i, &r);
        CHECKF(
            value_of(get_number(dot, member)) == r.dot && get_number(high, member).re == r.high &&
                near_real(get_number(length, member).re, sqrt(r.squares), 1e-5 * sqrt(r.squares)) &&
                get_number(at, member).re == (double)r.at,
            "trial %d: the results are %g, %g, %g, %g, not %g, %g, %g, %lld", trial,
            get_number(dot, member).re, get_number(high, member).re, get_number(length, member).re,
            get_number(at, member).re, creal(r.dot), r.high, sqrt(r.squares), (long long)r.at);
    }
    for (int v = 0; v < FIELDS; v++)
        check_field(&f[v], (const char[]){"xymzuw"[v], '\0'}, trial);
    free_vectors();
}

void check_values(void)
{
    for (int trial = 0; trial < trials; trial++)
        check_trial(trial);
}

/* ---- Reductions ---- */

static void check_norm_range(plait_type type, double unit)
{
    uint64_t seed = 7;
    struct field x = new_field(type, (struct sizes){12, 37, 1}, INTERLEAVED, unit, &seed);
    const plait_view r = new_vector(real_type(type), 1);
    long double squares = 0;
    for (int e = 0; e < 12 * 37; e++)
        squares += powl(x.values[e].re / unit, 2) + powl(x.values[e].im / unit, 2);
    CALL(builtin("nrm2"), x.view, r);
    const long double want = sqrtl(squares) * unit;
    CHECKF(near_real(get_number(r, 0).re, want, want * 8 * type_format(type)->epsilon),
           "the norm is %g, not %Lg", get_number(r, 0).re, want);
    free(x.values);
}

/* In reproducible mode the order of the sites, and their layout, change no bit. */
static void check_reproducible(void)
{
    const struct sizes sizes = {12, 3001, 1};
    const plait_kernel *kernel =
        compile("kernel q(in x[12]) -> (s) { s = sum(re(x) * im(x[3])) + norm(x) }");
    const plait_view s = new_vector(PLAIT_F32, 1);
    double first = 0;
    CHECK_OK(plait_set_reproducible(device.ctx, 1));
    for (int layout = 0; layout < LAYOUT_COUNT; layout++) {
        struct field x = new_field(PLAIT_C32, sizes, layout, 0, &(uint64_t){5});
        CALL(kernel, layout == APART ? plait_reverse(x.view) : x.view, s);
        first = layout ? first : get_number(s, 0).re;
        CHECKF(first != 0 && get_number(s, 0).re == first, "layout %d gives %a, not %a", layout,
               get_number(s, 0).re, first);
        free(x.values);
    }
    CHECK_OK(plait_set_reproducible(device.ctx, 0));
}

/* A kernel that declares no sites sees their elements in turn, so a copy changes the layout. */
static void check_undeclared(void)
{
    uint64_t seed = 9;
    const struct sizes sizes = {3, 41, 1};
    struct field x = new_field(PLAIT_F64, sizes, APART, 1, &seed);
    struct field y = new_field(PLAIT_F64, sizes, PLAIN, 1, &seed);
    const plait_view mean = new_vector(PLAIT_F64, 1);
    CALL(builtin("copy"), x.view, y.view);
    CALL(builtin("mean"), x.view, mean);
    CALL(builtin("axpbyz"), plait_val(2), x.view, plait_val(1), y.view, x.view);
    double sum = 0;
    for (int e = 0; e < 3 * 41; e++) {
        y.values[e] = x.values[e];
        sum += x.values[e].re;
        x.values[e].re *= 3;
    }
    CHECK(get_number(mean, 0).re == sum / (3 * 41));
    check_field(&x, "x", 0);
    check_field(&y, "y", 0);
}

/* The points of a grid are sites, and a neighbour is the same component of another. */
static void check_grid(enum layout layout)
{
    enum { WIDTH = 13, HEIGHT = 5, INNER = (WIDTH - 2) * HEIGHT };
    uint64_t seed = 11;
    struct field u = new_field(PLAIT_F32, (struct sizes){3, WIDTH * HEIGHT, 1}, layout, 1, &seed);
    struct field v = new_field(PLAIT_F32, (struct sizes){3, INNER, 1}, INTERLEAVED, 1, &seed);
    const plait_shape whole = plait_dense(2, (int64_t[]){WIDTH, HEIGHT});
    const plait_kernel *kernel = compile("kernel slope(in u[3], out v[3]) -> (s) {\n"
                                         "    v = shift(u, 1, 0) - shift(u, -1, 0) + position(1)\n"
                                         "    s = sum(total(v * u)) }");
    const plait_view s = new_vector(PLAIT_F32, 1);
    run_call(true, kernel, VIEWS(plait_grid(u.view, &whole), v.view, s));
    double sum = 0;
    for (int e = 0; e < 3 * INNER; e++) {
        const int row = e / 3 / (WIDTH - 2);
        const struct number *centre = &u.values[e + 3 * (2 * row + 1)];
        v.values[e].re = centre[3].re - centre[-3].re + row;
        sum += v.values[e].re * centre->re;
    }
    CHECK(get_number(s, 0).re == sum);
    check_field(&u, "u", layout);
    check_field(&v, "v", layout);
}

void check_reductions(void)
{
    check_norm_range(PLAIT_F32, 0x1p100);
    check_norm_range(PLAIT_C32, 0x1p-120);
    check_norm_range(PLAIT_C64, 0x1p1000);
    check_norm_range(PLAIT_F64, 0x1p-1000);
    check_reproducible();
    check_undeclared();
    check_grid(INTERLEAVED);
    check_grid(APART);
}
