/* Finds the operands of each member of a batch, and shares the members among threads. */
#include "cpu/batch.h"
#include "base/number.h"
#include "cpu/pass.h"
#include "cpu/rows.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"

struct batch {
    const struct pl_program *program;
    const struct pl_call *call;
    struct pl_state *room; /* NULL if members run side by side */
    int place;
    /* If the loops take whole members: the scalars that all share, and where the rest lies. */
    const struct pl_operands *shared;
    struct pl_cursor cursors[PL_MAX_SLOTS];
};

bool pl_begin_member(const struct pl_program *program, const struct pl_call *call, int64_t m,
                     struct pl_member *member)
{
    const struct pl_facts *facts = program->facts;
    struct pl_operands *o = &member->operands;
    o->runtime = &program->runtime;
    o->n = call->n;
    for (int x = 0; x < facts->vector_count; x++) {
        const bool has_elements = call->n > 0 && call->stage != PL_FINISH;
        o->data[x] = has_elements ? pl_member(pl_cursor(call->vectors[x]), m) : NULL;
        o->inc[x] = pl_increment(facts, call, x);
    }
    for (int s = 0; s < facts->scalar_count; s++) {
        const plait_view *view = &call->scalars[s];
        double *parts = member->scalars[s].parts;
        o->data[facts->vector_count + s] = (char *)parts;
        o->narrow[facts->vector_count + s] = false;
        if (view->layout == PLAIT_VALUE)
            memcpy(parts, view->value, sizeof view->value);
        else if (facts->scalars[s].reads)
            pl_load_number(view->type, pl_member(pl_cursor(view), m), parts);
    }
    if (!facts->can_skip || !program->loops->skip(o))
        return true;
    if (call->stage == PL_LOCAL)
        pl_init_states(facts, call->states + m * pl_state_count(facts));
    return false;
}

void pl_end_member(const struct pl_call *call, int64_t m, const struct pl_member *member,
                   const struct pl_state *states)
{
    const struct pl_facts *facts = pl_program_of(&member->operands)->facts;
    if (call->stage == PL_LOCAL) {
        size_t count = (size_t)pl_state_count(facts);
        memcpy(call->states + (size_t)m * count, states, count * sizeof *states);
        return;
    }
    if (!pl_writes_scalars(facts))
        return;
    pl_finish(&member->operands, states);
    for (int s = 0; s < facts->scalar_count; s++) {
        const struct pl_slot *slot = &facts->scalars[s];
        const plait_view *view = &call->scalars[s];
        const double *parts = member->scalars[s].parts;
        void *to = slot->writes ? pl_member(pl_cursor(view), m) : NULL;
        if (slot->writes && slot->kind != PL_INDEX)
            pl_store_number(view->type, to, parts[0], slot->kind == PL_COMPLEX ? parts[1] : 0);
        else if (slot->writes) /* the lower half comes first */
            memcpy(to, &member->scalars[s].position, (size_t)pl_size(view->type));
    }
}

/* Runs member m as if it had n elements. */
static void run_member(const struct batch *batch, int64_t m, int64_t n)
{
    const struct pl_call *call = batch->call;
    struct pl_state states[PL_MAX_REDUCTIONS * PL_BINNED_STATES];
    struct pl_member member;
    if (!pl_begin_member(batch->program, call, m, &member))
        return;
    if (call->stage == PL_FINISH) {
        pl_end_member(call, m, &member, call->states + m * pl_state_count(batch->program->facts));
        return;
    }
    const int place = n > batch->program->loops->block_length ? batch->place : 0;
    if (call->rows.length)
        pl_run_rows(&member.operands, &call->rows, place, states, batch->room);
    else
        pl_run_pass(&(struct pl_pass){&member.operands, pl_face_forwards(&member.operands, n),
                                      place, call->is_distinct},
                    n, states, batch->room);
    pl_end_member(call, m, &member, states);
}

static void run_members(void *job, int64_t from, int64_t to)
{
    const struct batch *batch = job;
    for (int64_t m = from; m < to; m++) {
        if (batch->shared)
            m = batch->program->loops->members(batch->shared, batch->cursors, m, to);
        if (m < to)
            run_member(batch, m, batch->call->n);
    }
}

/* Whether the loops can take whole members, which share their scalars. If so, sets the cursors. */
static bool find_members(struct batch *batch)
{
    const struct pl_facts *facts = batch->program->facts;
    const struct pl_loops *loops = batch->program->loops;
    const struct pl_call *call = batch->call;
    bool can = loops->members && call->n > 0 && call->n <= loops->piece_length;
    for (int x = 0; x < facts->vector_count && can; x++) {
        can = pl_increment(facts, call, x) == 1;
        batch->cursors[x] = pl_cursor(call->vectors[x]);
    }
    for (int s = 0; s < facts->scalar_count && can; s++) {
        const plait_view *view = &call->scalars[s];
        if (facts->scalars[s].writes) {
            can = view->type == pl_own_type(facts, s) && !pl_has_table(view);
            batch->cursors[facts->vector_count + s] = pl_cursor(view);
        }
    }
    return can;
}

/* Members that lie end to end and give no results are one long vector. */
static bool is_one_vector(const struct pl_facts *facts, const struct pl_call *call)
{
    bool is = call->n > 1 && !pl_writes_scalars(facts) && !facts->has_position;
    for (int x = 0; x < facts->vector_count; x++) {
        const plait_view *view = call->vectors[x];
        is = is && !facts->vectors[x].via && view->layout == PLAIT_STRIDED &&
             view->stride == view->length * view->inc;
    }
    return is;
}

static int threads_for(const struct pl_program *program, const struct pl_call *call)
{
    const double member_cost = (double)call->n * (double)program->loops->cost;
    const bool stores = program->facts->writes > 0;
    const int threads =
        pl_threads_for((double)call->batch * (member_cost + PL_COST_OF_A_PIECE), stores);
    /* A few long members are better split one by one. */
    return call->batch < 4 * (int64_t)threads && pl_threads_for(member_cost, stores) > 1 ? 1
                                                                                         : threads;
}

PL_APART void run_batch(struct batch *batch)
{
    const struct pl_facts *facts = batch->program->facts;
    const struct pl_call *call = batch->call;
    struct pl_member first;
    bool shares_scalars = call->stage == PL_WHOLE && !call->rows.length;
    for (int s = 0; s < facts->scalar_count; s++)
        shares_scalars &= !facts->scalars[s].reads || !pl_is_batch(&call->scalars[s]);
    if (shares_scalars && !pl_begin_member(batch->program, call, 0, &first))
        return;
    if (shares_scalars && is_one_vector(facts, call)) {
        run_member(batch, 0, call->n * call->batch);
        return;
    }
    batch->shared = shares_scalars && find_members(batch) ? &first.operands : NULL;
    const int threads = call->stage == PL_FINISH ? 1 : threads_for(batch->program, call);
    const double bytes = (double)call->batch * (double)call->n * facts->bytes;
    batch->place = pl_place_for(bytes, facts->reduction_count > 0, threads) & PL_IN_PIECES;
    batch->room = threads > 1 ? NULL : batch->room;
    pl_share(threads, call->batch, run_members, batch);
}

void pl_run_call(const struct pl_program *program, const struct pl_call *call)
{
    struct batch batch; /* too large to clear */
    batch.program = program, batch.call = call, batch.room = program->room, batch.place = 0;
    if (call->batch == 1)
        run_member(&batch, 0, call->n);
    else
        run_batch(&batch);
}
