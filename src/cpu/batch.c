/* A call on the CPU: the members of its batch, each through prologue, pass and epilogue. */
#include "core/number.h"
#include "cpu/machine.h"
#include "cpu/program.h"
#include "cpu/threads.h"

struct batch {
    const struct pl_program *program;
    const struct pl_call *call;
    bool shared_scalars; /* then they are in `scalars`, and the call is not skipped */
    bool inline_members;
    bool beyond_cache;
    double scalars[2 * PL_MAX_SLOTS];
};

static void load_scalars(const struct batch *batch, int64_t m, double *scalars)
{
    const struct pl_facts *facts = batch->program->facts;
    for (size_t s = 0; s < (size_t)facts->scalar_count; s++) {
        const plait_view *view = &batch->call->scalars[s];
        if (view->layout == PLAIT_VALUE)
            memcpy(&scalars[2 * s], view->value, sizeof view->value);
        else if (facts->scalars[s].reads)
            pl_load_number(view->type, pl_member(pl_cursor(view), m), &scalars[2 * s]);
    }
}

static void store_results(const struct batch *batch, const struct pl_piece *member,
                          const struct pl_state *states, int64_t m)
{
    const struct pl_facts *facts = batch->program->facts;
    double out[2 * PL_MAX_SLOTS];
    batch->program->finish(member, states, out);
    for (size_t s = 0; s < (size_t)facts->scalar_count; s++) {
        const plait_view *view = &batch->call->scalars[s];
        if (facts->scalars[s].writes)
            pl_store_number(view->type, pl_member(pl_cursor(view), m), out[2 * s],
                            facts->scalars[s].kind == PL_COMPLEX ? out[2 * s + 1] : 0);
    }
}

/* Runs member m as if it had n elements. */
static void run_member(const struct batch *batch, const struct pl_cursor *cursors, int64_t m,
                       int64_t n)
{
    const struct pl_program *program = batch->program;
    const struct pl_facts *facts = program->facts;
    double own[2 * PL_MAX_SLOTS];
    struct pl_piece member;
    pl_whole_piece(&member, program, batch->shared_scalars ? batch->scalars : own, batch->call->n);
    member.n = n;
    member.beyond_cache = batch->beyond_cache && n > program->block_length;
    if (!batch->shared_scalars) {
        load_scalars(batch, m, own);
        if (facts->can_skip && program->skip(&member))
            return;
    }
    for (int x = 0; x < facts->vector_count && n > 0; x++) {
        member.data[x] = pl_member(cursors[x], m);
        member.inc[x] = batch->call->vectors[x]->inc;
    }
    struct pl_state states[PL_MAX_REDUCTIONS];
    pl_run_pass(&member, states);
    if (pl_writes_scalars(facts))
        store_results(batch, &member, states, m);
}

static void find_cursors(const struct batch *batch, struct pl_cursor *cursors)
{
    for (int x = 0; x < batch->program->facts->vector_count; x++)
        cursors[x] = pl_cursor(batch->call->vectors[x]);
}

static void run_members(void *job, int64_t from, int64_t to)
{
    const struct batch *batch = job;
    struct pl_cursor cursors[PL_MAX_SLOTS];
    find_cursors(batch, cursors);
    for (int64_t m = from; m < to; m++) {
        if (batch->inline_members)
            m = batch->program->members(batch->call, batch->scalars, m, to);
        if (m < to)
            run_member(batch, cursors, m, batch->call->n);
    }
}

static bool can_inline_members(const struct batch *batch)
{
    const struct pl_facts *facts = batch->program->facts;
    const struct pl_call *call = batch->call;
    bool can = batch->program->members && batch->shared_scalars && call->n > 0 &&
               call->n <= batch->program->short_length;
    for (int x = 0; x < facts->vector_count; x++)
        can = can && call->vectors[x]->inc == 1;
    for (int s = 0; s < facts->scalar_count; s++)
        can = can && (!facts->scalars[s].writes || call->scalars[s].type == pl_own_type(facts, s));
    return can;
}

/* Members that lie end to end and give no results are one long vector. */
static bool is_one_vector(const struct batch *batch)
{
    const struct pl_facts *facts = batch->program->facts;
    bool is = batch->shared_scalars && batch->call->n > 1 && !pl_writes_scalars(facts);
    for (int x = 0; x < facts->vector_count; x++) {
        const plait_view *view = batch->call->vectors[x];
        is = is && view->layout == PLAIT_STRIDED && view->stride == view->length * view->inc;
    }
    return is;
}

void pl_run_call(const struct pl_program *program, const struct pl_call *call)
{
    const struct pl_facts *facts = program->facts;
    struct batch batch;
    batch.program = program;
    batch.call = call;
    batch.shared_scalars = true;
    batch.inline_members = batch.beyond_cache = false;
    for (int s = 0; s < facts->scalar_count && call->batch > 1; s++)
        if (facts->scalars[s].reads && pl_is_batch(&call->scalars[s]))
            batch.shared_scalars = false;
    if (batch.shared_scalars) {
        struct pl_piece any;
        load_scalars(&batch, 0, batch.scalars);
        pl_whole_piece(&any, program, batch.scalars, call->n);
        if (facts->can_skip && program->skip(&any))
            return;
    }

    if (call->batch == 1 || is_one_vector(&batch)) {
        struct pl_cursor cursors[PL_MAX_SLOTS];
        find_cursors(&batch, cursors);
        run_member(&batch, cursors, 0, call->n * call->batch);
        return;
    }
    /* A member costs about as much as a few lines more than its own. */
    double member_bytes = (double)call->n * facts->bytes;
    double bytes = (double)call->batch * (member_bytes + 256);
    batch.inline_members = can_inline_members(&batch);
    batch.beyond_cache = bytes > (double)pl_machine()->cached_bytes;
    int threads = pl_threads_for(bytes, call->batch);
    if (call->batch < 4 * (int64_t)threads && pl_threads_for(member_bytes, INT64_MAX) >= threads)
        threads = 1; /* a few long members are better split one by one */
    pl_share(threads, call->batch, run_members, &batch);
}
