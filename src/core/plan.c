/* Cuts a checked call into passes, and finds a plan for each kind of pass. */
#include "core/plan.h"
#include "base/number.h"
#include "core/check.h"
#include "core/kernel.h"
#include "core/rows.h"
#include "core/sites.h"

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

/* The plan for the job's signature as it stands. */
static plait_status plan_pass(struct pl_job *job, struct pl_plan **plan)
{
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
    job->scatters |= facts->scatters;
    job->keeps_order |=
        facts->scatters || facts->has_position || pl_has_reduction(facts, PL_ARGMAX);
    return pl_check_results(job, facts);
}

static plait_status plan_loops(struct pl_job *job)
{
    plait_status status = PLAIT_OK;
    for (int along_k = 0; along_k < (job->k.passes > 1 ? 3 : 1); along_k++) {
        for (int along_j = 0; along_j < (job->j.passes > 1 ? 3 : 1) && !status; along_j++) {
            const int64_t k = pass_of(&job->k, along_k), j = pass_of(&job->j, along_j);
            if (k < 0 || j < 0)
                continue;
            job->signature.width = size_of(&job->k, k);
            job->signature.rows = size_of(&job->j, j);
            job->signature.omit = pl_omitted(&job->kernel->outline, k > 0, k + 1 < job->k.passes,
                                             j > 0, j + 1 < job->j.passes);
            status = plan_pass(job, &job->plans[along_k][along_j]);
        }
    }
    return status;
}

/* ---- A folded list that is too long for one pass (see lang/folds.c) ---- */

/* The last round needs the members only if it stores some. */
static int64_t storing_passes(const struct pl_job *job)
{
    return pl_writes_lists(job->kernel->params, job->kernel->param_count) ? job->k.passes : 1;
}

static plait_status plan_rounds(struct pl_job *job)
{
    plait_status status = PLAIT_OK;
    for (int round = 0; round <= job->rounds; round++) {
        const bool stores = round == job->rounds;
        const int64_t passes = stores ? storing_passes(job) : job->k.passes;
        for (int along_k = 0; along_k < (passes > 1 ? 3 : 1) && !status; along_k++) {
            const int64_t k = pass_of(&job->k, along_k);
            if (k < 0)
                continue;
            job->signature.round = (uint8_t)(1 + round);
            job->signature.width = passes > 1 ? size_of(&job->k, k) : 1;
            job->signature.omit =
                stores ? (k + 1 < passes ? PL_AFTER_K : 0) : (k > 0 ? PL_BEFORE_K : 0);
            status = plan_pass(job, &job->plans[along_k][round]);
        }
    }
    return status;
}

/* The elements of each carry: enough to keep the next one aligned for any device. */
static int64_t carry_length(const struct pl_job *job)
{
    return pl_divide_up(job->n * job->batch, 64) * 64;
}

static plait_status borrow_carries(struct pl_job *job)
{
    const struct pl_facts *facts = job->plans[0][0]->facts;
    int size = 0;
    for (int x = facts->vector_count - job->kernel->outline.carries; x < facts->vector_count; x++)
        size += pl_size(facts->vectors[x].type);
    if ((double)job->n * (double)job->batch * size > 0x1p60)
        return pl_out_of_memory();
    return job->ctx->backend->borrow(job->ctx->device, (size_t)(carry_length(job) * size) + 1,
                                     &job->carries);
}

/* The carries are the last vectors. Their views lie in the scalar slots that they leave free. */
static void take_carries(const struct pl_job *job, const struct pl_facts *facts,
                         struct pl_call *call)
{
    const plait_memory memory = job->ctx->backend->info(job->ctx->device)->memory;
    plait_view *view = &call->scalars[facts->scalar_count];
    int64_t start = 0;
    for (int x = facts->vector_count - job->kernel->outline.carries; x < facts->vector_count; x++) {
        const plait_type type = facts->vectors[x].type;
        *view = plait_batch(plait_vector(memory, type, job->carries, job->n), job->batch, job->n);
        view->offset = start / pl_size(type);
        start += carry_length(job) * pl_size(type);
        call->vectors[x] = view++;
    }
}

