/* A member is cut into spans of whole blocks, and a thread takes whole spans. Blocks are merged in
 * order into their span, and then the spans in order. */
#include "cpu/pass.h"
#include "base/inline.h"
#include "base/number.h"
#include "cpu/machine.h"
#include "cpu/terms.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"

enum {
    MOST_SPANS = 256,
    GRAIN = 1024 /* elements: threads without reductions meet at multiples of it */
};

struct cut {
    const struct pl_pass *passes;
    int count, threads;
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

/* Where spans have few states, those of several threads share a cache line. So they are written
 * once. */
static void run_spans(const struct cut *cut, int64_t from, int64_t to)
{
    enum { FEW = 16 };
    struct pl_state own[FEW];
    for (int64_t span = from; span < to; span++) {
        struct pl_state *sums = cut->states + span * cut->state_count;
        run_span(cut, span, cut->state_count <= FEW ? own : sums);
        if (cut->state_count <= FEW)
            memcpy(sums, own, (size_t)cut->state_count * sizeof *own);
    }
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

/* Runs `parts` whole spans of a single pass that lie `apart` spans from each other, a block of each
 * at a time. */
PL_APART void run_far_spans(const struct cut *cut, int64_t span, int parts, int64_t apart)
{
    const struct pl_program *program = pl_program_of(cut->passes->operands);
    const int64_t count = cut->state_count;
    struct pl_state sums[parts * count], states[parts * count];
    for (int64_t done = 0; done < cut->span; done += cut->block) {
        program->loops->blocks(cut->passes->operands, span * cut->span + done, apart * cut->span,
                               cut->passes->place, done > 0 ? states : sums);
        for (int64_t s = 0; s < parts && done > 0; s++)
            pl_merge_states(program->facts, sums + s * count, states + s * count);
    }
    for (int64_t s = 0; s < parts; s++)
        memcpy(cut->states + (span + s * apart) * count, sums + s * count,
               (size_t)count * sizeof *sums);
}

static void reduce_spans(void *job, int64_t from, int64_t to)
{
    const struct cut *cut = job;
    const struct pl_pass *pass = cut->passes;
    const struct pl_loops *loops = pl_program_of(pass->operands)->loops;
    if (pass->place & (PL_DISTANT | PL_PREFETCH) && loops->blocks &&
        pass->loop == loops->contiguous) {
        const int64_t whole = cut->n / cut->span < to ? cut->n / cut->span : to;
        const int parts = pl_parts(pass->place, loops->distant_streams);
        if (from == 0)
            run_spans(cut, 0, ++from);
        const int64_t apart = whole > from ? (whole - from) / parts : 0;
        for (int64_t span = from; span < from + apart; span++)
            run_far_spans(cut, span, parts, apart);
        from += parts * apart;
    }
    run_spans(cut, from, to);
    pl_fence(pass->place);
}

static int most_spans(int state_count, int room)
{
    return state_count > room / MOST_SPANS ? room / state_count : MOST_SPANS;
}

static bool is_contiguous(const struct pl_operands *o)
{
    for (int x = 0; x < pl_program_of(o)->facts->vector_count; x++)
        if (o->inc[x] != 1)
            return false;
    return true;
}

/* At an increment, each access takes as long as one of 16 bytes. */
static double element_cost(const struct pl_pass *pass)
{
    const struct pl_program *program = pl_program_of(pass->operands);
    const int accesses = program->facts->reads + program->facts->writes;
    const bool is_slower = 16L * accesses > program->loops->cost && !is_contiguous(pass->operands);
    return (double)(is_slower ? 16L * accesses : program->loops->cost);
}

/* Where indices may repeat, their order decides what is written, so they have one thread. */
static int threads_for(const struct pl_pass *passes, int count, int64_t n)
{
    double cost = 0;
    bool stores = false;
    for (int i = 0; i < count; i++) {
        if (facts_of(&passes[i])->scatters && !passes[i].is_distinct)
            return 1;
        cost += (double)n * element_cost(&passes[i]);
        stores |= facts_of(&passes[i])->writes > 0;
    }
    return pl_threads_for(cost, stores);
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
    pl_share(cut->threads, spans, reduce_spans, cut);

    memcpy(states, cut->states, (size_t)cut->state_count * sizeof *states);
    for (int i = 0, at = 0; i < cut->count; i++) {
        const struct pl_facts *facts = facts_of(&cut->passes[i]);
        for (int64_t span = 1; span < spans && facts->reduction_count > 0; span++)
            pl_merge_states(facts, states + at, cut->states + span * cut->state_count + at);
        at += pl_state_count(facts);
    }
}

void pl_run_together(struct pl_pass *passes, int count, bool revisits, struct pl_state *states,
                     struct pl_state *room)
{
    const int64_t n = passes->operands->n;
    struct cut cut = {passes,        count, threads_for(passes, count, n), 0, n, PL_BLOCKED_LENGTH,
                      .states = room};
    double bytes = 0;
    for (int i = 0; i < count; i++) {
        const int64_t own = pl_program_of(passes[i].operands)->loops->block_length;
        cut.block = own < cut.block ? own : cut.block;
        bytes += (double)n * facts_of(&passes[i])->bytes;
    }
    const int place = revisits ? 0 : pl_place_for(bytes, false, cut.threads);
    for (int i = 0; i < count; i++)
        passes[i].place = place & PL_IN_PIECES;
    run_blocks(&cut, PL_BLOCKED_STATES, states);
}

PL_APART void run_long_pass(struct pl_pass *pass, int64_t n, struct pl_state *states,
                            struct pl_state *room)
{
    const struct pl_program *program = pl_program_of(pass->operands);
    const bool reduces = program->facts->reduction_count > 0;
    const int threads = room || !reduces ? threads_for(pass, 1, n) : 1;
    pass->place |= pl_place_for((double)n * program->facts->bytes, reduces, threads);
    struct cut cut = {pass, 1, threads, 0, n, program->loops->block_length, GRAIN, room};
    if (reduces) {
        run_blocks(&cut, PL_PASS_STATES, states);
        return;
    }
    pl_share(threads, pl_divide_up(n, GRAIN), update_spans, &cut);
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
    const struct pl_loops *loops = pl_program_of(o)->loops;
    return is_contiguous(o) ? loops->contiguous : loops->strided;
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
    pl_run_pass(&(struct pl_pass){operands, loop, .place = 0}, operands->n, states, program->room);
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
