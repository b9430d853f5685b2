/* `shift` and `position(d)`: values on random grids, and what is refused. */
#include "grids.h"

#include <math.h>
#include <plait/deferred.h>

static struct box grown(struct box box, const int64_t *by)
{
    for (int d = 0; d < box.axes; d++)
        box.extent[d] += by[d];
    return box_of(box.axes, box.extent, box.batch);
}

static struct box box_with(int axes, int trial)
{
    struct box box = random_box(trial);
    return box_of(box.axes > axes ? box.axes : axes, box.extent, box.batch);
}

/* The element of `u` at an offset from a point of the call. */
static double beside(const struct field *u, const struct box *box, int64_t m, int64_t point,
                     const int64_t *by)
{
    int64_t where[PLAIT_MAX_AXES];
    for (int d = 0; d < PLAIT_MAX_AXES; d++)
        where[d] = coordinate(box, point, d) + by[d];
    return at_coordinates(u, m, where)->re;
}

#define AXES(...) ((const int64_t[PLAIT_MAX_AXES]){__VA_ARGS__})

/* Each input has its own ghost cells, or on odd trials those of the furthest neighbour. */
static void test_neighbours(int trial)
{
    const struct box box = box_with(3, trial);
    const bool even = trial % 2 == 0;
    const enum layout layout = trial % 4 == 3 ? INTERIOR : ANY_INPUT;
    const struct field *u = new_field(PLAIT_F64, grown(box, even ? AXES(3, 1, 1) : AXES(4, 2, 2)),
                                      layout),
                       *v = new_field(PLAIT_F64, grown(box, even ? AXES(0, 1) : AXES(4, 2, 2)),
                                      trial % 5 ? layout : PLAIN),
                       *q = new_field(PLAIT_F64, box, trial % 4 == 3 ? INTERIOR : ANY_OUTPUT);
    double sums[4];
    RUN("const far = 2\n"
        "function slope(f, h) = shift(f, h) - shift(f, -1, 0)\n"
        "kernel stencil(in u, in v, out q) -> (s) {\n"
        "    let w = v\n"
        "    q = slope(u, far) + 3 * shift(u, 0, -1, 1) + 5 * shift(w, 0, 1) + 7 * shift(v, 0)\n"
        "    s = sum(u * q)\n}",
        u->view, v->view, q->view, plait_f64(sums, box.batch));
    const int64_t i = even ? 1 : 2, k = !even, vi = even ? 0 : 2;
    for (int64_t m = 0; m < box.batch; m++) {
        for (int64_t p = 0; p < box.points; p++) {
            at(q, m, p)->re = beside(u, &box, m, p, AXES(i + 2, 1, k)) -
                              beside(u, &box, m, p, AXES(i - 1, 1, k)) +
                              3 * beside(u, &box, m, p, AXES(i, 0, k + 1)) +
                              5 * beside(v, &box, m, p, AXES(vi, k + 1, k)) +
                              7 * beside(v, &box, m, p, AXES(vi, k, k));
            sums[m] -= beside(u, &box, m, p, AXES(i, 1, k)) * at(q, m, p)->re;
        }
        CHECKF(sums[m] == 0, "trial %d: the sum is off by %g", trial, sums[m]);
    }
    check_field(q, "q", trial);
    free_fields();
}

/* They are the grid's own, whatever the offset of plain positions. */
static void test_coordinates(int trial)
{
    const struct box box = box_with(4, trial);
    const struct field *q = new_field(PLAIT_C64, box, ANY_OUTPUT);
    require_ok(plait_set_position_offset(device.ctx, trial));
    RUN("kernel place(out q) {\n"
        "    q = complex(position(0) + 2^16 * position(1) + 2^24 * position(2) + 2^32 * position(3),"
        " position)\n}",
        q->view);
    require_ok(plait_set_position_offset(device.ctx, 0));
    for (int64_t i = 0; i < box.points * box.batch; i++) {
        const int64_t p = i % box.points;
        const int64_t all = coordinate(&box, p, 0) + (coordinate(&box, p, 1) << 16) +
                            (coordinate(&box, p, 2) << 24) + (coordinate(&box, p, 3) << 32);
        *at(q, i / box.points, p) = (struct number){(double)all, (double)(p + trial)};
    }
    check_field(q, "q", trial);
    free_fields();
}

