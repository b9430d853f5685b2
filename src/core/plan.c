/* Cuts a checked call into passes, and finds a plan for each kind of pass. */
#include "core/plan.h"
#include "base/number.h"
#include "core/check.h"
#include "core/kernel.h"

static struct pl_axis cut(int64_t count, int most)
{
    return (struct pl_axis){count, most, count > most ? pl_divide_up(count, most) : 1};
}

static int class_of(const struct pl_axis *axis, int64_t pass)
{
    return pass == 0 ? 0 : pass == axis->passes - 1 ? 2 : 1;
}

/* A pass of a class, or -1 if there is none. */
static int64_t pass_of(const struct pl_axis *axis, int class)
{
    int64_t pass = class == 2 ? axis->passes - 1 : class;
    return pass < axis->passes && class_of(axis, pass) == class ? pass : -1;
}

static uint8_t size_of(const struct pl_axis *axis, int64_t pass)
{
    return (uint8_t)(pass == axis->passes - 1 ? axis->count - pass * axis->most : axis->most);
}

static plait_status plan_pass(struct pl_job *job, int64_t k, int64_t j, struct pl_plan **plan)
{
    job->signature.width = size_of(&job->k, k);
    job->signature.rows = size_of(&job->j, j);
    job->signature.omit =
        pl_omitted(&job->kernel->outline, k > 0, k<job->k.passes - 1, j> 0, j < job->j.passes - 1);
    plait_status status = pl_find_plan(job->ctx, job->kernel, &job->signature, plan);
    if (status != PLAIT_OK)
        return status;
    const struct pl_facts *facts = (*plan)->facts;
    if (facts->early_length && job->ctx->collective && !(job->options & PL_OWN_CALL))
        return pl_fail(PLAIT_ERR_UNSUPPORTED,
                       "the formula needs n where that of all ranks is not known, which it is only "
                       "after a reduction");
    if (pl_state_count(facts) > job->most_states)
        job->most_states = pl_state_count(facts);
    return pl_check_results(job, facts);
}

/* One entry of a scalar argument, as a view with one element to a member. */
static void take_entry(const struct pl_job *job, int param, int64_t entry, plait_view *out)
{
    const plait_view *view = job->args[param];
    int64_t entries = pl_entries_of(job, param);
    *out = *view;
    if (view->layout == PLAIT_VALUE)
        return;
    if (view->layout == PLAIT_SINGLE && view->length != entries) {
        out->layout = PLAIT_STRIDED;
        out->count = job->batch;
        out->stride = entries * view->inc;
    }
    out->offset += entry * view->inc;
    out->length = 1;
}

static struct pl_plan *get_pass(const struct pl_passes *passes, int64_t number,
                                struct pl_call *call)
{
    const struct pl_job *job = (const struct pl_job *)passes;
    int64_t k = job->j.passes > 1 ? number / job->j.passes : number, j = number - k * job->j.passes;
    struct pl_plan *plan = job->plans[class_of(&job->k, k)][class_of(&job->j, j)];
    const struct pl_facts *facts = plan->facts;
    k *= job->k.most;
    j *= job->j.most;
    call->n = job->n;
    call->batch = job->batch;
    call->stage = job->states && pl_writes_scalars(facts) ? PL_LOCAL : PL_WHOLE;
    call->states = job->states ? job->states + number * job->batch * job->most_states : NULL;
    for (int i = 0; i < facts->vector_count + facts->scalar_count; i++) {
        bool is_vector = i < facts->vector_count;
        const struct pl_slot *slot =
            is_vector ? &facts->vectors[i] : &facts->scalars[i - facts->vector_count];
        const struct pl_param *p = &job->kernel->params[slot->param];
        int64_t entry =
            p->list ? pl_entry(p, job->width, k + slot->entry, j + slot->row) : slot->entry;
        if (is_vector)
            call->vectors[i] =
                p->via ? &job->shifted[slot->param] : pl_operand(job, slot->param, entry).view;
        else
            take_entry(job, slot->param, entry, &call->scalars[i - facts->vector_count]);
    }
    return plan;
}

