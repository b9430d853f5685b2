/* Reductions across ranks: the passes run, their states travel in one packet, and then come the
 * epilogues. */
#include "base/number.h"
#include "core/check.h"
#include "core/kernel.h"
#include "core/plan.h"
#include "core/run.h"
#include "ranks/packet.h"

#include <stdlib.h>

/* A pass whose epilogue is still to come. A call starts with one that has no plan. */
struct pending {
    const plait_kernel *kernel; /* NULL once that is freed */
    struct pl_plan *plan;
    struct pl_segment shape; /* of a call */
    struct pl_call call;
};

struct pl_ranks {
    plait_exchange exchange;
    struct pl_buffer packet, pending, states;
    size_t packet_size, pending_count;
    bool is_sum, under_way, has_failed;
};

/* ---- A call's own part ---- */

/* The entries of a result, in all members of the batch. */
static double count_entries(const plait_view *view)
{
    double count = view && view->length > 0 ? (double)view->length : 0;
    return view && pl_is_batch(view) ? count * (double)(view->count > 0 ? view->count : 0) : count;
}

/* A sum as written may be a complex product, which takes four; a search across ranks takes two.
 * A list of vectors may be what is wrong on this rank, so the results give the counts if they can.
 */
static struct pl_segment shape_of(struct pl_job *job)
{
    const struct pl_outline *outline = &job->kernel->outline;
    double members = 0, most = 0;
    bool shows_loops = false;
    for (int i = 0; i < job->kernel->param_count; i++) {
        const struct pl_param *p = &job->kernel->params[i];
        if (p->is_vector || !p->writes)
            continue;
        most = fmax(most, count_entries(job->args[i]));
        members =
            p->list ? members : ceil(count_entries(job->args[i]) / (p->extent ? p->extent : 1));
        shows_loops |= p->list == outline->lists;
    }
    members = members > 0 ? members : most;
    pl_check_lists(job); /* if it fails, so will the call */
    double loops =
        shows_loops ? most : members * fmax((double)job->width, 1) * fmax((double)job->rows, 1);
    double sums = 4 * (members * outline->sums[0] + loops * outline->sums[1]);
    return (struct pl_segment){
        .sums = job->ctx->reproducible ? 0 : sums,
        .bins = job->ctx->reproducible ? sums : 0,
        .extremes = 2 * (members * outline->extremes[0] + loops * outline->extremes[1])};
}

static plait_status make_room(struct pl_buffer *buffer, double count, size_t size)
{
    return count * (double)size < 0x1p52 ? pl_reserve(buffer, (size_t)count * size)
                                         : pl_out_of_memory();
}

/* Host scalars are read before a call returns, so a shared input becomes an immediate. */
static void keep_inputs(struct pending *pass, const struct pl_param *params)
{
    const struct pl_facts *facts = pass->plan->facts;
    for (int s = 0; s < facts->scalar_count; s++) {
        plait_view *view = &pass->call.scalars[s];
        if (params[facts->scalars[s].param].writes || view->layout != PLAIT_SINGLE ||
            view->memory != PLAIT_HOST)
            continue;
        double value[2];
        pl_load_number(view->type, pl_start(view), value);
        *view = pl_is_complex(view->type) ? plait_cval(value[0], value[1]) : plait_val(value[0]);
    }
}

/* Runs the passes, and packs their states. */
static plait_status run_passes(struct pl_ranks *ranks, struct pl_job *job,
                               struct pl_segment *segment)
{
    double passes = (double)job->passes.count;
    plait_status status =
        make_room(&ranks->states, passes * (double)job->batch * job->most_states + 1,
                  sizeof(struct pl_state));
    if (status == PLAIT_OK)
        status = make_room(&ranks->pending, (double)ranks->pending_count + passes + 1,
                           sizeof(struct pending));
    job->states = ranks->states.data;
    if (status == PLAIT_OK)
        status = pl_run_passes(job);
    if (status != PLAIT_OK || job->intent != PL_RUN)
        return status;

    struct pl_packer packer = pl_packer(segment, segment);
    segment->n = (double)job->n;
    for (int64_t i = 0; i < job->passes.count; i++) {
        struct pending *pass = (struct pending *)ranks->pending.data + ranks->pending_count;
        pass->kernel = job->kernel;
        pass->plan = job->passes.get(&job->passes, i, &pass->call);
        if (pass->call.stage != PL_LOCAL)
            continue;
        keep_inputs(pass, job->kernel->params);
        ranks->pending_count++;
        const struct pl_facts *facts = pass->plan->facts;
        for (int64_t m = 0; m < job->batch; m++)
            pl_pack(&packer, facts, pass->call.states + m * pl_state_count(facts), false);
    }
    return PLAIT_OK;
}

