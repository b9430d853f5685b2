/* The pass over one member: blocks, threads, and a merge whose order depends on the length alone.
 */
#include "core/number.h"
#include "cpu/machine.h"
#include "cpu/program.h"
#include "cpu/threads.h"

enum {
    MOST_SPANS = 256,
    MOST_STATES = 1024,
    GRAIN = 1024 /* elements: threads without reductions meet at multiples of it */
};

/* A member is cut into spans of whole blocks. A thread takes whole spans. */
struct pass {
    const struct pl_piece *member;
    void (*loop)(const struct pl_piece *, struct pl_state *);
    int64_t span;            /* elements */
    struct pl_state *states; /* of each span */
};

static void run_piece(const struct pass *pass, int64_t first, int64_t end, struct pl_state *states)
{
    const struct pl_piece *member = pass->member;
    const struct pl_facts *facts = member->program->facts;
    struct pl_piece piece;
    pl_whole_piece(&piece, member->program, member->scalars, member->total);
    piece.first = first;
    piece.n = (end < member->n ? end : member->n) - first;
    piece.beyond_cache = member->beyond_cache;
    for (int x = 0; x < facts->vector_count; x++) {
        int64_t size = (int64_t)plait_type_size(facts->vectors[x].type);
        piece.data[x] = member->data[x] + first * member->inc[x] * size;
        piece.inc[x] = member->inc[x];
    }
    pass->loop(&piece, states);
}

static void merge(const struct pl_facts *facts, struct pl_state *into, const struct pl_state *from)
{
    for (int r = 0; r < facts->reduction_count; r++)
        pl_state_merge(facts->reductions[r], &into[r], &from[r]);
}

static void update_spans(void *job, int64_t from, int64_t to)
{
    const struct pass *pass = job;
    run_piece(pass, from * pass->span, to * pass->span, NULL);
}

static void reduce_spans(void *job, int64_t from, int64_t to)
{
    const struct pass *pass = job;
    const struct pl_program *program = pass->member->program;
    int count = program->facts->reduction_count;
    int64_t block = program->block_length;
    for (int64_t span = from; span < to; span++) {
        struct pl_state *sum = pass->states + span * count, states[PL_MAX_REDUCTIONS];
        int64_t first = span * pass->span, end = first + pass->span;
        run_piece(pass, first, first + block, sum);
        for (first += block; first < end && first < pass->member->n; first += block) {
            run_piece(pass, first, first + block, states);
            merge(program->facts, sum, states);
        }
    }
}

/* Without reductions the direction is free, so vectors that all run backwards are turned round. */
static void face_forwards(struct pl_piece *member)
{
    const struct pl_facts *facts = member->program->facts;
    for (int x = 0; x < facts->vector_count; x++)
        if (member->inc[x] >= 0)
            return;
    for (int x = 0; x < facts->vector_count; x++) {
        int64_t size = (int64_t)plait_type_size(facts->vectors[x].type);
        member->data[x] += (member->n - 1) * member->inc[x] * size;
        member->inc[x] = -member->inc[x];
    }
}

void pl_run_pass(struct pl_piece *member, struct pl_state *states)
{
    const struct pl_program *program = member->program;
    const struct pl_facts *facts = program->facts;
    int64_t n = member->n;
    if (n == 0) {
        for (int r = 0; r < facts->reduction_count; r++)
            states[r] = pl_state_init(facts->reductions[r]);
        return;
    }
    if (facts->reduction_count == 0 && n > 1)
        face_forwards(member);
    struct pass pass = {member, program->contiguous, GRAIN, NULL};
    for (int x = 0; x < facts->vector_count; x++) {
        member->inc[x] = n > 1 ? member->inc[x] : 1;
        if (member->inc[x] != 1)
            pass.loop = program->strided;
    }

    double bytes = (double)n * facts->bytes;
    if (n <= program->block_length && (facts->reduction_count > 0 || bytes <= PL_DIRECT_BYTES)) {
        pass.loop(member, states);
        return;
    }
    member->beyond_cache |= bytes > (double)pl_machine()->cached_bytes;
    if (facts->reduction_count == 0) {
        int64_t spans = pl_divide_up(n, GRAIN);
        pl_share(pl_threads_for(bytes, spans), spans, update_spans, &pass);
        return;
    }

    struct pl_state span_states[MOST_STATES];
    int most = MOST_STATES / facts->reduction_count;
    most = most < MOST_SPANS ? most : MOST_SPANS;
    pass.span = pl_divide_up(n, program->block_length * most) * program->block_length;
    pass.states = span_states;
    int64_t spans = pl_divide_up(n, pass.span);
    pl_share(pl_threads_for(bytes, spans), spans, reduce_spans, &pass);
    memcpy(states, span_states, (size_t)facts->reduction_count * sizeof *states);
    for (int64_t span = 1; span < spans; span++)
        merge(facts, states, span_states + span * facts->reduction_count);
}