/* More members than one pass takes, and no vector without ghost cells. */
static void test_list(int trial)
{
    enum { LIST = 10 };
    struct box box = box_with(2, trial);
    box.batch = 1;
    const struct field *v[LIST];
    plait_view views[LIST];
    double sums[LIST], folded = 0;
    for (int k = 0; k < LIST; k++)
        views[k] = (v[k] = new_field(PLAIT_F64, grown(box, AXES(0, 1)), ANY_INPUT))->view;
    RUN("kernel rough(in v[k]) -> (s[k]) { s[k] = sum(abs2(shift(v[k], 0, 1) - v[k])) }",
        plait_list(views, LIST), plait_f64(sums, LIST));
    RUN("kernel top(in v[k]) -> (s) { s = sum(largest(shift(v[k], 0, 1)) * position(0)) }",
        plait_list(views, LIST), plait_f64(&folded, 1));
    for (int64_t p = 0; p < box.points; p++) {
        double largest = -INFINITY;
        for (int k = 0; k < LIST; k++) {
            const double next = beside(v[k], &box, 0, p, AXES(0, 1));
            sums[k] -= pow(next - beside(v[k], &box, 0, p, AXES(0)), 2);
            largest = fmax(largest, next);
        }
        folded -= largest * (double)coordinate(&box, p, 0);
    }
    for (int k = 0; k < LIST; k++)
        CHECKF(sums[k] == 0 && folded == 0, "trial %d: off by %g and %g", trial, sums[k], folded);
    free_fields();
}

static plait_status try(const char *formula, plait_view p, plait_view q)
{
    return plait_run(device.ctx, kernel_of(formula), (plait_view[]){p, q}, 2);
}

static void test_ghost_cells(void)
{
    static const char line[] =
        "kernel line(in p, out q) { q = 2 * p - shift(p, -1) - shift(p, 1) }",
                      plane[] =
                          "kernel plane(in p, out q) { q = shift(p, -1, 0) + shift(p, 1, 2) }";
    const struct field *p = new_field(PLAIT_F64, box_of(1, AXES(12), 1), PLAIN),
                       *q = new_field(PLAIT_F64, box_of(1, AXES(10), 1), PLAIN);
    const plait_shape big = plait_dense(2, AXES(4, 3)), small = plait_dense(2, AXES(2, 2));
    CHECK_OK(try(line, p->view, q->view));
    for (int i = 0; i < 10; i++)
        q->values[i].re = 2 * p->values[i + 1].re - p->values[i].re - p->values[i + 2].re;
    CHECK_OK(try(line, plait_slice(p->view, 0, 2, 1), plait_slice(q->view, 0, 0, 1)));
    check_refusal(try(line, plait_slice(p->view, 0, 10, 1), q->view), PLAIT_ERR_ARGUMENT,
                  "'p' has length 10, but needs length 12: the call's 10, with ghost cells");
    check_refusal(try(line, p->view, plait_slice(q->view, 0, 8, 1)), PLAIT_ERR_ARGUMENT,
                  "'p' has length 12, but needs length 10");
    check_refusal(try(line, p->view, plait_slice(p->view, 1, 10, 1)), PLAIT_ERR_OVERLAP,
                  "'q' is an output that overlaps 'p'");
    check_refusal(try(plane, p->view, q->view), PLAIT_ERR_ARGUMENT,
                  "'q' has length 10, but the formula has 2 axes");
    check_refusal(try(plane, plait_grid(p->view, &big), plait_grid(q->view, &small)),
                  PLAIT_ERR_ARGUMENT,
                  "'p' has the shape 4 x 3, but needs the shape 4 x 4: the call's 2 x 2, with "
                  "ghost cells (0 before and 2 after along axis 1)");
    check_refusal(try(plane, plait_grid(p->view, &big), q->view), PLAIT_ERR_ARGUMENT,
                  "'q' has length 10, but needs the shape 2 x 1: that of 'p' without its ghost");
    check_refusal(try(plane, plait_grid(p->view, &(plait_shape){2, 0, {4, 1}, {1, 4}}), q->view),
                  PLAIT_ERR_ARGUMENT, "its ghost cells along axis 1 are 2 already");
    check_field(p, "p", 0), check_field(q, "q", 0);

    plait_cost cost;
    CHECK_OK(plait_kernel_cost(kernel_of(plane), PLAIT_F64, 0, &cost));
    CHECK(cost.reads == 1 && cost.writes == 1 && plait_kernel_axes(kernel_of(plane)) == 2);
    int64_t before[PLAIT_MAX_AXES], after[PLAIT_MAX_AXES];
    CHECK_OK(plait_kernel_ghosts(kernel_of(plane), 0, before, after));
    CHECK(before[0] == 1 && after[0] == 1 && before[1] == 0 && after[1] == 2 && after[2] == 0);
    CHECK(plait_kernel_ghosts(kernel_of(plane), 2, before, after) == PLAIT_ERR_ARGUMENT);
    free_fields();
}