/* ---- The exchange, and what follows it ---- */

static plait_status check_cause(const char *cause)
{
    return cause ? pl_fail(PLAIT_ERR_EXCHANGE, "the all-reduce failed: %s", cause) : PLAIT_OK;
}

static void clear(struct pl_ranks *ranks)
{
    ranks->packet_size = ranks->pending_count = 0;
    ranks->is_sum = true;
    ranks->under_way = false;
}

static const char *begin(struct pl_ranks *ranks, bool wait)
{
    plait_packet packet = {ranks->packet.data, ranks->packet_size, ranks->is_sum};
    const char *cause =
        packet.size ? ranks->exchange.begin(ranks->exchange.user, &packet, wait) : NULL;
    ranks->under_way = packet.size && !wait && !cause && ranks->exchange.end;
    return cause;
}

static const char *wait_for(struct pl_ranks *ranks)
{
    bool under_way = ranks->under_way;
    ranks->under_way = false;
    return under_way ? ranks->exchange.end(ranks->exchange.user) : NULL;
}

static plait_status check_failures(const struct pl_ranks *ranks)
{
    const char *next = ranks->packet.data;
    const struct pending *pass = ranks->pending.data;
    for (size_t i = 0; i < ranks->pending_count; i++, pass++) {
        const struct pl_segment *segment = (const void *)next;
        if (pass->plan)
            continue;
        if (segment->failures > 0)
            return pl_fail(PLAIT_ERR_EXCHANGE, "the call of %s failed on %.0f of the ranks",
                           pass->kernel ? pass->kernel->name : "a kernel", segment->failures);
        next += pl_segment_size(&pass->shape);
    }
    return PLAIT_OK;
}

static plait_status finish(plait_context *ctx)
{
    struct pl_ranks *ranks = ctx->ranks;
    struct pending *pass = ranks->pending.data;
    struct pl_packer packer = {0};
    char *next = ranks->packet.data;
    int64_t n = 0;
    plait_status status = check_failures(ranks);
    for (size_t i = 0; i < ranks->pending_count && status == PLAIT_OK; i++, pass++) {
        if (!pass->plan) {
            n = (int64_t)((const struct pl_segment *)next)->n;
            packer = pl_packer(next, &pass->shape);
            next += pl_segment_size(&pass->shape);
            continue;
        }
        if (!pass->kernel)
            continue;
        const struct pl_facts *facts = pass->plan->facts;
        for (int s = 0; s < facts->scalar_count; s++)
            if (n > INT32_MAX && pass->call.scalars[s].type == PLAIT_I32)
                return pl_fail(PLAIT_ERR_TYPE, "a position in the elements of all ranks needs i64");
        pass->call.n = n;
        pass->call.stage = PL_FINISH;
        pass->call.states = ranks->states.data;
        for (int64_t m = 0; m < pass->call.batch; m++)
            pl_pack(&packer, facts, pass->call.states + m * pl_state_count(facts), true);
        status = ctx->backend->run(ctx->device, pass->plan, &pass->call, PL_RUN);
    }
    return status;
}

static plait_status run_across(struct pl_job *job)
{
    struct pl_ranks *ranks = job->ctx->ranks;
    bool prepare_only = job->intent != PL_RUN;
    if (job->ctx->split == PL_BEGUN)
        return pl_fail(PLAIT_ERR_ARGUMENT,
                       "it reduces, but an exchange is under way: call plait_reduce_end first");
    struct pl_segment shape = shape_of(job);
    plait_status status =
        shape.sums + shape.bins + shape.extremes < 0x1p40 ? PLAIT_OK : pl_out_of_memory();
    size_t size = status == PLAIT_OK ? pl_segment_size(&shape) : 0;
    if (status == PLAIT_OK)
        status = pl_reserve(&ranks->packet, ranks->packet_size + size);
    if (status == PLAIT_OK)
        status =
            make_room(&ranks->pending, (double)ranks->pending_count + 1, sizeof(struct pending));
    if (status != PLAIT_OK)
        return status;

    struct pl_segment *segment = memset((char *)ranks->packet.data + ranks->packet_size, 0, size);
    *segment = shape;
    if (!prepare_only) {
        struct pending *head = (struct pending *)ranks->pending.data + ranks->pending_count++;
        head->kernel = job->kernel;
        head->plan = NULL;
        head->shape = shape;
        ranks->packet_size += size;
        ranks->is_sum &= shape.bins + shape.extremes == 0;
    }
    status = pl_make_ready(job);
    if (status == PLAIT_OK)
        status = run_passes(ranks, job, segment);
    segment->failures = status != PLAIT_OK;
    if (prepare_only || job->ctx->split == PL_DEFERRING)
        return status;

    const char *cause = begin(ranks, true);
    status = status == PLAIT_OK ? check_cause(cause) : status;
    status = status == PLAIT_OK ? finish(job->ctx) : status;
    clear(ranks);
    return status;
}

