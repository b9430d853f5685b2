/* A grid is cut into pieces, each a row or a block of a long one. A thread takes whole spans of
 * pieces. Pieces are merged in order into their span, and then the spans in order. */
#include "cpu/rows.h"
#include "base/number.h"
#include "cpu/pass.h"
#include "cpu/threads.h"
#include "cpu/tuning.h"

enum { MOST_SPANS = 256, LEAST_SPAN = 2048 /* elements */ };

struct cut {
    const struct pl_operands *operands;
    const struct pl_rows *rows;
    pl_loop *loop;
    int place;
    bool numbers;                  /* the loop has to know the number of each point */
    bool takes_slabs;              /* if there is a loop for them */
    int64_t block;                 /* elements */
    int64_t per_row, pieces, span; /* pieces */
    struct pl_state *states;       /* of each span */
};

/* Points `o` to a row, as if its elements were those from `first` on of a long vector. */
static void find_row(const struct cut *cut, const int64_t at[PL_ROW_AXES], int64_t first,
                     struct pl_operands *o)
{
    const struct pl_facts *facts = pl_program_of(o)->facts;
    for (int x = 0; x < facts->vector_count; x++) {
        const int64_t *pitch = cut->rows->pitch[x];
        uintptr_t offset = (uintptr_t)(at[0] * pitch[0] + at[1] * pitch[1] + at[2] * pitch[2]);
        offset -= facts->vectors[x].via ? 0 : (uintptr_t)first * (uintptr_t)o->inc[x];
        o->data[x] = (char *)((uintptr_t)cut->operands->data[x] +
                              offset * (uintptr_t)pl_size(facts->vectors[x].type));
    }
}

/* Runs the pieces [from, to), and sets `sums`. */
static void run_pieces(const struct cut *cut, int64_t from, int64_t to, struct pl_state *sums)
{
    const struct pl_program *program = pl_program_of(cut->operands);
    const int64_t *count = cut->rows->count, length = cut->rows->length;
    struct pl_state states[PL_MAX_REDUCTIONS * PL_BINNED_STATES];
    struct pl_operands o = *cut->operands;
    int64_t row = from / cut->per_row, start = from % cut->per_row * cut->block;
    int64_t at[] = {row % count[0], row / count[0] % count[1], row / count[0] / count[1]};
    struct pl_slab slab; /* too large to clear */
    slab.length = length, slab.plane = count[0];
    for (int x = 0; x < program->facts->vector_count; x++) {
        const int64_t *pitch = cut->rows->pitch[x], size = pl_size(program->facts->vectors[x].type);
        slab.pitches[x] = pitch[0] * size;
        slab.jumps[x] = (pitch[1] - count[0] * pitch[0]) * size;
    }
    if (sums)
        pl_init_states(program->facts, sums);
    for (int64_t piece = from; piece < to; start = 0) {
        const int64_t first = cut->numbers ? row * length : 0;
        const int64_t left = (count[1] - at[1]) * count[0] - at[0];
        slab.count = left < to - piece ? left : to - piece;
        slab.to_plane_end = count[0] - at[0];
        find_row(cut, at, first, &o);
        const int64_t done = cut->takes_slabs && program->loops->rows
                                 ? program->loops->rows(&o, &slab, cut->place, sums)
                                 : 0;
        for (piece += done; !done && start < length && piece < to; start += cut->block, piece++) {
            const int64_t n = length - start < cut->block ? length - start : cut->block;
            cut->loop(&o, first + start, n, cut->place, states);
            if (sums)
                pl_merge_states(program->facts, sums, states);
        }
        row += done ? done : 1;
        at[0] += done ? done : 1;
        for (int d = 0; d + 1 < PL_ROW_AXES && at[d] >= count[d]; d++)
            at[d + 1] += at[d] / count[d], at[d] %= count[d];
    }
}

static void run_span(const struct cut *cut, int64_t span, struct pl_state *sums)
{
    const int64_t from = span * cut->span;
    run_pieces(cut, from, from + cut->span < cut->pieces ? from + cut->span : cut->pieces, sums);
}

static void reduce_spans(void *job, int64_t from, int64_t to)
{
    const struct cut *cut = job;
    const int count = pl_state_count(pl_program_of(cut->operands)->facts);
    struct pl_state sums[count]; /* as the states of neighbouring spans share cache lines */
    for (int64_t span = from; span < to; span++) {
        run_span(cut, span, sums);
        memcpy(cut->states + span * count, sums, sizeof sums);
    }
    pl_fence(cut->place);
}

static void update_pieces(void *job, int64_t from, int64_t to)
{
    const struct cut *cut = job;
    run_pieces(cut, from, to, NULL);
    pl_fence(cut->place);
}

static void reduce(struct cut *cut, int threads, struct pl_state *states)
{
    const struct pl_facts *facts = pl_program_of(cut->operands)->facts;
    const int count = pl_state_count(facts);
    const int most = count > PL_PASS_STATES / MOST_SPANS ? PL_PASS_STATES / count : MOST_SPANS;
    const int64_t least = pl_divide_up(LEAST_SPAN, cut->rows->length);
    cut->span = pl_divide_up(cut->pieces, most * least) * least;
    const int64_t spans = pl_divide_up(cut->pieces, cut->span);
    const bool shares = cut->states && threads > 1;
    struct pl_state next[PL_MAX_REDUCTIONS * PL_BINNED_STATES];
    if (shares) {
        pl_share(threads, spans, reduce_spans, cut);
        memcpy(states, cut->states, (size_t)count * sizeof *states);
    }
    for (int64_t span = shares; span < spans; span++) {
        if (!shares)
            run_span(cut, span, span > 0 ? next : states);
        if (span > 0)
            pl_merge_states(facts, states, shares ? cut->states + span * count : next);
    }
    pl_fence(cut->place);
}

void pl_run_rows(const struct pl_operands *operands, const struct pl_rows *rows, int place,
                 struct pl_state *states, struct pl_state *room)
{
    const struct pl_program *program = pl_program_of(operands);
    const struct pl_facts *facts = program->facts;
    const double n = (double)operands->n;
    struct cut cut = {.operands = operands,
                      .rows = rows,
                      .loop = pl_loop_for(operands),
                      .place = place,
                      .numbers = facts->has_position || pl_has_reduction(facts, PL_ARGMAX),
                      .block = program->loops->block_length,
                      .states = room};
    cut.per_row = pl_divide_up(rows->length, cut.block);
    cut.pieces = operands->n / rows->length * cut.per_row;
    cut.takes_slabs = cut.loop == program->loops->contiguous && cut.per_row == 1;
    const double cost = n * (double)program->loops->cost + (double)cut.pieces * PL_COST_OF_A_PIECE;
    const int threads = facts->scatters ? 1 : pl_threads_for(cost, facts->writes > 0);
    cut.place |= pl_place_for(n * facts->bytes, facts->reduction_count > 0, threads) & PL_IN_PIECES;
    if (facts->reduction_count > 0)
        reduce(&cut, threads, states);
    else
        pl_share(threads, cut.pieces, update_pieces, &cut);
}