/* Back ends count indices from 0. */
static void shift_indexed(struct pl_job *job)
{
    for (int i = 0; i < job->kernel->param_count; i++) {
        int via = job->kernel->params[i].via;
        if (!via)
            continue;
        plait_view *view = &job->shifted[i];
        *view = *job->args[i];
        view->inc = view->length > 1 ? view->inc : 1;
        view->offset -= job->args[via - 1]->base * view->inc;
    }
}

plait_status pl_plan_job(struct pl_job *job)
{
    const struct pl_outline *outline = &job->kernel->outline;
    job->passes = (struct pl_passes){0, outline->around != 0, get_pass};
    job->most_states = 0;
    job->states = NULL;
    if (job->kernel->owner && job->kernel->owner != job->ctx)
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'kernel' was compiled for another context");
    plait_status status = pl_check_job(job);
    bool is_empty = outline->lists && job->width == 0;
    if (status != PLAIT_OK || (is_empty && !(outline->around & (PL_BEFORE_K | PL_AFTER_K))))
        return status;

    bool own = job->options & PL_OWN_CALL, global = pl_is_collective(job);
    job->signature.reproducible = job->ctx->reproducible && !own;
    job->signature.across = global && (outline->extremes[0] || outline->extremes[1]);
    /* The cut decides where outputs are rounded, and the order of the states in a packet. Where
     * devices have to agree on those, all take the narrow one. */
    bool wide = job->ctx->backend->wide_passes && !job->signature.reproducible && !global;
    job->k = cut(job->width, outline->width[wide]);
    job->j = cut(is_empty ? 0 : job->rows, outline->rows[wide]);
    for (int k = 0; k < (job->k.passes > 1 ? 3 : 1); k++)
        for (int j = 0; j < (job->j.passes > 1 ? 3 : 1) && status == PLAIT_OK; j++)
            if (pass_of(&job->k, k) >= 0 && pass_of(&job->j, j) >= 0)
                status =
                    plan_pass(job, pass_of(&job->k, k), pass_of(&job->j, j), &job->plans[k][j]);
    shift_indexed(job);
    if (status == PLAIT_OK && job->batch > 0)
        job->passes.count = job->k.passes * job->j.passes;
    return status;
}

plait_status pl_run_passes(const struct pl_job *job)
{
    const struct pl_backend *backend = job->ctx->backend;
    plait_status status = PLAIT_OK;
    /* The terms of a repeated index arrive pass by pass, at any length and on any device. */
    if (job->passes.count > 1 && backend->run_blocked && job->n > backend->blocked_length &&
        !job->plans[0][0]->facts->scatters) {
        status = backend->run_blocked(job->ctx->device, &job->passes, job->intent);
        if (job->intent == PL_RUN)
            return status;
    }
    for (int64_t i = 0; i < job->passes.count && status == PLAIT_OK; i++) {
        struct pl_call call;
        struct pl_plan *plan = get_pass(&job->passes, i, &call);
        status = backend->run(job->ctx->device, plan, &call, job->intent);
    }
    return status;
}

const char *pl_job_engine(const struct pl_job *job)
{
    const struct pl_backend *backend = job->ctx->backend;
    struct pl_call call;
    if (job->passes.count == 0 || !backend->engine)
        return job->passes.count == 0 ? "none" : backend->name;
    return backend->engine(get_pass(&job->passes, 0, &call), &call);
}

double pl_job_bytes(const struct pl_job *job)
{
    if (job->passes.count == 0)
        return 0;
    if (job->passes.count == 1)
        return (double)job->n * (double)job->batch * job->plans[0][0]->facts->bytes;
    double bytes = 0;
    for (int i = 0; i < job->kernel->param_count; i++) {
        const struct pl_param *p = &job->kernel->params[i];
        size_t size = p->is_vector ? (size_t)pl_size(job->signature.types[i]) : 0;
        bytes += (double)pl_entries_of(job, i) * (double)size * (p->reads + p->writes);
    }
    return bytes * (double)job->n * (double)job->batch;
}
