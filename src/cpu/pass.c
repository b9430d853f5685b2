/* A member is cut into spans of whole blocks, and a thread takes whole spans. Blocks are merged in
 * order into their span, and then the spans in order. */
#include "cpu/pass.h"
#include "base/inline.h"
#include "base/number.h"
#include "cpu/machine.h"
#include "cpu/terms.h"
#include "cpu/threads.h"

enum {
    MOST_SPANS = 256,
    GRAIN = 1024 /* elements: threads without reductions meet at multiples of it */
};

struct cut {
    const struct pl_pass *passes;
    int count;
    int state_count;         /* of all passes */
    int64_t n, block, span;  /* elements */
    struct pl_state *states; /* of each span, or NULL */
};

static const struct pl_facts *facts_of(const struct pl_pass *pass)
{
    return pl_program_of(pass->operands)->facts;
}

static void update_spans(void *job, int64_t from, int64_t to)
{
    const struct cut *cut = job;
    const struct pl_pass *pass = cut->passes;
    const int64_t first = from * cut->span, end = to * cut->span < cut->n ? to * cut->span : cut->n;
    pass->loop(pass->operands, first, end - first, pass->place, NULL);
    pl_fence(pass->place);
}

/* The first block of a span sets its states, and the others are merged into them. */
static void run_span(const struct cut *cut, int64_t span, struct pl_state *sums)
{
    struct pl_state states[PL_MAX_REDUCTIONS * PL_BINNED_STATES];
    const int64_t start = span * cut->span;
    const int64_t end = start + cut->span < cut->n ? start + cut->span : cut->n;
    for (int64_t first = start; first < end; first += cut->block) {
        const int64_t n = end - first < cut->block ? end - first : cut->block;
        struct pl_state *sum = sums;
        for (const struct pl_pass *pass = cut->passes; pass < cut->passes + cut->count; pass++) {
            pass->loop(pass->operands, first, n, pass->place, first > start ? states : sum);
            if (first > start)
                pl_merge_states(facts_of(pass), sum, states);
            sum += pl_state_count(facts_of(pass));
        }
    }
}

static void run_spans(const struct cut *cut, int64_t from, int64_t to)
{
    for (int64_t span = from; span < to; span++)
        run_span(cut, span, cut->states + span * cut->state_count);
}

/* All spans of a single pass on this thread, each merged as it ends. */
PL_APART void run_spans_in_turn(const struct cut *cut, int64_t spans, struct pl_state *states)
{
    struct pl_state next[PL_MAX_REDUCTIONS * PL_BINNED_STATES];
    for (int64_t span = 0; span < spans; span++) {
        run_span(cut, span, span > 0 ? next : states);
        if (span > 0)
            pl_merge_states(facts_of(cut->passes), states, next);
    }
    pl_fence(cut->passes->place);
}

/* Runs whole spans of a single pass that lie `apart` spans from each other, a block of each at a
 * time. */
static void run_distant_spans(const struct cut *cut, int64_t span, int64_t apart)
{
    const struct pl_program *program = pl_program_of(cut->passes->operands);
    const int count = cut->state_count;
    struct pl_state states[program->loops->distant_streams * count];
    for (int64_t done = 0; done < cut->span; done += cut->block) {
        program->loops->blocks(cut->passes->operands, span * cut->span + done, apart * cut->span,
                               states);
        for (int64_t s = 0; s < program->loops->distant_streams; s++) {
            struct pl_state *sum = cut->states + (span + s * apart) * count;
            if (done > 0)
                pl_merge_states(program->facts, sum, states + s * count);
            else
                memcpy(sum, states + s * count, (size_t)count * sizeof *sum);
        }
    }
}

static void reduce_spans(void *job, int64_t from, int64_t to)
{
    const struct cut *cut = job;
    const struct pl_pass *pass = cut->passes;
    const struct pl_loops *loops = pl_program_of(pass->operands)->loops;
    if (pass->place & PL_FAR && loops->blocks && pass->loop == loops->contiguous) {
        const int64_t start = from + (from == 0);
        const int64_t whole = cut->n / cut->span < to ? cut->n / cut->span : to;
        const int64_t apart = whole > start ? (whole - start) / loops->distant_streams : 0;
        run_spans(cut, from, start < to ? start : to);
        for (int64_t span = start; span < start + apart; span++)
            run_distant_spans(cut, span, apart);
        from = start + loops->distant_streams * apart;
    }
    run_spans(cut, from, to);
    pl_fence(pass->place);
}

static int most_spans(int state_count, int room)
{
    return state_count > room / MOST_SPANS ? room / state_count : MOST_SPANS;
}

/* Elements that are written through an index may repeat, so they have one thread. */
static int threads_for(const struct cut *cut, int64_t spans)
{
    double cost = 0;
    for (int i = 0; i < cut->count; i++)
        cost += (double)cut->n * (double)pl_program_of(cut->passes[i].operands)->loops->cost;
    return facts_of(cut->passes)->scatters ? 1 : pl_threads_for(cost, spans);
}

