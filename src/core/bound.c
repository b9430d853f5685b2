/* Bound calls: a job that is kept, with its own copy of the views, so that a run skips its first
 * steps. It is made ready again whenever the context's epoch has changed. */
#include "core/indices.h"
#include "core/plan.h"
#include "core/run.h"

struct plait_bound {
    /* While the context has this epoch, the call fits its plan's pattern, with these operands. */
    uint64_t direct_epoch;
    plait_context *ctx;
    const struct pl_plan *plan;
    struct pl_operands operands;

    struct pl_job job;
    uint64_t kernel_serial;
    const plait_view *args[PL_MAX_PARAMS];
    void *indices[PL_MAX_PARAMS]; /* the device memory of each index vector's copy */
    plait_bound *next, **link;
    plait_view views[]; /* the arguments, the members of their lists, and then their shapes */
};

static plait_status make_ready(plait_bound *bound)
{
    struct pl_job *job = &bound->job;
    const plait_kernel *kernel = bound->ctx->kernels;
    while (kernel && kernel->serial != bound->kernel_serial)
        kernel = kernel->next;
    if (bound->kernel_serial && !kernel)
        return pl_fail(PLAIT_ERR_ARGUMENT, "the kernel of argument 'bound' has been freed");
    /* Across ranks a failure has to reach the exchange, so it is left to the run. */
    if (pl_make_ready(job) != PLAIT_OK || job->passes.count != 1)
        return PLAIT_OK;
    bound->plan = job->plans[0][0];
    bound->operands.runtime = bound->plan->caller.runtime;
    if (bound->plan->epoch == job->epoch &&
        pl_fits_pattern(bound->plan->pattern, bound->args, &bound->operands) &&
        bound->operands.n <= bound->plan->caller.longest)
        bound->direct_epoch = job->epoch;
    return PLAIT_OK;
}

static void copy_shapes(plait_view *views, size_t count)
{
    plait_shape *shapes = (plait_shape *)(views + count);
    for (size_t i = 0; i < count; i++)
        if (views[i].layout != PLAIT_VALUE && views[i].layout != PLAIT_LIST &&
            plait_shape_of(&views[i]))
            views[i] =
                plait_grid(views[i], memcpy(&shapes[i], plait_shape_of(&views[i]), sizeof *shapes));
}

static plait_bound *copy_views(const struct pl_job *job)
{
    const int count = job->kernel->param_count;
    size_t views = (size_t)count;
    for (int i = 0; i < count; i++)
        views += job->names[i].list ? (size_t)pl_entries_of(job, i) : 0;
    const size_t each = sizeof(plait_view) + (job->grid.axes ? sizeof(plait_shape) : 0);
    plait_bound *bound = calloc(1, sizeof *bound + views * each);
    if (!bound)
        return NULL;
    plait_view *members = bound->views + count;
    for (int i = 0; i < count; i++) {
        bound->views[i] = *job->args[i];
        bound->args[i] = &bound->views[i];
        if (job->names[i].list) {
            size_t size = (size_t)pl_entries_of(job, i) * sizeof *members;
            bound->views[i].data = memcpy(members, job->names[i].list, size);
            members += pl_entries_of(job, i);
        }
    }
    if (job->grid.axes)
        copy_shapes(bound->views, views);
    bound->ctx = job->ctx;
    bound->kernel_serial = job->kernel->serial;
    bound->link = &bound->ctx->bound_calls;
    if ((bound->next = *bound->link))
        bound->next->link = &bound->next;
    return *bound->link = bound;
}

static plait_status bind(struct pl_job *job, plait_bound **out)
{
    plait_status status = pl_make_ready(job);
    if (status != PLAIT_OK)
        return status;
    plait_bound *bound = copy_views(job);
    if (!bound)
        return pl_out_of_memory();
    for (int i = 0; i < job->kernel->param_count && status == PLAIT_OK; i++)
        if (job->kernel->params[i].is_index)
            status = pl_copy_indices(job->ctx, &bound->views[i], &bound->indices[i]);
    pl_start_job(&bound->job, job->ctx, job->kernel, bound->args, PL_RESERVE,
                 PL_CHECKED_INDICES | (pl_has_distinct_indices(job) ? PL_DISTINCT_INDICES : 0));
    if (status == PLAIT_OK)
        status = pl_is_collective(job) ? job->ctx->collective->run(&bound->job)
                                       : pl_make_ready(&bound->job);
    if (status == PLAIT_OK && !pl_is_collective(job))
        status = pl_run_passes(&bound->job);
    bound->job.intent = PL_RUN;
    if (status == PLAIT_OK)
        status = make_ready(bound);
    if (status == PLAIT_OK)
        *out = bound;
    else
        plait_bound_free(bound);
    return status;
}

plait_status plait_bind(plait_context *ctx, const plait_kernel *kernel, const plait_view *args,
                        int count, plait_bound **bound)
{
    const plait_view *pointers[PL_MAX_PARAMS];
    plait_status status = !ctx || !bound ? pl_null(ctx ? "bound" : "ctx")
                                         : pl_point_to(kernel, args, count, pointers);
    if (status != PLAIT_OK)
        return pl_blame(status, "bind");
    struct pl_job job;
    pl_start_job(&job, ctx, kernel, pointers, PL_RUN, 0);
    return pl_return(bind(&job, bound), kernel->name);
}

PL_APART plait_status run_job(plait_bound *bound)
{
    plait_status status = !bound                                     ? pl_null("bound")
                          : bound->job.epoch == pl_epoch(bound->ctx) ? PLAIT_OK
                                                                     : make_ready(bound);
    return status == PLAIT_OK ? pl_run_job(&bound->job) : pl_blame(status, "bound_run");
}

plait_status plait_bound_run(plait_bound *bound)
{
    if (PL_LIKELY(bound && bound->direct_epoch == bound->ctx->epoch))
        return (plait_status)bound->plan->entry(&bound->operands);
    return run_job(bound);
}

const char *plait_bound_engine(plait_bound *bound)
{
    bool is_ready =
        bound && make_ready(bound) == PLAIT_OK && bound->job.epoch == pl_epoch(bound->ctx);
    return is_ready ? pl_job_engine(&bound->job) : NULL;
}

void plait_bound_free(plait_bound *bound)
{
    if (!bound)
        return;
    if ((*bound->link = bound->next))
        bound->next->link = bound->link;
    for (int i = 0; i < PL_MAX_PARAMS; i++)
        if (bound->indices[i])
            bound->ctx->backend->free(bound->ctx->device, bound->indices[i]);
    free(bound);
}
