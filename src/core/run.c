/* A call flows straight down: check, plan, launch. Lists are launched a few members at a time. */
#include "core/bind.h"
#include "core/error.h"

/* One entry of a scalar argument, as a view with one element to a member. */
static void take_entry(const struct pl_binding *b, int param, int64_t entry, plait_view *out)
{
    const plait_view *view = b->args[param];
    int64_t entries = pl_entries(b, param);
    *out = *view;
    if (view->layout == PLAIT_VALUE)
        return;
    if (view->layout == PLAIT_SINGLE && view->length != entries) {
        out->layout = PLAIT_STRIDED;
        out->count = b->batch;
        out->stride = entries * view->inc;
    }
    out->offset += entry * view->inc;
    out->length = 1;
}

static plait_status launch(const struct pl_binding *b, struct pl_plan *plan, int64_t first,
                           bool prepare_only)
{
    const struct pl_facts *facts = plan->facts;
    struct pl_call call;
    call.n = b->n;
    call.batch = b->batch;
    for (int x = 0; x < facts->vector_count; x++)
        call.vectors[x] =
            pl_operand(b, facts->vectors[x].param, first + facts->vectors[x].entry).view;
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        bool listed = b->kernel->params[slot->param].extent == PL_LIST;
        take_entry(b, slot->param, slot->entry + (listed ? first : 0), &call.scalars[s]);
    }
    return b->ctx->backend->run(b->ctx->device, plan, &call, prepare_only);
}

static plait_status plan_width(struct pl_binding *b, int64_t width, struct pl_plan **plan)
{
    b->signature.width = (uint8_t)width;
    plait_status status = pl_find_plan(b->ctx, b->kernel, &b->signature, plan);
    return status == PLAIT_OK ? pl_check_results(b, (*plan)->facts) : status;
}

static plait_status run(struct pl_binding *b, bool prepare_only)
{
    if (!b->ctx)
        return pl_null("ctx");
    if (b->kernel->owner && b->kernel->owner != b->ctx)
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'kernel' was compiled for another context");
    plait_status status = pl_bind_call(b);
    int64_t count = b->list_count, width = b->kernel->max_width;
    if (status != PLAIT_OK || (width > 0 && count == 0))
        return status;

    /* Every plan is made before the first launch, so that a failure changes nothing. */
    int64_t whole_passes = width > 0 ? count / width : 1, rest = width > 0 ? count % width : 0;
    struct pl_plan *whole = NULL, *last = NULL;
    if (whole_passes > 0)
        status = plan_width(b, width, &whole);
    if (status == PLAIT_OK && rest > 0)
        status = plan_width(b, rest, &last);
    for (int64_t pass = 0; pass < whole_passes + (rest > 0); pass++)
        if (status == PLAIT_OK && b->batch > 0)
            status = launch(b, pass < whole_passes ? whole : last, pass * width, prepare_only);
    return status;
}

plait_status pl_run(plait_context *ctx, const plait_kernel *kernel, const plait_view *const *args,
                    bool prepare_only)
{
    struct pl_binding binding; /* large, and pl_bind_call sets what is used of the rest */
    binding.ctx = ctx;
    binding.kernel = kernel;
    binding.args = args;
    return pl_return(run(&binding, prepare_only), kernel->name);
}

static plait_status run_array(plait_context *ctx, const plait_kernel *kernel,
                              const plait_view *args, int count, bool prepare_only)
{
    const char *function = prepare_only ? "prepare" : "run";
    if (!kernel || !args)
        return pl_blame(pl_null(kernel ? "args" : "kernel"), function);
    if (count != kernel->param_count)
        return pl_blame(pl_fail(PLAIT_ERR_ARGUMENT, "argument 'count' is %d, but %s takes %d",
                                count, kernel->name, kernel->param_count),
                        function);
    if (kernel->call && !prepare_only)
        return kernel->call(ctx, args);
    const plait_view *pointers[PL_MAX_PARAMS];
    for (int i = 0; i < count; i++)
        pointers[i] = &args[i];
    return pl_run(ctx, kernel, pointers, prepare_only);
}

plait_status plait_run(plait_context *ctx, const plait_kernel *kernel, const plait_view *args,
                       int count)
{
    return run_array(ctx, kernel, args, count, false);
}

plait_status plait_prepare(plait_context *ctx, const plait_kernel *kernel, const plait_view *args,
                           int count)
{
    return run_array(ctx, kernel, args, count, true);
}
