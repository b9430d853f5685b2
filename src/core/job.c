#include "core/job.h"
#include "base/number.h"

enum { SHORT_LENGTH = 2048 }; /* vectors up to this stay in cache from one pass to the next */

static struct pl_axis cut(int64_t count, int most)
{
    return (struct pl_axis){count, most, count > most ? pl_divide_up(count, most) : 1};
}

static int class_of(const struct pl_axis *axis, int64_t tile)
{
    return tile == 0 ? 0 : tile == axis->tiles - 1 ? 2 : 1;
}

/* A tile of a class, or -1 if there is none. */
static int64_t tile_of(const struct pl_axis *axis, int class)
{
    int64_t tile = class == 2 ? axis->tiles - 1 : class;
    return tile < axis->tiles && class_of(axis, tile) == class ? tile : -1;
}

static uint8_t size_of(const struct pl_axis *axis, int64_t tile)
{
    return (uint8_t)(tile == axis->tiles - 1 ? axis->count - tile * axis->most : axis->most);
}

static plait_status plan_pass(struct pl_job *job, int64_t k, int64_t j, struct pl_plan **plan)
{
    struct pl_binding *b = &job->binding;
    bool more_j = j < job->j.tiles - 1, more = more_j || k < job->k.tiles - 1;
    int omit = (k > 0 || j > 0 ? PL_BEFORE_K : 0) | (more ? PL_AFTER_K : 0) |
               (j > 0 ? PL_BEFORE_J : 0) | (more_j ? PL_AFTER_J : 0);
    b->signature.width = size_of(&job->k, k);
    b->signature.rows = size_of(&job->j, j);
    b->signature.omit = (uint8_t)(omit & b->kernel->outline.around);
    plait_status status = pl_find_plan(b->ctx, b->kernel, &b->signature, plan);
    if (status != PLAIT_OK)
        return status;
    const struct pl_facts *facts = (*plan)->facts;
    if (facts->early_length && b->ctx->ranks && !(b->options & PL_OWN_CALL))
        return pl_fail(PLAIT_ERR_UNSUPPORTED,
                       "the formula needs n where that of all ranks is not known, which it is only "
                       "after a reduction");
    if (pl_state_count(facts) > job->most_states)
        job->most_states = pl_state_count(facts);
    return pl_check_results(b, facts);
}

