/* Conjugate gradients, twice: as three kernels on a grid with ghost cells, and as a plain C loop
 * with Level-1 calls. The same source runs on every device, and on any number of ranks. The calls
 * of a step are bound before the loop, so they are checked once, and read their scalars from where
 * those lie. */
#include "plain_stencil.h"
#include "poisson.h"

static const char laplacian_formula[] = "kernel laplacian(in p, out q) -> (pq) {\n"
                                        "    q = " POISSON_STENCIL "\n"
                                        "    pq = sum(p * q)\n"
                                        "}\n";

/* Three calls and 11 streams. The scalars never leave the device, so the host queues a step while
 * the one before it runs. */
static int solve_fused(struct poisson *s)
{
    static const plait_kernel *laplacian;
    plait_context *ctx = s->ctx;
    if (!laplacian)
        laplacian = compile(ctx, laplacian_formula);

    /* Only the stencil has to keep off the borders. The updates leave their zeros as they are, and
     * are quicker without gaps. */
    plait_view x = s->x, r = s->r, p = s->work[0], q = s->work[1];
    plait_view pq = plait_at(s->scalars, 0);
    plait_view rr[2] = {plait_at(s->scalars, 1), plait_at(s->scalars, 2)};
    check(plait_transfer(ctx, r, p));
    check(plait_dot(ctx, r, r, rr[0]));

    /* The old <r,r> and the new change places at each step. */
    plait_bound *product = BIND_OWN(s, laplacian, poisson_whole(s, p), poisson_interior(s, q), pq);
    plait_bound *update[2], *direction[2];
    for (int old = 0; old < 2; old++) {
        update[old] = BIND(s, "cg_update", rr[old], pq, p, q, x, r, rr[!old]);
        direction[old] = BIND(s, "cg_direction", rr[!old], rr[old], r, p);
    }

    for (int steps = 1, old = 0;; steps++, old = !old) {
        check(plait_readback_start(s->readback, rr[old]));

        poisson_apply(s, p, product);
        check(plait_bound_run(update[old]));
        check(plait_bound_run(direction[old]));

        /* The test lags by a step: this waits for the read-back, not for the work after it. */
        double seen = 0;
        check(plait_readback_wait(s->readback, &seen));
        if (!poisson_goes_on(s, steps, seen))
            return steps;
    }
}

static void apply_plainly(struct poisson *s, plait_view p, plait_view q)
{
    const plait_view from = poisson_whole(s, p), to = poisson_whole(s, q);
    poisson_begin_product(s, p);
    plain_stencil(&s->interior, (const double *)from.data + from.offset,
                  (double *)to.data + to.offset, plait_get_info(s->ctx)->units);
    poisson_end_product(s);
}

/* A stencil, six standard Level-1 calls and 16 streams. The host waits for each dot product. A
 * device cannot run the C loop, and has a formula in its place. */
static int solve_plain(struct poisson *s)
{
    plait_view x = s->x, r = s->r, p = s->work[0], q = s->work[1];
    double pq = 0, rr = 0, alpha = 0, minus_alpha = 0, beta = 0;
    plait_bound *product = p.memory == PLAIT_HOST ? NULL : poisson_bind_product(s, p, q);
    plait_bound *dot_pq = BIND(s, "dot", p, q, plait_f64(&pq, 1));
    plait_bound *dot_rr = BIND(s, "dot", r, r, plait_f64(&rr, 1));
    plait_bound *update_x = BIND(s, "axpy", plait_f64(&alpha, 1), p, x);
    plait_bound *update_r = BIND(s, "axpy", plait_f64(&minus_alpha, 1), q, r);
    plait_bound *scale_p = BIND(s, "scal", plait_f64(&beta, 1), p);
    plait_bound *update_p = BIND(s, "axpy", plait_val(1), r, p);
    check(plait_transfer(s->ctx, r, p));
    check(plait_bound_run(dot_rr));

    int steps = 0;
    for (; poisson_goes_on(s, steps, rr); steps++) {
        double rho = rr;
        if (product)
            poisson_apply(s, p, product);
        else
            apply_plainly(s, p, q);
        check(plait_bound_run(dot_pq));
        alpha = pq != 0 ? rho / pq : 0;
        minus_alpha = -alpha;
        check(plait_bound_run(update_x));
        check(plait_bound_run(update_r));
        check(plait_bound_run(dot_rr));
        beta = rr / rho;
        check(plait_bound_run(scale_p));
        check(plait_bound_run(update_p));
    }
    return steps;
}

int main(int argc, char **argv)
{
    const struct method methods[] = {{"fused", solve_fused}, {"Level 1", solve_plain}};
    return poisson_main(argc, argv, methods, COUNT(methods));
}
