/* Pipelined conjugate gradients, after Ghysels and Vanroose. A step has one global reduction where
 * CG has two, and that one travels while the matrix is applied. */
#include "poisson.h"

/* All the vector work of a step, in one pass of 13 streams. The recurrences keep w = A r, s = A p
 * and z = A s, given q = A w. The scalars start the first step as <r,r>, <w,r>, 0 and 0. */
static const char step_formula[] =
    "kernel step(inout scalar rr, inout scalar wr, inout scalar last_rr, inout scalar last_ps,\n"
    "            in q, inout z, inout s, inout p, inout x, inout r, inout w) {\n"
    "    let beta = last_rr != 0 ? rr / (last_rr != 0 ? last_rr : 1) : 0\n"
    "    let ps = wr - beta * beta * last_ps\n"
    "    let alpha = ps != 0 ? rr / (ps != 0 ? ps : 1) : 0\n"
    "    z = q + beta * z\n"
    "    s = w + beta * s\n"
    "    p = r + beta * p\n"
    "    x += alpha * p\n"
    "    r -= alpha * s\n"
    "    w -= alpha * z\n"
    "    last_rr = rr\n"
    "    last_ps = ps\n"
    "    rr = sum(r * r)\n"
    "    wr = sum(w * r)\n"
    "}\n";

static int solve(struct poisson *s)
{
    static const plait_kernel *step;
    plait_context *ctx = s->ctx;
    if (!step)
        step = compile(ctx, step_formula);

    plait_view r = s->r, w = s->work[0], q = s->work[1];
    plait_view z = s->work[2], ap = s->work[3], p = s->work[4];
    plait_view rr = plait_at(s->scalars, 0), wr = plait_at(s->scalars, 1);
    plait_view last_rr = plait_at(s->scalars, 2), last_ps = plait_at(s->scalars, 3);
    plait_view args[] = {rr, wr, last_rr, last_ps, q, z, ap, p, s->x, r, w};
    plait_bound *update = poisson_bind(s, step, args, COUNT(args));
    plait_bound *product = poisson_bind_product(s, w, q);
    poisson_apply(s, r, poisson_bind_product(s, r, w));
    poisson_apply(s, w, product);
    check(plait_dot(ctx, r, r, rr));
    check(plait_dot(ctx, w, r, wr));

    for (int steps = 1;; steps++) {
        check(plait_readback_start(s->readback, rr));

        check(plait_reduce_defer(ctx));
        check(plait_bound_run(update)); /* the vectors are new after this, */
        check(plait_reduce_begin(ctx));
        poisson_apply(s, w, product);
        check(plait_reduce_end(ctx)); /* and the scalars after this */

        double seen = 0;
        check(plait_readback_wait(s->readback, &seen));
        if (!poisson_goes_on(s, steps, seen))
            return steps;
    }
}

int main(int argc, char **argv)
{
    return poisson_main(argc, argv, &(struct method){"pipelined", solve}, 1);
}
