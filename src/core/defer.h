/* Deferred mode: the queue between a call's plan and its run. */
#ifndef PLAIT_CORE_DEFER_H
#define PLAIT_CORE_DEFER_H

#include "core/plan.h"
#include "core/recurring.h"

/* Queues a job that is ready, or runs it after the queue. */
plait_status pl_defer(struct pl_job *job);

/* The same for a call of length n that fits a plan's pattern. */
plait_status pl_defer_usual(struct pl_plan *plan, const plait_view *const *args, int64_t n);

/* The longest usual call that runs at once, if the queue is empty. */
int64_t pl_longest_at_once(const plait_context *ctx, const struct pl_plan *plan);

/* pl_run_passes, in the context's mode. */
static inline plait_status pl_submit(struct pl_job *job)
{
    return job->ctx->defers && job->intent == PL_RUN ? pl_defer(job) : pl_run_passes(job);
}

plait_status pl_run_queue(plait_context *ctx);

/* Comes before all that uses a device's memory other than by a call, or changes how calls run. The
 * queue is then empty, even after a failure. */
static inline plait_status pl_flush(plait_context *ctx)
{
    if (ctx->watched)
        pl_end_watch(ctx);
    return ctx->epoch & PL_QUEUED ? pl_run_queue(ctx) : PLAIT_OK;
}

/* These flush, for a kernel that is being freed, and for a context. A failure is kept for the next
 * flush to return. */
void pl_forget_sequences(plait_context *ctx, const plait_kernel *kernel);
void pl_close_queue(plait_context *ctx);

/* For the trace: the calls that have been queued, and the time that running them took. */
struct pl_queue_totals {
    int64_t calls;
    double seconds;
};

struct pl_queue_totals pl_queue_totals(const plait_context *ctx);

#endif