/* ---- A pass's operands ---- */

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
    const int64_t round = job->rounds ? number / job->k.passes : 0;
    k -= round * job->k.passes;
    struct pl_plan *plan = job->plans[class_of(&job->k, k)][class_of(&job->j, j) + round];
    const struct pl_facts *facts = plan->facts;
    const int vectors = facts->vector_count - (job->rounds ? job->kernel->outline.carries : 0);
    k *= job->k.most;
    j *= job->j.most;
    call->n = job->n;
    call->batch = job->batch;
    call->origin = &job->ctx->origin;
    call->is_distinct = job->options & PL_DISTINCT_INDICES;
    call->stage = job->states && pl_writes_scalars(facts) ? PL_LOCAL : PL_WHOLE;
    call->states = job->states ? job->states + number * job->batch * job->most_states : NULL;
    for (int i = 0; i < vectors + facts->scalar_count; i++) {
        bool is_vector = i < vectors;
        const struct pl_slot *slot = is_vector ? &facts->vectors[i] : &facts->scalars[i - vectors];
        const struct pl_param *p = &job->kernel->params[slot->param];
        int64_t entry =
            p->list ? pl_entry(p, job->width, k + slot->entry, j + slot->row) : slot->entry;
        if (is_vector)
            call->vectors[i] =
                p->via ? &job->shifted[slot->param] : pl_operand(job, slot->param, entry).view;
        else
            take_entry(job, slot->param, entry, &call->scalars[i - vectors]);
    }
    if (job->has_sites)
        pl_take_sites(facts, call);
    if (job->rounds)
        take_carries(job, facts, call);
    call->rows.length = 0;
    if (job->grid.axes)
        pl_take_rows(job, facts, call);
    return plan;
}

/* ---- The call as a whole ---- */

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
    const struct pl_backend *backend = job->ctx->backend;
    enum pl_pass_size size = PL_NARROW;
    if (outline->lists && backend->largest_pass && !job->signature.reproducible && !global)
        size = backend->largest_pass(job->ctx->device);
    if (size == PL_BLOCK)
        size = pl_gpu_pass_size(&job->signature, job->kernel->param_count);
    size = size == PL_BLOCK && job->grid.axes ? PL_WIDE : size; /* rows take slots and arguments */
    int width = outline->width[job->has_sites ? PL_NARROW : size];
    int rows = outline->rows[job->has_sites ? PL_NARROW : size];
    if (job->signature.components)
        pl_fit_sites(job, &width, &rows);
    job->k = cut(job->width, width);
    job->j = cut(is_empty ? 0 : job->rows, rows);
    job->rounds = job->k.passes > 1 ? outline->rounds : 0;
    if (job->rounds && job->has_sites)
        return pl_fail(PLAIT_ERR_UNSUPPORTED,
                       "this kernel folds at most %d vectors that have sites, not %lld", width,
                       (long long)job->width);
    job->scatters = false;
    job->keeps_order = job->rounds > 0; /* as the carries are dense */
    job->signature.has_rows =
        job->grid.axes && !job->ctx->backend->always_has_rows && pl_merge_axes(job, false) > 1;
    job->carries = NULL;
    job->passes.revisits |= job->rounds > 0;
    status = job->rounds ? plan_rounds(job) : plan_loops(job);
    shift_indexed(job);
    if (job->grid.axes)
        pl_merge_axes(job, !job->keeps_order);
    if (status == PLAIT_OK && job->batch > 0)
        job->passes.count = job->rounds ? job->rounds * job->k.passes + storing_passes(job)
                                        : job->k.passes * job->j.passes;
    return status;
}

plait_status pl_run_passes(struct pl_job *job)
{
    const struct pl_backend *backend = job->ctx->backend;
    plait_status status = job->passes.count > 1 && job->rounds ? borrow_carries(job) : PLAIT_OK;
    if (status != PLAIT_OK)
        return status;
    /* The terms of a repeated index arrive pass by pass, at any length and on any device. */
    if (job->passes.count > 1 && backend->run_blocked && job->n > backend->blocked_length &&
        !job->scatters && !(job->grid.axes && job->grid.loop_count > 1)) {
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
    bytes *= job->signature.components ? job->signature.components : 1;
    return bytes * (double)job->n * (double)job->batch;
}