static void forget_kernel(plait_context *ctx, const plait_kernel *kernel)
{
    for (size_t i = 0; i < ctx->ranks->pending_count; i++) {
        struct pending *pass = (struct pending *)ctx->ranks->pending.data + i;
        pass->kernel = pass->kernel == kernel ? NULL : pass->kernel;
    }
}

static void leave_ranks(plait_context *ctx)
{
    struct pl_ranks *ranks = ctx->ranks;
    wait_for(ranks);
    if (ranks->exchange.release)
        ranks->exchange.release(ranks->exchange.user);
    free(ranks->packet.data);
    free(ranks->pending.data);
    free(ranks->states.data);
    free(ranks);
    ctx->ranks = NULL;
    ctx->collective = NULL;
}

static const struct pl_collective collective = {run_across, forget_kernel, leave_ranks};

/* ---- The public functions ---- */

static plait_status expect(const plait_context *ctx, enum pl_split split)
{
    static const char *const next[] = {"defer", "begin", "end"};
    if (!ctx)
        return pl_null("ctx");
    if (ctx->split != split)
        return pl_fail(PLAIT_ERR_ARGUMENT, "it is out of turn: plait_reduce_%s comes next",
                       next[ctx->split]);
    return PLAIT_OK;
}

static plait_status set_exchange(plait_context *ctx, const plait_exchange *exchange)
{
    plait_status status = expect(ctx, PL_NOT_SPLIT);
    if (status != PLAIT_OK)
        return status;
    if (exchange && (exchange->size < sizeof *exchange || !exchange->begin))
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'exchange' %s",
                       exchange->size < sizeof *exchange ? "has a 'size' that is too small"
                                                         : "has no 'begin'");
    struct pl_ranks *ranks = exchange ? calloc(1, sizeof *ranks) : NULL;
    if (exchange && !ranks)
        return pl_out_of_memory();
    if (exchange) {
        ranks->exchange = *exchange;
        clear(ranks);
    }
    if (ctx->ranks)
        leave_ranks(ctx);
    ctx->ranks = ranks;
    ctx->collective = ranks ? &collective : NULL;
    ctx->epoch = pl_serial();
    return PLAIT_OK;
}

plait_status plait_set_exchange(plait_context *ctx, const plait_exchange *exchange)
{
    return pl_return(set_exchange(ctx, exchange), "set_exchange");
}

plait_status plait_reduce_defer(plait_context *ctx)
{
    plait_status status = expect(ctx, PL_NOT_SPLIT);
    if (status == PLAIT_OK)
        ctx->split = PL_DEFERRING;
    return pl_return(status, "reduce_defer");
}

plait_status plait_reduce_begin(plait_context *ctx)
{
    plait_status status = expect(ctx, PL_DEFERRING);
    if (status != PLAIT_OK)
        return pl_blame(status, "reduce_begin");
    ctx->split = PL_BEGUN;
    if (ctx->ranks) {
        status = check_cause(begin(ctx->ranks, false));
        ctx->ranks->has_failed = status != PLAIT_OK;
    }
    return pl_return(status, "reduce_begin");
}

plait_status plait_reduce_end(plait_context *ctx)
{
    plait_status status = expect(ctx, PL_BEGUN);
    if (status != PLAIT_OK)
        return pl_blame(status, "reduce_end");
    ctx->split = PL_NOT_SPLIT;
    if (ctx->ranks) {
        status = check_cause(ctx->ranks->has_failed ? "it did not start" : wait_for(ctx->ranks));
        status = status == PLAIT_OK ? finish(ctx) : status;
        clear(ctx->ranks);
    }
    return pl_return(status, "reduce_end");
}
