/* Conjugate gradients, twice: with fused kernels, and with plain Level-1 calls. The same source
 * runs on every device, and on any number of ranks. */
#include "poisson.h"

/* Three calls and 11 streams. The scalars never leave the device, so the host queues a step while
 * the one before it runs. */
static int solve_fused(struct poisson *s)
{
    plait_context *ctx = s->ctx;
    plait_view x = s->x, r = s->r, p = s->work[0], q = s->work[1];
    plait_view pq = plait_at(s->scalars, 0);
    plait_view rho = plait_at(s->scalars, 1), rr = plait_at(s->scalars, 2);
    check(plait_transfer(ctx, r, p));
    check(plait_dot(ctx, r, r, rho));

    for (int steps = 1;; steps++) {
        check(plait_readback_start(s->readback, rho));

        poisson_apply(s, p, q);
        check(plait_dot(ctx, p, q, pq));
        check(plait_cg_update(ctx, rho, pq, p, q, x, r, rr));
        check(plait_cg_direction(ctx, rr, rho, r, p));

        plait_view spare = rho;
        rho = rr;
        rr = spare;

        /* The test lags by a step: this waits for the read-back, not for the work after it. */
        double seen = 0;
        check(plait_readback_wait(s->readback, &seen));
        if (!poisson_goes_on(s, steps, seen))
            return steps;
    }
}

/* Six standard Level-1 calls and 14 streams. The host waits for each dot product. */
static int solve_plain(struct poisson *s)
{
    plait_context *ctx = s->ctx;
    plait_view x = s->x, r = s->r, p = s->work[0], q = s->work[1];
    double pq = 0, rr = 0;
    check(plait_transfer(ctx, r, p));
    check(plait_dot(ctx, r, r, plait_f64(&rr, 1)));

    int steps = 0;
    for (; poisson_goes_on(s, steps, rr); steps++) {
        double rho = rr;
        poisson_apply(s, p, q);
        check(plait_dot(ctx, p, q, plait_f64(&pq, 1)));
        check(plait_axpy(ctx, plait_val(rho / pq), p, x));
        check(plait_axpy(ctx, plait_val(-rho / pq), q, r));
        check(plait_dot(ctx, r, r, plait_f64(&rr, 1)));
        check(plait_scal(ctx, plait_val(rr / rho), p));
        check(plait_axpy(ctx, plait_val(1), r, p));
    }
    return steps;
}

int main(int argc, char **argv)
{
    const struct method methods[] = {{"fused", solve_fused}, {"Level 1", solve_plain}};
    return poisson_main(argc, argv, methods, COUNT(methods));
}
