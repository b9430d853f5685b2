/* Calls on grids of random shapes and layouts. */
#include "grids.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_BATCH = 4, LIST = 11 };

static int trials(int on_the_cpu)
{
    return device.is_cpu ? on_the_cpu : 20;
}

/* A trial's operands are all interiors, or else anything. */
static struct field *operand(plait_type type, struct box box, int trial, enum layout widest)
{
    return new_field(type, box,
                     trial % 4 == 3           ? INTERIOR
                     : random_below(&seed, 7) ? widest
                                              : PLAIN);
}

static void test_update(plait_type type, int trial)
{
    const struct box box = random_box(trial);
    const struct field *x = operand(type, box, trial, ANY_INPUT),
                       *y = operand(type, box, trial, ANY_OUTPUT),
                       *z = operand(type, box, trial, ANY_OUTPUT);
    double dots[MOST_BATCH], norms[MOST_BATCH], most[MOST_BATCH];
    RUN("kernel mix(scalar a, in x, inout y, out z) -> (d, s, most) {\n"
        "    y += a * x; z = x - y; d = sum(re(x) * re(y)); s = norm(z); most = max(re(z)) + n\n}",
        plait_val(2), x->view, y->view, z->view, plait_f64(dots, box.batch),
        plait_f64(norms, box.batch), plait_f64(most, box.batch));
    for (int64_t m = 0; m < box.batch; m++) {
        double dot = 0, squares = 0, largest = -INFINITY;
        for (int64_t i = 0; i < box.points; i++) {
            const struct number a = *at(x, m, i);
            struct number *b = at(y, m, i), *c = at(z, m, i);
            *b = (struct number){b->re + 2 * a.re, b->im + 2 * a.im};
            *c = (struct number){a.re - b->re, a.im - b->im};
            dot += a.re * b->re;
            squares += c->re * c->re + c->im * c->im;
            largest = fmax(largest, c->re);
        }
        CHECKF(dots[m] == dot && near_real(norms[m], sqrt(squares), 1e-13 * sqrt(squares)) &&
                   most[m] == largest + (double)box.points,
               "trial %d: %g, %g and %g", trial, dots[m], norms[m], most[m]);
    }
    check_field(x, "x", trial), check_field(y, "y", trial), check_field(z, "z", trial);
    free_fields();
}

/* The loops that were compiled ahead, and a bound call that outlives its shapes. */
static void test_built_ins(int trial)
{
    const struct box box = random_box(trial);
    struct field *x = operand(PLAIT_F64, box, trial, ANY_INPUT),
                 *y = operand(PLAIT_F64, box, trial, ANY_OUTPUT);
    const plait_shape shapes[] = {x->shape, y->shape};
    const plait_kernel *axpy;
    plait_bound *bound;
    double dots[MOST_BATCH];
    require_ok(plait_find_kernel("axpy", &axpy));
    require_ok(
        plait_bind(device.ctx, axpy, (plait_view[]){plait_val(3), x->view, y->view}, 3, &bound));
    x->shape = y->shape = (plait_shape){0};
    CHECK_OK(plait_bound_run(bound));
    plait_bound_free(bound);
    x->shape = shapes[0], y->shape = shapes[1];
    CHECK_OK(plait_dot(device.ctx, x->view, y->view, plait_f64(dots, box.batch)));
    for (int64_t m = 0; m < box.batch; m++) {
        double dot = 0;
        for (int64_t i = 0; i < box.points; i++) {
            at(y, m, i)->re += 3 * at(x, m, i)->re;
            dot += at(x, m, i)->re * at(y, m, i)->re;
        }
        CHECKF(dots[m] == dot, "trial %d: the dot is %g, not %g", trial, dots[m], dot);
    }
    check_field(y, "y", trial);
    free_fields();
}

/* Points are numbered with axis 0 fastest, however they lie. A NaN counts only in first place. */
static void test_numbers(int trial)
{
    const struct box box = random_box(trial);
    const struct field *x = operand(PLAIT_F64, box, trial, ANY_INPUT),
                       *y = operand(PLAIT_F64, box, trial, ANY_OUTPUT);
    int64_t found[MOST_BATCH];
    RUN("kernel number(in x, out y) -> (at) { y = position; at = argmax(sqrt(x + 6)) }", x->view,
        y->view, plait_i64(found, box.batch));
    for (int64_t m = 0; m < box.batch; m++) {
        int64_t best = 0;
        for (int64_t i = 0; i < box.points; i++) {
            at(y, m, i)->re = (double)i;
            best = at(x, m, i)->re > at(x, m, best)->re && at(x, m, 0)->re >= -6 ? i : best;
        }
        CHECKF(found[m] == best, "trial %d: position %lld, not %lld", trial, (long long)found[m],
               (long long)best);
    }
    check_field(y, "y", trial);
    free_fields();
}

static void test_lists(int trial)
{
    struct box box = random_box(trial);
    box.batch = 1;
    const struct field *w = operand(PLAIT_F64, box, trial, ANY_OUTPUT), *v[LIST];
    plait_view views[LIST];
    double dots[LIST];
    for (int k = 0; k < LIST; k++)
        views[k] = (v[k] = operand(PLAIT_F64, box, trial, ANY_INPUT))->view;
    RUN("kernel fold(in v[k], inout w) { w += total(v[k]) * largest(v[k]) }",
        plait_list(views, LIST), w->view);
    RUN("kernel dots(in v[k], in w) -> (d[k]) { d[k] = sum(v[k] * w) }", plait_list(views, LIST),
        w->view, plait_f64(dots, LIST));
    for (int64_t i = 0; i < box.points; i++) {
        double total = 0, largest = -INFINITY;
        for (int k = 0; k < LIST; k++)
            total += at(v[k], 0, i)->re, largest = fmax(largest, at(v[k], 0, i)->re);
        at(w, 0, i)->re += total * largest;
        for (int k = 0; k < LIST; k++)
            dots[k] -= at(v[k], 0, i)->re * at(w, 0, i)->re;
    }
    for (int k = 0; k < LIST; k++)
        CHECKF(dots[k] == 0, "trial %d: dot %d is off by %g", trial, k, dots[k]);
    check_field(w, "w", trial);
    free_fields();
}

