/* Deferred mode: the queue between a call's plan and its run. */
#ifndef PLAIT_CORE_DEFER_H
#define PLAIT_CORE_DEFER_H

#include "core/plan.h"

/* Queues a job that is ready, or runs it after the queue. */
plait_status pl_defer(struct pl_job *job);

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
    return ctx->queue ? pl_run_queue(ctx) : PLAIT_OK;
}

/* These flush, for a kernel that is being freed, and for a context. A failure is kept for the next
 * flush to return. */
void pl_forget_sequences(plait_context *ctx, const plait_kernel *kernel);
void pl_close_queue(plait_context *ctx);

#endif