/* A neighbour is read only after the deferred call that writes it. */
static void test_deferred(void)
{
    const struct field *p = new_field(PLAIT_F64, box_of(1, AXES(41), 1), PLAIN),
                       *q = new_field(PLAIT_F64, box_of(1, AXES(40), 1), PLAIN);
    CHECK_OK(plait_set_deferred(device.ctx, 1));
    CHECK_OK(plait_scal(device.ctx, plait_val(2), plait_slice(p->view, 0, 40, 1)));
    CHECK_OK(try("kernel next(in p, out q) { q = shift(p, 1) * position(0) }", p->view, q->view));
    CHECK_OK(plait_scal(device.ctx, plait_val(3), q->view));
    CHECK_OK(plait_set_deferred(device.ctx, 0));
    for (int i = 0; i < 40; i++)
        q->values[i].re = (i < 39 ? 6 : 3) * i * p->values[i + 1].re;
    check_field(q, "q", 0);
    free_fields();
}

static void test_formulas(void)
{
    static const struct {
        const char *formula, *words;
    } cases[] = {
        {"kernel k(inout u) { u = shift(u, 1) }", "'u' is an output, whose neighbours change"},
        {"kernel k(in a, out q) { q = shift(a * a, 1) }", "takes an input vector by its name"},
        {"kernel k(scalar a, out q) { q = shift(a, 1) }", "takes an input vector by its name"},
        {"kernel k(index i, in a[i], out q) { q = shift(a[i], 1) }", "'a' is indexed"},
        {"kernel k(in a, out q) { q = shift(a) }", "an offset for each of 1 to 4 axes"},
        {"kernel k(in a, out q) { q = shift(a, 0, 0, 0, 0, 1) }", "each of 1 to 4 axes"},
        {"kernel k(in a, out q) { q = shift(a, 0.5) }", "an offset of 'shift' is a whole number"},
        {"kernel k(in a, out q) { q = shift(a, 1e10) }", "of at most 2^30"},
        {"kernel k(scalar s, in a, out q) { q = shift(a, s) }", "an offset of 'shift'"},
        {"kernel k(out q) { q = position(4) }", "'position' takes an axis"},
        {"kernel k(out q) { q = position(-1) }", "'position' takes an axis"},
        {"kernel k(out q) { q = position() }", "'position' takes an axis"},
        {"kernel k(scalar a) -> (r) { r = sum(position(0)) }", "the kernel has none"},
        {"const c = shift(1, 1)\nkernel k(out q) { q = c }", "a constant cannot use 'shift'"},
        {"kernel k(in a, out q) { q = shfit(a, 1) }", "'shift'"},
        {"kernel k(in a, out q) { q = roll(a, 1) }", "shift(u, -1)"},
        {"kernel k(in a, out q) { q = a[i - 1] }", "shift("},
        {"function f(u, i) = shift(u, i, 1) + shift(u, i, 2) + shift(u, i, 3) + shift(u, i, 4)\n"
         "function g(u) = f(u, 1) + f(u, 2) + f(u, 3) + f(u, 4)\n"
         "kernel k(in a, in b, in c, in d, out q) { q = g(a) + g(b) + g(c) + g(d) }",
         "more than 64 operands, as each neighbour counts as one"}};
    const plait_kernel *kernel;
    for (int i = 0; i < COUNT(cases); i++)
        check_refusal(plait_compile(device.ctx, cases[i].formula, NULL, &kernel), PLAIT_ERR_FORMULA,
                      cases[i].words);
}

void test_stencils(void)
{
    for (int trial = 0; trial < (device.is_cpu ? 80 : 20); trial++) {
        test_neighbours(trial);
        test_coordinates(trial);
    }
    for (int trial = 0; trial < 9; trial++)
        test_list(trial);
    test_ghost_cells();
    test_deferred();
    test_formulas();
}