/* One entry of a scalar argument, as a view with one element to a member. */
static void take_entry(const struct pl_binding *b, int param, int64_t entry, plait_view *out)
{
    const plait_view *view = b->args[param];
    int64_t entries = pl_entries_of(b, param);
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

static struct pl_plan *get_pass(const struct pl_passes *passes, int64_t number,
                                struct pl_call *call)
{
    const struct pl_job *job = (const struct pl_job *)passes;
    const struct pl_binding *b = &job->binding;
    int64_t k = job->j.tiles > 1 ? number / job->j.tiles : number, j = number - k * job->j.tiles;
    struct pl_plan *plan = job->plans[class_of(&job->k, k)][class_of(&job->j, j)];
    const struct pl_facts *facts = plan->facts;
    k *= job->k.most;
    j *= job->j.most;
    call->n = b->n;
    call->batch = b->batch;
    call->stage = job->states && pl_writes_scalars(facts) ? PL_LOCAL : PL_WHOLE;
    call->states = job->states ? job->states + number * b->batch * job->most_states : NULL;
    for (int i = 0; i < facts->vector_count + facts->scalar_count; i++) {
        bool is_vector = i < facts->vector_count;
        const struct pl_slot *slot =
            is_vector ? &facts->vectors[i] : &facts->scalars[i - facts->vector_count];
        const struct pl_param *p = &b->kernel->params[slot->param];
        int64_t entry =
            p->list ? pl_entry(p, b->width, k + slot->entry, j + slot->row) : slot->entry;
        if (is_vector)
            call->vectors[i] =
                p->via ? &job->shifted[slot->param] : pl_operand(b, slot->param, entry).view;
        else
            take_entry(b, slot->param, entry, &call->scalars[i - facts->vector_count]);
    }
    return plan;
}

/* Back ends count indices from 0. Returns whether there are any. */
static bool shift_indexed(struct pl_job *job)
{
    const struct pl_binding *b = &job->binding;
    bool any = false;
    for (int i = 0; i < b->kernel->param_count; i++) {
        int via = b->kernel->params[i].via;
        if (!via)
            continue;
        plait_view *view = &job->shifted[i];
        *view = *b->args[i];
        view->inc = view->length > 1 ? view->inc : 1;
        view->offset -= b->args[via - 1]->base * view->inc;
        any = true;
    }
    return any;
}

plait_status pl_plan_job(struct pl_job *job)
{
    struct pl_binding *b = &job->binding;
    const struct pl_outline *outline = &b->kernel->outline;
    job->passes = (struct pl_passes){0, outline->around != 0, get_pass};
    job->most_states = 0;
    job->states = NULL;
    if (b->kernel->owner && b->kernel->owner != b->ctx)
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'kernel' was compiled for another context");
    plait_status status = pl_bind_call(b);
    bool is_empty = outline->lists && b->width == 0;
    if (status != PLAIT_OK || (is_empty && !(outline->around & (PL_BEFORE_K | PL_AFTER_K))))
        return status;

    bool own = b->options & PL_OWN_CALL, global = b->ctx->ranks && !own && pl_reduces(outline);
    b->signature.reproducible = b->ctx->reproducible && !own;
    b->signature.across = global && (outline->extremes[0] || outline->extremes[1]);
    /* The cut decides where outputs are rounded, and the order of the states in a packet. Where
     * devices have to agree on those, all take the CPU's. */
    bool gpu = b->ctx->backend != &pl_cpu_backend && !b->signature.reproducible && !global;
    job->k = cut(b->width, outline->width[gpu]);
    job->j = cut(is_empty ? 0 : b->rows, outline->rows[gpu]);
    for (int k = 0; k < (job->k.tiles > 1 ? 3 : 1); k++)
        for (int j = 0; j < (job->j.tiles > 1 ? 3 : 1) && status == PLAIT_OK; j++)
            if (tile_of(&job->k, k) >= 0 && tile_of(&job->j, j) >= 0)
                status =
                    plan_pass(job, tile_of(&job->k, k), tile_of(&job->j, j), &job->plans[k][j]);
    if (status == PLAIT_OK && b->batch > 0 && shift_indexed(job))
        status = pl_check_indices(b);
    if (status == PLAIT_OK && b->batch > 0)
        job->passes.count = job->k.tiles * job->j.tiles;
    return status;
}

plait_status pl_run_job(const struct pl_job *job)
{
    const struct pl_binding *b = &job->binding;
    const struct pl_backend *backend = b->ctx->backend;
    bool prepare_only = b->options & PL_PREPARE_ONLY;
    /* The terms of a repeated index arrive pass by pass, at any length and on any device. */
    if (job->passes.count > 1 && b->n > SHORT_LENGTH && backend->run_passes &&
        !job->plans[0][0]->facts->scatters)
        return backend->run_passes(b->ctx->device, &job->passes, prepare_only);
    plait_status status = PLAIT_OK;
    for (int64_t i = 0; i < job->passes.count && status == PLAIT_OK; i++) {
        struct pl_call call;
        struct pl_plan *plan = get_pass(&job->passes, i, &call);
        status = backend->run(b->ctx->device, plan, &call, prepare_only);
    }
    return status;
}

double pl_job_bytes(const struct pl_job *job)
{
    const struct pl_binding *b = &job->binding;
    if (job->passes.count == 0)
        return 0;
    if (job->passes.count == 1)
        return (double)b->n * (double)b->batch * job->plans[0][0]->facts->bytes;
    double bytes = 0;
    for (int i = 0; i < b->kernel->param_count; i++) {
        const struct pl_param *p = &b->kernel->params[i];
        size_t size = p->is_vector ? plait_type_size(b->signature.types[i]) : 0;
        bytes += (double)pl_entries_of(b, i) * (double)size * (p->reads + p->writes);
    }
    return bytes * (double)b->n * (double)b->batch;
}
