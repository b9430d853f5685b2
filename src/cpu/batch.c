/* A call on the CPU: the members of its batch, each through prologue, pass and epilogue. */
#include "base/number.h"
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

static void load_scalars(const struct pl_facts *facts, const struct pl_call *call, int64_t m,
                         double *scalars)
{
    for (size_t s = 0; s < (size_t)facts->scalar_count; s++) {
        const plait_view *view = &call->scalars[s];
        if (view->layout == PLAIT_VALUE)
            memcpy(&scalars[2 * s], view->value, sizeof view->value);
        else if (facts->scalars[s].reads)
            pl_load_number(view->type, pl_member(pl_cursor(view), m), &scalars[2 * s]);
    }
}

bool pl_begin_member(const struct pl_program *program, const struct pl_call *call, int64_t m,
                     double *scalars, struct pl_piece *member)
{
    const struct pl_facts *facts = program->facts;
    load_scalars(facts, call, m, scalars);
    pl_whole_piece(member, program, scalars, call->n);
    for (int x = 0; x < facts->vector_count && call->n > 0 && call->stage != PL_FINISH; x++) {
        member->data[x] = pl_member(pl_cursor(call->vectors[x]), m);
        member->inc[x] = call->vectors[x]->inc;
    }
    if (!facts->can_skip || !program->skip(member))
        return true;
    if (call->stage == PL_LOCAL)
        pl_init_states(facts, call->states + m * pl_state_count(facts));
    return false;
}

void pl_end_member(const struct pl_call *call, int64_t m, const struct pl_piece *member,
                   const struct pl_state *states)
{
    const struct pl_facts *facts = member->program->facts;
    if (call->stage == PL_LOCAL) {
        size_t count = (size_t)pl_state_count(facts);
        memcpy(call->states + (size_t)m * count, states, count * sizeof *states);
        return;
    }
    if (!pl_writes_scalars(facts))
        return;
    double out[2 * PL_MAX_SLOTS];
    struct pl_state plain[PL_MAX_REDUCTIONS];
    member->program->finish(
        member, facts->reproducible ? pl_plain_states(facts, states, plain) : states, out);
    for (size_t s = 0; s < (size_t)facts->scalar_count; s++) {
        const plait_view *view = &call->scalars[s];
        if (facts->scalars[s].writes)
            pl_store_number(view->type, pl_member(pl_cursor(view), m), out[2 * s],
                            facts->scalars[s].kind == PL_COMPLEX ? out[2 * s + 1] : 0);
    }
}

/* Runs member m as if it had n elements. */
static void run_member(const struct batch *batch, int64_t m, int64_t n)
{
    const struct pl_call *call = batch->call;
    double scalars[2 * PL_MAX_SLOTS];
    struct pl_state states[PL_MAX_REDUCTIONS * PL_BINNED_STATES];
    struct pl_piece member;
    if (!pl_begin_member(batch->program, call, m, scalars, &member))
        return;
    if (call->stage == PL_FINISH) {
        pl_end_member(call, m, &member, call->states + m * pl_state_count(batch->program->facts));
        return;
    }
    member.n = n;
    member.beyond_cache = batch->beyond_cache && n > batch->program->block_length;
    pl_run_pass(&member, states);
    pl_end_member(call, m, &member, states);
}

static void run_members(void *job, int64_t from, int64_t to)
{
    const struct batch *batch = job;
    for (int64_t m = from; m < to; m++) {
        if (batch->inline_members)
            m = batch->program->members(batch->call, batch->scalars, m, to);
        if (m < to)
            run_member(batch, m, batch->call->n);
    }
}

static bool can_inline_members(const struct batch *batch)
{
    const struct pl_facts *facts = batch->program->facts;
    const struct pl_call *call = batch->call;
    bool can = batch->program->members && batch->shared_scalars && call->stage == PL_WHOLE &&
               call->n > 0 && call->n <= batch->program->piece_length;
    for (int x = 0; x < facts->vector_count; x++)
        can = can && call->vectors[x]->inc == 1;
    for (int s = 0; s < facts->scalar_count; s++)
        can =
            can && (!facts->scalars[s].writes || (call->scalars[s].type == pl_own_type(facts, s) &&
                                                  !pl_has_table(&call->scalars[s])));
    return can;
}

/* Members that lie end to end and give no results are one long vector. */
static bool is_one_vector(const struct batch *batch)
{
    const struct pl_facts *facts = batch->program->facts;
    bool is = batch->shared_scalars && batch->call->n > 1 && !pl_writes_scalars(facts);
    for (int x = 0; x < facts->vector_count; x++) {
        const plait_view *view = batch->call->vectors[x];
        is = is && !facts->vectors[x].via && view->layout == PLAIT_STRIDED &&
             view->stride == view->length * view->inc;
    }
    return is;
}

void pl_run_call(const struct pl_program *program, const struct pl_call *call)
{
    const struct pl_facts *facts = program->facts;
    struct batch batch;
    batch.program = program;
    batch.call = call;
    batch.inline_members = batch.beyond_cache = false;
    if (call->batch == 1) {
        run_member(&batch, 0, call->n);
        return;
    }
    if (call->stage == PL_FINISH) {
        run_members(&batch, 0, call->batch);
        return;
    }
    batch.shared_scalars = true;
    for (int s = 0; s < facts->scalar_count; s++)
        if (facts->scalars[s].reads && pl_is_batch(&call->scalars[s]))
            batch.shared_scalars = false;
    struct pl_piece any;
    if (batch.shared_scalars && call->stage == PL_WHOLE &&
        !pl_begin_member(program, call, 0, batch.scalars, &any))
        return;
    if (is_one_vector(&batch)) {
        run_member(&batch, 0, call->n * call->batch);
        return;
    }
    /* A member costs about as much as a few lines more than its own. */
    double member_cost = (double)call->n * pl_cost_in_bytes(facts), count = (double)call->batch;
    batch.inline_members = can_inline_members(&batch);
    batch.beyond_cache =
        count * (double)call->n * facts->bytes > (double)pl_machine()->cached_bytes;
    int threads = pl_threads_for(count * (member_cost + 256), call->batch);
    if (call->batch < 4 * (int64_t)threads && pl_threads_for(member_cost, INT64_MAX) >= threads)
        threads = 1; /* a few long members are better split one by one */
    pl_share(threads, call->batch, run_members, &batch);
}
