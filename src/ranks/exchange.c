/* Reductions across ranks: the passes run, their states travel in a packet, and then come the
 * epilogues. */
#include "base/number.h"
#include "core/defer.h"
#include "core/kernel.h"
#include "core/plan.h"
#include "core/run.h"
#include "ranks/packet.h"

#include <stdlib.h>

/* A pass whose epilogue is still to come. A call starts with one that has no plan. */
struct pending {
    const plait_kernel *kernel; /* NULL once that is freed */
    struct pl_plan *plan;
    struct pl_segment shape; /* of a call, as this rank wrote it */
    struct pl_call call;
};

/* The first packet has a segment for every call, and the second for those that need more room. */
enum { FIRST, SECOND };

struct packet {
    struct pl_buffer memory;
    size_t size;
};

struct pl_ranks {
    plait_exchange exchange;
    struct packet packets[2];
    struct pl_buffer pending, states;
    size_t pending_count;
    bool is_sum, under_way, has_failed;
    bool is_local; /* this rank's packet stands for the merge of all */
};

/* ---- A call's own part ---- */

/* The reductions, over all members of the batch and the lists, that a first segment holds. More
 * would slow the all-reduce of a single dot product. */
enum { USUAL_ROOM = 12, ROOM_WITH_LISTS = 48 };

/* A sum as written may be a complex product, which takes four; a search across ranks takes two. */
static double room_of(const struct pl_job *job)
{
    const struct pl_outline *outline = &job->kernel->outline;
    int sums = outline->sums[0] + outline->sums[1];
    int extremes = outline->extremes[0] + outline->extremes[1];
    size_t sum = 4 * (job->ctx->reproducible ? sizeof(struct pl_bins) : sizeof(double));
    size_t extreme = 2 * sizeof(struct pl_state);
    int least = outline->sums[1] || outline->extremes[1] ? ROOM_WITH_LISTS : USUAL_ROOM;
    return fmax(sums + extremes, least) *
           fmax(sums ? (double)sum : 0, extremes ? (double)extreme : 0);
}

static int packet_of(const struct pl_segment *shape)
{
    return pl_states_size(shape) > shape->room ? SECOND : FIRST;
}

