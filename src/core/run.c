/* A call flows straight down: check, plan, run. One that fits a plan's pattern has had the first
 * two steps already. */
#include "core/run.h"
#include "base/clock.h"
#include "base/settings.h"
#include "core/defer.h"
#include "core/indices.h"
#include "core/plan.h"
#include "core/trace.h"

static int miss(const struct pl_caller *caller, const plait_view *const *args)
{
    const struct pl_plan *plan = (const struct pl_plan *)caller;
    return (int)pl_run(plan->ctx, plan->kernel, args, 0);
}

/* From now on, calls of this signature that fit its pattern need no other checks. */
static void trust_pattern(const struct pl_job *job)
{
    struct pl_plan *plan = job->passes.count == 1 ? job->plans[0][0] : NULL;
    if (!plan || !plan->pattern || pl_tracing || pl_is_collective(job) ||
        job->options & PL_OWN_CALL)
        return;
    plan->caller.miss = miss;
    plan->unpaid = plan->epoch == pl_epoch(job->ctx) ? plan->unpaid : 0;
    plan->caller.longest = pl_longest_at_once(job->ctx, plan);
    plan->ctx = job->ctx;
    plan->kernel = job->kernel;
    plan->epoch = pl_epoch(job->ctx);
}

plait_status pl_make_ready(struct pl_job *job)
{
    job->states = NULL;
    if (job->epoch == pl_epoch(job->ctx))
        return PLAIT_OK;
    plait_status status = pl_plan_job(job);
    if (status == PLAIT_OK)
        status = pl_check_indices(job);
    if (status == PLAIT_OK) {
        trust_pattern(job);
        job->epoch = pl_epoch(job->ctx);
    }
    return status;
}

static plait_status run(struct pl_job *job)
{
    if (pl_is_collective(job))
        return job->ctx->collective->run(job);
    plait_status status = pl_make_ready(job);
    return status == PLAIT_OK ? pl_submit(job) : status;
}

/* The time leaves out earlier work in the queue, and making plans. A stream that is being captured
 * cannot be waited for, and its calls are not counted. Deferred calls are when they run. */
PL_APART plait_status run_traced(struct pl_job *job)
{
    plait_context *ctx = job->ctx;
    plait_status status = ctx->backend->wait(ctx->device);
    if (status != PLAIT_OK)
        return status == PLAIT_ERR_UNSUPPORTED ? run(job) : status;
    if (!ctx->collective && job->epoch != pl_epoch(ctx))
        pl_plan_job(job); /* if it fails, so does the call */
    double start = pl_now();
    const struct pl_queue_totals before = pl_queue_totals(ctx);
    status = run(job);
    if (status == PLAIT_OK)
        status = ctx->backend->wait(ctx->device);
    if (status != PLAIT_OK)
        return status;
    const struct pl_queue_totals after = pl_queue_totals(ctx);
    const double seconds = pl_now() - start - (after.seconds - before.seconds);
    if (after.calls == before.calls)
        pl_trace(job->kernel->name, pl_job_engine(job), seconds, pl_job_bytes(job));
    pl_watch(job);
    return status;
}

plait_status pl_run_job(struct pl_job *job)
{
    if (!job->ctx)
        return pl_blame(pl_null("ctx"), job->kernel->name);
    return pl_return(pl_tracing && job->intent == PL_RUN ? run_traced(job) : run(job),
                     job->kernel->name);
}

PL_APART plait_status check_and_run(plait_context *ctx, const plait_kernel *kernel,
                                    const plait_view *const *args, enum pl_intent intent,
                                    int options)
{
    struct pl_job job;
    pl_start_job(&job, ctx, kernel, args, intent, options);
    return pl_run_job(&job);
}

/* A plan that takes the call moves to the front, where pl_usual_plan finds it. */
plait_status pl_run(plait_context *ctx, const plait_kernel *kernel, const plait_view *const *args,
                    int options)
{
    struct pl_plan **first = ctx ? pl_plans_of(ctx, kernel) : NULL;
    struct pl_operands operands;
    for (struct pl_plan **link = first, *plan; link && (plan = *link); link = &plan->next) {
        if (plan->epoch != pl_epoch(ctx) || !pl_fits_pattern(plan->pattern, args, &operands))
            continue;
        *link = plan->next;
        plan->next = *first;
        *first = plan;
        if (PL_RARELY(ctx->epoch & PL_QUEUED || operands.n > plan->caller.longest))
            return pl_return(pl_defer_usual(plan, args, operands.n), kernel->name);
        operands.runtime = plan->caller.runtime;
        return (plait_status)plan->entry(&operands);
    }
    return check_and_run(ctx, kernel, args, PL_RUN, options);
}

plait_status pl_point_to(const plait_kernel *kernel, const plait_view *args, int count,
                         const plait_view **pointers)
{
    if (!kernel || !args)
        return pl_null(kernel ? "args" : "kernel");
    if (count != kernel->param_count)
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'count' is %d, but %s takes %d", count,
                       kernel->name, kernel->param_count);
    for (int i = 0; i < count; i++)
        pointers[i] = &args[i];
    return PLAIT_OK;
}

PL_APART plait_status run_array(plait_context *ctx, const plait_kernel *kernel,
                                const plait_view *args, int count)
{
    const plait_view *pointers[PL_MAX_PARAMS];
    plait_status status = pl_point_to(kernel, args, count, pointers);
    return status == PLAIT_OK ? pl_run(ctx, kernel, pointers, 0) : pl_blame(status, "run");
}

plait_status plait_run(plait_context *ctx, const plait_kernel *kernel, const plait_view *args,
                       int count)
{
    const bool is_whole =
        PL_LIKELY(kernel) && PL_LIKELY(args) && PL_LIKELY(count == kernel->param_count);
    const struct pl_plan *plan = is_whole ? pl_usual_plan(ctx, kernel) : NULL;
    if (PL_LIKELY(plan) && PL_LIKELY(plan->on_array))
        return (plait_status)plan->on_array(&plan->caller, args);
    return run_array(ctx, kernel, args, count);
}

plait_status plait_prepare(plait_context *ctx, const plait_kernel *kernel, const plait_view *args,
                           int count)
{
    const plait_view *pointers[PL_MAX_PARAMS];
    plait_status status = pl_point_to(kernel, args, count, pointers);
    return status == PLAIT_OK ? check_and_run(ctx, kernel, pointers, PL_PREPARE, 0)
                              : pl_blame(status, "prepare");
}
