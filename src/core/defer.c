/* The queue is one sequence. When that ends it runs, as one pass if there is a plan for that. */
#include "core/defer.h"
#include "base/clock.h"
#include "base/settings.h"
#include "core/joined.h"
#include "core/kernel.h"
#include "core/trace.h"

#include <plait/deferred.h>

struct pl_queue {
    struct pl_sequence sequence;
    uint32_t continues; /* a bit for each link that is a later pass of the call before it */
    plait_status lost;  /* of a flush that had nobody to tell */
    int64_t joined_calls, joined_passes;
    struct pl_queue_totals totals;
    struct pl_joins joins;
};

/* Some of the queue, as passes. */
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

/* ---- What is worth deferring ---- */

/* A plan that keeps starting sequences in vain waits only where that cannot be noticed. */
enum { MOST_UNPAID = 16, UNNOTICED = 8 };

static int64_t longest_unjoined(const plait_context *ctx, const struct pl_plan *plan)
{
    const int64_t bytes =
        ctx->backend->unjoined_bytes * (plan->unpaid < MOST_UNPAID ? 1 : UNNOTICED);
    return bytes >> __builtin_ctz((unsigned)pl_element_bytes(plan->facts));
}

static void note_outcome(const plait_context *ctx, const struct pl_sequence *sequence)
{
    struct pl_plan *first = sequence->links[0].plan;
    int slots = 0;
    for (int i = 0; i < sequence->count; i++)
        slots += sequence->links[i].plan->facts->vector_count;
    const bool has_paid = sequence->count > 1 && slots > sequence->vector_count;
    first->unpaid = has_paid ? 0 : first->unpaid + (first->unpaid < MOST_UNPAID);
    first->caller.longest = longest_unjoined(ctx, first);
}

/* ---- Running the queue ---- */

static plait_status run_passes(plait_context *ctx, const struct pl_passes *passes)
{
    struct pl_call call;
    if (passes->count > 1)
        return ctx->backend->run_blocked(ctx->device, passes, PL_RUN);
    struct pl_plan *plan = passes->get(passes, 0, &call);
    return ctx->backend->run(ctx->device, plan, &call, PL_RUN);
}

static plait_status run_untraced(plait_context *ctx, const struct links *links,
                                 struct pl_plan *joined)
{
    return joined ? ctx->backend->run(ctx->device, joined, &links->sequence->call, PL_RUN)
                  : run_passes(ctx, &links->passes);
}

/* As run.c times a call. */
PL_APART plait_status run_traced(plait_context *ctx, const struct links *links,
                                 struct pl_plan *joined)
{
    const struct pl_backend *backend = ctx->backend;
    const struct pl_sequence *sequence = links->sequence;
    plait_status status = backend->wait(ctx->device);
    if (status != PLAIT_OK)
        return status == PLAIT_ERR_UNSUPPORTED ? run_untraced(ctx, links, joined) : status;
    const double start = pl_now();
    status = run_untraced(ctx, links, joined);
    if (status == PLAIT_OK)
        status = backend->wait(ctx->device);
    if (status != PLAIT_OK)
        return status;
    const double seconds = pl_now() - start;
    struct pl_call call;
    struct pl_plan *first = get_pass(&links->passes, 0, &call);
    const char *engine = !backend->engine ? backend->name
                         : joined         ? backend->engine(joined, &sequence->call)
                                          : backend->engine(first, &call);
    int bytes = joined ? joined->facts->bytes : 0;
    for (int i = 0; i < links->passes.count && !joined; i++)
        bytes += sequence->links[links->first + i].plan->facts->bytes;
    pl_trace(joined ? pl_name_sequence(sequence).s : sequence->links[links->first].kernel->name,
             engine, seconds, (double)call.n * (double)call.batch * bytes);
    ctx->queue->totals.seconds += seconds;
    return PLAIT_OK;
}

/* Runs links [first, end): those of one call, or all by a joined plan. */
static plait_status run_links(plait_context *ctx, int first, int end, struct pl_plan *joined)
{
    const struct pl_sequence *sequence = &ctx->queue->sequence;
    const struct links links = {
        {end - first, sequence->links[first].kernel->outline.around != 0, get_pass},
        sequence,
        first};
    return (PL_RARELY(pl_tracing) ? run_traced : run_untraced)(ctx, &links, joined);
}

static plait_status run_sequence(plait_context *ctx)
{
    struct pl_queue *queue = ctx->queue;
    const int count = queue->sequence.count;
    note_outcome(ctx, &queue->sequence);
    struct pl_plan *joined =
        count > 1 ? pl_find_joined(ctx, &queue->joins, &queue->sequence) : NULL;
    if (joined) {
        queue->joined_calls += count;
        queue->joined_passes++;
        return run_links(ctx, 0, count, joined);
    }
    /* Just as the calls would have run. */
    const bool blocks =
        ctx->backend->run_blocked && queue->sequence.call.n > ctx->backend->blocked_length;
    plait_status status = PLAIT_OK;
    for (int first = 0, end; first < count && status == PLAIT_OK; first = end) {
        for (end = first + 1; blocks && end < count && queue->continues >> end & 1;)
            end++;
        status = run_links(ctx, first, end, NULL);
    }
    return status;
}

