/* The queue is one sequence. When that ends, it runs. */
#include "core/defer.h"
#include "core/kernel.h"
#include "core/sequence.h"

#include <plait/deferred.h>

struct pl_queue {
    struct pl_sequence sequence;
    uint32_t continues; /* a bit for each link that is a later pass of the call before it */
    plait_status lost;  /* of a flush that had nobody to tell */
    int64_t joined_calls, joined_passes;
};

/* ---- One by one ---- */

struct links {
    struct pl_passes passes; /* first, so that it leads here */
    const struct pl_sequence *sequence;
    int first;
};

static struct pl_plan *get_pass(const struct pl_passes *passes, int64_t number,
                                struct pl_call *call)
{
    const struct links *links = (const struct links *)passes;
    pl_get_link(links->sequence, links->first + (int)number, call);
    return links->sequence->links[links->first + number].plan;
}

/* Just as the calls would have run. */
static plait_status run_links(plait_context *ctx)
{
    const struct pl_sequence *sequence = &ctx->queue->sequence;
    const struct pl_backend *backend = ctx->backend;
    const bool blocks = backend->run_blocked && sequence->call.n > backend->blocked_length;
    plait_status status = PLAIT_OK;
    for (int first = 0, end; first < sequence->count && status == PLAIT_OK; first = end) {
        for (end = first + 1; blocks && end < sequence->count && ctx->queue->continues >> end & 1;)
            end++;
        const struct links links = {
            {end - first, sequence->links[first].kernel->outline.around != 0, get_pass},
            sequence,
            first};
        struct pl_call call;
        status = end - first > 1
                     ? backend->run_blocked(ctx->device, &links.passes, PL_RUN)
                     : backend->run(ctx->device, get_pass(&links.passes, 0, &call), &call, PL_RUN);
    }
    return status;
}

/* ---- The queue ---- */

plait_status pl_run_queue(plait_context *ctx)
{
    struct pl_queue *queue = ctx->queue;
    plait_status status = run_links(ctx);
    pl_clear_sequence(&queue->sequence);
    queue->continues = 0;
    if (queue->lost != PLAIT_OK && status == PLAIT_OK)
        status = pl_fail(queue->lost, "deferred calls failed when a kernel was freed");
    queue->lost = PLAIT_OK;
    return status;
}

static plait_status defer_pass(plait_context *ctx, const plait_kernel *kernel, struct pl_plan *plan,
                               const struct pl_call *call, bool continues)
{
    struct pl_sequence *sequence = &ctx->queue->sequence;
    const struct pl_facts *facts = plan->facts;
    const bool is_link = pl_is_link(facts, call), ends = pl_writes_scalars(facts);
    if (is_link && sequence->count > 0 && !pl_holds_scalars(sequence, facts, call) &&
        pl_append(sequence, kernel, plan, call)) {
        ctx->queue->continues |= (uint32_t)continues << (sequence->count - 1);
        return ends ? pl_run_queue(ctx) : PLAIT_OK;
    }
    const plait_status status = pl_run_queue(ctx);
    if (status != PLAIT_OK || (is_link && !ends && pl_append(sequence, kernel, plan, call)))
        return status;
    return ctx->backend->run(ctx->device, plan, call, PL_RUN);
}

plait_status pl_defer(struct pl_job *job)
{
    plait_status status = PLAIT_OK;
    if (job->passes.count > 0 && !pl_has_links(job)) {
        status = pl_run_queue(job->ctx);
        return status == PLAIT_OK ? pl_run_passes(job) : status;
    }
    for (int64_t i = 0; i < job->passes.count && status == PLAIT_OK; i++) {
        struct pl_call call;
        struct pl_plan *plan = job->passes.get(&job->passes, i, &call);
        status = defer_pass(job->ctx, job->kernel, plan, &call, i > 0);
    }
    return status;
}

void pl_forget_sequences(plait_context *ctx, const plait_kernel *kernel)
{
    (void)kernel;
    if (ctx->queue)
        ctx->queue->lost = pl_run_queue(ctx);
}

void pl_close_queue(plait_context *ctx)
{
    pl_flush(ctx);
    free(ctx->queue);
    ctx->queue = NULL;
}

/* ---- The public functions ---- */

static plait_status set_deferred(plait_context *ctx, bool on)
{
    if (!ctx)
        return pl_null("ctx");
    if (on && !ctx->queue && !(ctx->queue = calloc(1, sizeof *ctx->queue)))
        return pl_out_of_memory();
    const plait_status status = on ? PLAIT_OK : pl_flush(ctx);
    if (ctx->defers != on)
        ctx->epoch = pl_serial();
    ctx->defers = on;
    return status;
}

plait_status plait_set_deferred(plait_context *ctx, int on)
{
    return pl_return(set_deferred(ctx, on), "set_deferred");
}

plait_status plait_flush(plait_context *ctx)
{
    return pl_return(ctx ? pl_flush(ctx) : pl_null("ctx"), "flush");
}

plait_status plait_prepare_deferred(plait_context *ctx)
{
    return pl_return(ctx ? pl_flush(ctx) : pl_null("ctx"), "prepare_deferred");
}

plait_status plait_get_deferral(plait_context *ctx, plait_deferral *deferral)
{
    if (!ctx || !deferral)
        return pl_blame(pl_null(ctx ? "deferral" : "ctx"), "get_deferral");
    *deferral = (plait_deferral){.on = ctx->defers};
    if (ctx->queue) {
        deferral->queued = ctx->queue->sequence.count;
        deferral->joined_calls = ctx->queue->joined_calls;
        deferral->joined_passes = ctx->queue->joined_passes;
    }
    return PLAIT_OK;
}