static void run_blocks(struct cut *cut, int room, struct pl_state *states)
{
    for (int i = 0; i < cut->count; i++)
        cut->state_count += pl_state_count(facts_of(&cut->passes[i]));
    cut->span = pl_divide_up(cut->n, cut->block * most_spans(cut->state_count, room)) * cut->block;
    const int64_t spans = pl_divide_up(cut->n, cut->span);
    if (!cut->states) {
        run_spans_in_turn(cut, spans, states);
        return;
    }
    pl_share(threads_for(cut, spans), spans, reduce_spans, cut);

    memcpy(states, cut->states, (size_t)cut->state_count * sizeof *states);
    for (int i = 0, at = 0; i < cut->count; i++) {
        const struct pl_facts *facts = facts_of(&cut->passes[i]);
        for (int64_t span = 1; span < spans && facts->reduction_count > 0; span++)
            pl_merge_states(facts, states + at, cut->states + span * cut->state_count + at);
        at += pl_state_count(facts);
    }
}

void pl_run_together(const struct pl_pass *passes, int count, struct pl_state *states,
                     struct pl_state *room)
{
    struct cut cut = {passes, count, 0, passes->operands->n, PL_BLOCKED_LENGTH, .states = room};
    for (int i = 0; i < count; i++) {
        const int64_t own = pl_program_of(passes[i].operands)->loops->block_length;
        cut.block = own < cut.block ? own : cut.block;
    }
    run_blocks(&cut, PL_BLOCKED_STATES, states);
}

PL_APART void run_long_pass(struct pl_pass *pass, int64_t n, struct pl_state *states,
                            struct pl_state *room)
{
    const struct pl_program *program = pl_program_of(pass->operands);
    const struct pl_thresholds *limits = &pl_machine()->thresholds;
    const bool reduces = program->facts->reduction_count > 0;
    const double bytes = (double)n * program->facts->bytes;
    pass->place |= (bytes > limits->cached ? PL_BEYOND_CACHE : 0) |
                   (bytes > (reduces ? limits->far_reduction : limits->far_update) ? PL_FAR : 0);
    struct cut cut = {pass, 1, 0, n, program->loops->block_length, GRAIN, room};
    if (reduces) {
        run_blocks(&cut, PL_PASS_STATES, states);
        return;
    }
    const int64_t spans = pl_divide_up(n, GRAIN);
    pl_share(threads_for(&cut, spans), spans, update_spans, &cut);
}

void pl_run_pass(struct pl_pass *pass, int64_t n, struct pl_state *states, struct pl_state *room)
{
    if (n == 0) {
        pl_init_states(facts_of(pass), states);
    } else if (n <= pl_program_of(pass->operands)->loops->piece_length) {
        pass->loop(pass->operands, 0, n, pass->place, states);
        pl_fence(pass->place);
    } else {
        run_long_pass(pass, n, states, room);
    }
}

pl_loop *pl_loop_for(const struct pl_operands *o)
{
    const struct pl_program *program = pl_program_of(o);
    for (int x = 0; x < program->facts->vector_count; x++)
        if (o->inc[x] != 1)
            return program->loops->strided;
    return program->loops->contiguous;
}

pl_loop *pl_face_forwards(struct pl_operands *o, int64_t n)
{
    const struct pl_facts *facts = pl_program_of(o)->facts;
    bool turns = facts->reduction_count == 0 && !facts->has_position && n > 1;
    for (int x = 0; x < facts->vector_count; x++)
        turns = turns && o->inc[x] < 0 && !facts->vectors[x].via;
    for (int x = 0; x < facts->vector_count && turns; x++) {
        o->data[x] += (n - 1) * o->inc[x] * pl_size(facts->vectors[x].type);
        o->inc[x] = -o->inc[x];
    }
    return pl_loop_for(o);
}

void pl_finish(const struct pl_operands *operands, const struct pl_state *states)
{
    const struct pl_program *program = pl_program_of(operands);
    struct pl_state ordinary[PL_MAX_REDUCTIONS];
    if (program->facts->reproducible)
        pl_unbin_states(program->facts, states, ordinary);
    program->loops->finish(operands, program->facts->reproducible ? ordinary : states);
}

void pl_run_member(const struct pl_operands *operands, pl_loop *loop)
{
    const struct pl_program *program = pl_program_of(operands);
    struct pl_state states[PL_MAX_REDUCTIONS * PL_BINNED_STATES];
    if (program->facts->can_skip && program->loops->skip(operands))
        return;
    pl_run_pass(&(struct pl_pass){operands, loop, 0}, operands->n, states, program->room);
    if (pl_writes_scalars(program->facts))
        pl_finish(operands, states);
}

static int drive(const struct pl_operands *operands)
{
    pl_run_member(operands, pl_program_of(operands)->loops->contiguous);
    return 0;
}

struct pl_runtime pl_runtime(void)
{
    static pl_settler *const settlers[] = {PL_EACH_ISA(pl_settle)};
    return (struct pl_runtime){.drive = drive, .settle = settlers[pl_isa]};
}
