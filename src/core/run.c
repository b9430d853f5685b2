/* A call flows straight down: check, plan, launch. */
#include "ranks/exchange.h"
#include "core/job.h"
#include "base/settings.h"

#include <time.h>

static plait_status run(struct pl_job *job)
{
    const struct pl_binding *b = &job->binding;
    if (b->ctx->ranks && !(b->options & PL_OWN_CALL) && pl_reduces(&b->kernel->outline))
        return pl_run_across(job);
    plait_status status = pl_plan_job(job);
    return status == PLAIT_OK ? pl_run_job(job) : status;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The time leaves out earlier work in the queue, and a GPU's compiler. A stream that is being
 * captured cannot be waited for, and its calls are not counted. */
PL_APART plait_status run_traced(struct pl_job *job)
{
    plait_context *ctx = job->binding.ctx;
    plait_status status = ctx->backend->wait(ctx->device);
    if (status != PLAIT_OK)
        return status == PLAIT_ERR_UNSUPPORTED ? run(job) : status;
    if (ctx->backend != &pl_cpu_backend && !ctx->ranks)
        pl_plan_job(job); /* if it fails, so does the call */
    double start = now();
    status = run(job);
    if (status == PLAIT_OK)
        status = ctx->backend->wait(ctx->device);
    if (status == PLAIT_OK)
        pl_trace(job->binding.kernel->name, now() - start, pl_job_bytes(job));
    return status;
}

PL_APART plait_status check_and_run(plait_context *ctx, const plait_kernel *kernel,
                                    const plait_view *const *args, int options)
{
    if (!ctx)
        return pl_blame(pl_null("ctx"), kernel->name);
    struct pl_job job; /* large, and pl_plan_job sets what is used of the rest */
    job.binding.ctx = ctx;
    job.binding.kernel = kernel;
    job.binding.args = args;
    job.binding.options = options;
    bool traced = pl_tracing && !(options & (PL_PREPARE_ONLY | PL_OWN_CALL));
    plait_status status = traced ? run_traced(&job) : run(&job);
    return options & PL_OWN_CALL ? status : pl_return(status, kernel->name);
}

plait_status pl_run(plait_context *ctx, const plait_kernel *kernel, const plait_view *const *args,
                    int options)
{
    if (ctx && ctx->is_direct && !(options & PL_PREPARE_ONLY) &&
        (!kernel->owner || kernel->owner == ctx) &&
        ctx->backend->run_plainly(*pl_plans_of(ctx, kernel), args, ctx->reproducible))
        return PLAIT_OK;
    return check_and_run(ctx, kernel, args, options);
}

PL_APART plait_status run_array(plait_context *ctx, const plait_kernel *kernel,
                                const plait_view *args, int count, bool prepare_only)
{
    const char *function = prepare_only ? "prepare" : "run";
    if (!kernel || !args)
        return pl_blame(pl_null(kernel ? "args" : "kernel"), function);
    if (count != kernel->param_count)
        return pl_blame(pl_fail(PLAIT_ERR_ARGUMENT, "argument 'count' is %d, but %s takes %d",
                                count, kernel->name, kernel->param_count),
                        function);
    const plait_view *pointers[PL_MAX_PARAMS];
    for (int i = 0; i < count; i++)
        pointers[i] = &args[i];
    return pl_run(ctx, kernel, pointers, prepare_only ? PL_PREPARE_ONLY : 0);
}

plait_status plait_run(plait_context *ctx, const plait_kernel *kernel, const plait_view *args,
                       int count)
{
    if (PL_LIKELY(kernel && args && count == kernel->param_count && kernel->call))
        return kernel->call(ctx, args);
    return run_array(ctx, kernel, args, count, false);
}

plait_status plait_prepare(plait_context *ctx, const plait_kernel *kernel, const plait_view *args,
                           int count)
{
    return run_array(ctx, kernel, args, count, true);
}