/* The header of a call's segment in a packet. */
static struct pl_segment header_in(int packet, struct pl_segment shape)
{
    if (packet == SECOND)
        shape.room = pl_states_size(&shape);
    else if (packet_of(&shape) == SECOND)
        shape.sums = shape.bins = shape.extremes = 0;
    return shape;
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

static plait_status make_room_in(struct packet *packet, double room)
{
    return make_room(&packet->memory, (double)(packet->size + sizeof(struct pl_segment)) + room, 1);
}

/* Adds a call's segment to a packet that has the room. */
static void *append(struct pl_ranks *ranks, int which, const struct pl_segment *shape)
{
    struct packet *packet = &ranks->packets[which];
    const struct pl_segment header = header_in(which, *shape);
    struct pl_segment *segment =
        memset((char *)packet->memory.data + packet->size, 0, pl_segment_size(&header));
    *segment = header;
    packet->size += pl_segment_size(&header);
    return segment;
}

/* Runs the passes, and counts their states into `shape`. All that can fail is here. */
static plait_status run_passes(struct pl_ranks *ranks, struct pl_job *job, struct pl_segment *shape)
{
    double passes = (double)job->passes.count;
    plait_status status =
        make_room(&ranks->states, passes * (double)job->batch * job->most_states + 1,
                  sizeof(struct pl_state));
    if (status == PLAIT_OK)
        status = make_room(&ranks->pending, (double)ranks->pending_count + passes + 1,
                           sizeof(struct pending));
    job->states = ranks->states.data;
    for (int64_t i = 0; i < job->passes.count && status == PLAIT_OK; i++) {
        struct pl_call call;
        const struct pl_plan *plan = job->passes.get(&job->passes, i, &call);
        if (call.stage == PL_LOCAL)
            pl_count_states(shape, plan->facts, job->batch);
    }
    if (status == PLAIT_OK && packet_of(shape) == SECOND)
        status = make_room_in(&ranks->packets[SECOND], pl_states_size(shape));
    shape->n = (double)job->n;
    shape->tags = pl_tag(shape, job->batch, job->width, job->rows);
    return status == PLAIT_OK ? pl_submit(job) : status;
}

/* Adds a call to the packets, and its passes to those that are pending. */
static void pack_call(struct pl_ranks *ranks, const struct pl_job *job,
                      const struct pl_segment *shape)
{
    struct pending *head = (struct pending *)ranks->pending.data + ranks->pending_count++;
    head->kernel = job->kernel;
    head->plan = NULL;
    head->shape = *shape;
    const struct pl_outline *outline = &job->kernel->outline;
    ranks->is_sum &= !job->ctx->reproducible && !outline->extremes[0] && !outline->extremes[1];
    void *segment = append(ranks, FIRST, shape);
    if (shape->failures > 0)
        return;
    if (packet_of(shape) == SECOND)
        segment = append(ranks, SECOND, shape);

    struct pl_packer packer = pl_packer(segment, shape);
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
}

/* ---- The exchange, and what follows it ---- */

static plait_status check_cause(const char *cause)
{
    return cause ? pl_fail(PLAIT_ERR_EXCHANGE, "the all-reduce failed: %s", cause) : PLAIT_OK;
}

static void clear(struct pl_ranks *ranks)
{
    ranks->packets[FIRST].size = ranks->packets[SECOND].size = ranks->pending_count = 0;
    ranks->is_sum = true;
    ranks->under_way = false;
}

static const char *begin(struct pl_ranks *ranks, int which, bool wait)
{
    plait_packet packet = {ranks->packets[which].memory.data, ranks->packets[which].size,
                           ranks->is_sum};
    const bool travels = packet.size && !ranks->is_local;
    const char *cause = travels ? ranks->exchange.begin(ranks->exchange.user, &packet, wait) : NULL;
    ranks->under_way = travels && !wait && !cause && ranks->exchange.end;
    return cause;
}

static const char *wait_for(struct pl_ranks *ranks)
{
    bool under_way = ranks->under_way;
    ranks->under_way = false;
    return under_way ? ranks->exchange.end(ranks->exchange.user) : NULL;
}

/* Every rank comes to the same verdict. */
static plait_status check_agreement(const struct pl_ranks *ranks)
{
    const char *next = ranks->packets[FIRST].memory.data;
    const struct pending *pass = ranks->pending.data;
    for (size_t i = 0; i < ranks->pending_count; i++, pass++) {
        const struct pl_segment *all = (const void *)next;
        if (pass->plan)
            continue;
        const char *name = pass->kernel ? pass->kernel->name : "a kernel";
        if (all->failures > 0)
            return pl_fail(PLAIT_ERR_EXCHANGE, "the call of %s failed on %.0f of the ranks", name,
                           all->failures);
        if (all->tags != all->ranks * pass->shape.tags)
            return pl_fail(
                PLAIT_ERR_EXCHANGE,
                "the ranks' calls of %s differ in their list lengths, batch counts or types", name);
        next += pl_segment_size(&pass->shape);
    }
    return PLAIT_OK;
}

/* What follows the exchange of the first packet. */
static plait_status finish(plait_context *ctx)
{
    struct pl_ranks *ranks = ctx->ranks;
    struct pending *pass = ranks->pending.data;
    struct pl_packer packer = {0};
    char *next[] = {ranks->packets[FIRST].memory.data, ranks->packets[SECOND].memory.data};
    int64_t n = 0;
    plait_status status = check_agreement(ranks);
    if (status == PLAIT_OK)
        status = check_cause(begin(ranks, SECOND, true));
    for (size_t i = 0; i < ranks->pending_count && status == PLAIT_OK; i++, pass++) {
        if (!pass->plan) {
            const int last = packet_of(&pass->shape);
            n = (int64_t)((const struct pl_segment *)next[FIRST])->n;
            packer = pl_packer(next[last], &pass->shape);
            for (int which = FIRST; which <= last; which++) {
                const struct pl_segment header = header_in(which, pass->shape);
                next[which] += pl_segment_size(&header);
            }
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
    if (job->ctx->split == PL_BEGUN)
        return pl_fail(PLAIT_ERR_ARGUMENT,
                       "it reduces, but an exchange is under way: call plait_reduce_end first");
    const struct pl_segment empty = {.ranks = 1, .room = room_of(job)};
    plait_status status = make_room_in(&ranks->packets[FIRST], empty.room);
    if (status == PLAIT_OK)
        status =
            make_room(&ranks->pending, (double)ranks->pending_count + 1, sizeof(struct pending));
    if (status != PLAIT_OK)
        return status;

    struct pl_segment shape = empty;
    status = pl_make_ready(job);
    if (status == PLAIT_OK)
        status = run_passes(ranks, job, &shape);
    if (job->intent != PL_RUN)
        return status;
    if (status != PLAIT_OK) {
        shape = empty;
        shape.failures = 1;
    }
    pack_call(ranks, job, &shape);
    if (job->ctx->split == PL_DEFERRING)
        return status;

    const char *cause = begin(ranks, FIRST, true);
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
    free(ranks->packets[FIRST].memory.data);
    free(ranks->packets[SECOND].memory.data);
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
    if (status == PLAIT_OK)
        status = pl_flush(ctx);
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

plait_status plait_set_local(plait_context *ctx, int on)
{
    plait_status status = expect(ctx, PL_NOT_SPLIT);
    if (status == PLAIT_OK && ctx->ranks)
        ctx->ranks->is_local = on != 0;
    return pl_return(status, "set_local");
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
        status = check_cause(begin(ctx->ranks, FIRST, false));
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
        status = status == PLAIT_OK ? pl_flush(ctx) : status;
        status = status == PLAIT_OK ? finish(ctx) : status;
        clear(ctx->ranks);
    }
    return pl_return(status, "reduce_end");
}