plait_status pl_run_queue(plait_context *ctx)
{
    struct pl_queue *queue = ctx->queue;
    plait_status status = queue->sequence.count > 0 ? run_sequence(ctx) : PLAIT_OK;
    pl_clear_sequence(&queue->sequence);
    queue->continues = 0;
    ctx->epoch = pl_epoch(ctx);
    if (queue->lost != PLAIT_OK && status == PLAIT_OK)
        status = pl_fail(queue->lost, "deferred calls failed when a kernel was freed");
    queue->lost = PLAIT_OK;
    return status;
}

/* ---- Filling it ---- */

/* Whether a pass may be the first of a sequence. */
static bool can_start(const plait_context *ctx, const struct pl_plan *plan, int64_t n,
                      int64_t batch)
{
    return (double)n * (double)batch > (double)longest_unjoined(ctx, plan) &&
           !pl_writes_scalars(plan->facts);
}

int64_t pl_longest_at_once(const plait_context *ctx, const struct pl_plan *plan)
{
    return ctx->defers && !pl_writes_scalars(plan->facts) ? longest_unjoined(ctx, plan)
                                                          : PL_USUAL_LENGTH;
}

static bool append(plait_context *ctx, const plait_kernel *kernel, struct pl_plan *plan,
                   const struct pl_call *call)
{
    if (!pl_append(&ctx->queue->sequence, kernel, plan, call))
        return false;
    ctx->epoch |= PL_QUEUED;
    ctx->queue->totals.calls++;
    return true;
}

static plait_status defer_pass(plait_context *ctx, const plait_kernel *kernel, struct pl_plan *plan,
                               const struct pl_call *call, bool continues)
{
    const struct pl_sequence *sequence = &ctx->queue->sequence;
    const struct pl_facts *facts = plan->facts;
    const bool is_link = pl_is_link(facts, call);
    plait_status status =
        !is_link || pl_holds_scalars(sequence, facts, call) ? pl_run_queue(ctx) : PLAIT_OK;
    if (status != PLAIT_OK ||
        (is_link && facts->can_skip && ctx->backend->skips && ctx->backend->skips(plan, call)))
        return status;
    if (sequence->count > 0) {
        if (append(ctx, kernel, plan, call)) {
            ctx->queue->continues |= (uint32_t)continues << (sequence->count - 1);
            return pl_writes_scalars(facts) ? pl_run_queue(ctx) : PLAIT_OK;
        }
        status = pl_run_queue(ctx);
    }
    if (status != PLAIT_OK ||
        (is_link && can_start(ctx, plan, call->n, call->batch) && append(ctx, kernel, plan, call)))
        return status;
    return ctx->backend->run(ctx->device, plan, call, PL_RUN);
}

plait_status pl_defer(struct pl_job *job)
{
    plait_context *ctx = job->ctx;
    if (job->passes.count == 0 ||
        (!(ctx->epoch & PL_QUEUED) && !can_start(ctx, job->plans[0][0], job->n, job->batch)))
        return pl_run_passes(job);
    plait_status status = PLAIT_OK;
    if (!pl_has_links(job)) {
        status = pl_run_queue(ctx);
        return status == PLAIT_OK ? pl_run_passes(job) : status;
    }
    for (int64_t i = 0; i < job->passes.count && status == PLAIT_OK; i++) {
        struct pl_call call;
        struct pl_plan *plan = job->passes.get(&job->passes, i, &call);
        status = defer_pass(ctx, job->kernel, plan, &call, i > 0);
    }
    return status;
}

plait_status pl_defer_usual(struct pl_plan *plan, const plait_view *const *args, int64_t n)
{
    struct pl_call call;
    pl_start_call(&call, n, 1, &plan->ctx->origin);
    for (int i = 0; i < plan->pattern->count; i++) {
        const struct pl_expected row = plan->pattern->rows[i];
        const plait_view *view = pl_expected_view(row, args);
        if (!row.length)
            call.vectors[row.slot] = view;
        for (int entry = 0; entry < row.length; entry++) {
            plait_view *scalar = &call.scalars[row.slot + entry - plan->facts->vector_count];
            *scalar = *view;
            scalar->offset += entry;
            scalar->length = 1;
        }
    }
    return defer_pass(plan->ctx, plan->kernel, plan, &call, false);
}

/* ---- The rest of the context ---- */

void pl_forget_sequences(plait_context *ctx, const plait_kernel *kernel)
{
    const plait_status status = pl_flush(ctx);
    if (!ctx->queue)
        return;
    ctx->queue->lost = status;
    ctx->epoch |= status == PLAIT_OK ? 0 : PL_QUEUED;
    pl_drop_joined(ctx, &ctx->queue->joins, kernel);
}

void pl_close_queue(plait_context *ctx)
{
    pl_forget_sequences(ctx, NULL);
    free(ctx->queue);
    free(ctx->watched);
    ctx->queue = NULL;
    ctx->watched = NULL;
}

struct pl_queue_totals pl_queue_totals(const plait_context *ctx)
{
    return ctx->queue ? ctx->queue->totals : (struct pl_queue_totals){0};
}

/* ---- The public functions ---- */

static plait_status set_deferred(plait_context *ctx, bool on)
{
    if (!ctx)
        return pl_null("ctx");
    if (on && !ctx->queue && !(ctx->queue = calloc(1, sizeof *ctx->queue)))
        return pl_out_of_memory();
    if (on)
        ctx->queue->sequence.most_vectors = ctx->backend->joined_vectors;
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
    const plait_status status = ctx ? pl_flush(ctx) : pl_null("ctx");
    if (status == PLAIT_OK && ctx->queue)
        pl_prepare_joined(ctx, &ctx->queue->joins);
    return pl_return(status, "prepare_deferred");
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