static void test_gather(int trial)
{
    struct box box = random_box(trial);
    box.batch = 1;
    const struct field *y = operand(PLAIT_F64, box, trial, ANY_OUTPUT),
                       *x = new_field(PLAIT_F64, box_of(1, (int64_t[]){7}, 1), PLAIN);
    int32_t *indices = require_memory((size_t)box.points * sizeof *indices);
    for (int64_t i = 0; i < box.points; i++)
        *at(y, 0, i) = *at(x, 0, indices[i] = (int32_t)random_below(&seed, 7));
    RUN("kernel take(index i, in x[i], out y) { y = x[i] }",
        put_bytes(PLAIT_I32, box.points, indices), x->view, y->view);
    check_field(y, "y", trial);
    free(indices);
    free_fields();
}

/* Sums that round: the same at any thread count, and in reproducible mode as for a dense copy. */
static void test_bits(int trial, bool reproducible)
{
    static const char rounds[] = "kernel rounds(in x) -> (s) { s = sum(1 / (x + 7.3)) }";
    struct box box = random_box(trial);
    box.batch = 1;
    const struct field *x = operand(PLAIT_F64, box, trial, ANY_INPUT);
    const plait_view dense = new_vector(PLAIT_F64, box.points);
    double sums[3];
    require_ok(plait_set_reproducible(device.ctx, reproducible));
    CHECK_OK(plait_copy(device.ctx, x->view, dense));
    RUN(rounds, dense, plait_f64(&sums[0], 1));
    for (int threads = 1; threads <= 2; threads++) {
        require_ok(plait_set_threads(2 * threads - 1));
        RUN(rounds, x->view, plait_f64(&sums[threads], 1));
    }
    CHECKF(sums[1] == sums[2] && near_real(sums[1], sums[0], reproducible ? 0 : 1e-12 * sums[0]),
           "trial %d: %a, %a and %a", trial, sums[0], sums[1], sums[2]);
    require_ok(plait_set_reproducible(device.ctx, false));
    free_fields();
}

/* A built-in has a compiled loop for rows, and the same formula is interpreted a row at a time.
 * Some rows have squares that overflow, or are all zeros. */
static void test_engines(int trial)
{
    static const char *const names[] = {"dot", "nrm2", "asum"};
    const plait_type type = trial % 3 ? PLAIT_F64 : PLAIT_F32;
    struct box box = random_box(trial);
    box.batch = 1;
    const struct field *x = new_field(type, box, INTERIOR);
    const plait_shape odd =
        plait_subgrid(x->shape, box.axes - 1, box.extent[box.axes - 1] / 2, 1, 1);
    const double scales[] = {1, 0, type == PLAIT_F64 ? 1e200 : 1e30};
    CHECK_OK(plait_scal(device.ctx, plait_val(0.1), x->view));
    for (int k = 0; k < COUNT(names); k++) {
        const plait_kernel *kernels[2];
        double got[2][1]; /* room for either type */
        require_ok(plait_find_kernel(names[k], &kernels[0]));
        require_ok(plait_compile(device.ctx, plait_kernel_formula(kernels[0]), NULL, &kernels[1]));
        if (k == 1)
            CHECK_OK(plait_scal(device.ctx, plait_val(scales[trial / 3 % 3]),
                                plait_grid(x->view, &odd)));
        for (int e = 0; e < 2; e++) {
            const plait_view args[] = {x->view, x->view, plait_host(type, got[e], 1)};
            CHECK_OK(plait_run(device.ctx, kernels[e], args + (k > 0), 3 - (k > 0)));
        }
        const double own = load_number(type, got[0], 0).re, other = load_number(type, got[1], 0).re;
        CHECKF(own == other && isfinite(own), "trial %d: %s gives %a and %a", trial, names[k], own,
               other);
        plait_kernel_free(kernels[1]);
    }
    free_fields();
}

static void test_no_points(void)
{
    const plait_view v = put_filled(PLAIT_F64, 8, 1);
    const plait_shape none = plait_interior(plait_dense(2, (int64_t[]){4, 2}), 1);
    double dot = 5;
    CHECK_OK(plait_dot(device.ctx, plait_grid(v, &none), plait_grid(v, &none), plait_f64(&dot, 1)));
    CHECK(dot == 0);
    free_vectors();
}

void test_values(void)
{
    for (int trial = 0; trial < trials(120); trial++) {
        test_update(trial % 5 == 0 && device.is_cpu ? PLAIT_C32 : PLAIT_F64, trial);
        test_built_ins(trial);
        test_numbers(trial);
    }
    for (int trial = 0; trial < trials(40); trial++) {
        test_gather(trial);
        test_bits(trial, false);
        test_bits(trial, true);
    }
    for (int trial = 0; trial < 12; trial++)
        test_lists(trial);
    for (int trial = 0; trial < 90 && device.is_cpu; trial++)
        test_engines(trial);
    test_no_points();
}
