/* The pass over one member: blocks, threads, and a merge whose order depends on the length alone.
 */
#include "base/number.h"
#include "cpu/machine.h"
#include "cpu/program.h"
#include "cpu/threads.h"
#include "ir/order.h"

enum {
    MOST_SPANS = 256,
    MOST_STATES = 1024,
    SHARED_BLOCK = 2048, /* elements: what the passes over a list share of it stays in L2 */
    GRAIN = 1024         /* elements: threads without reductions meet at multiples of it */
};

/* A member is cut into spans of whole blocks. A thread takes whole spans. */
struct pass {
    const struct pl_piece *members; /* the same member in each pass */
    int count;
    int state_count;         /* of all passes */
    int64_t block, span;     /* elements */
    struct pl_state *states; /* of each span */
};

/* Makes a thread's streaming stores visible to others. It is too slow for every block. */
static void fence(const struct pl_piece *member)
{
#if defined(__x86_64__)
    if (member->beyond_cache)
        __builtin_ia32_sfence();
#else
    (void)member;
#endif
}

typedef void block_loop(const struct pl_piece *piece, struct pl_state *states);

static block_loop *loop_of(const struct pl_piece *member)
{
    const struct pl_program *program = member->program;
    for (int x = 0; x < program->facts->vector_count; x++)
        if (member->inc[x] != 1)
            return program->strided;
    return program->contiguous;
}

/* A vector that is reached through an index does not move along. */
PL_INLINE int64_t pitch_of(const struct pl_slot *slot)
{
    return slot->via ? 0 : (int64_t)plait_type_size(slot->type);
}

/* Cuts a piece from a member, and gives its loop. */
PL_INLINE block_loop *cut_piece(const struct pl_piece *member, int64_t first, int64_t end,
                                struct pl_piece *piece)
{
    const struct pl_program *program = member->program;
    const struct pl_slot *slots = program->facts->vectors;
    int64_t strided = 0;
    memcpy(piece, member, offsetof(struct pl_piece, data));
    piece->first = first;
    piece->n = (end < member->n ? end : member->n) - first;
    for (size_t x = 0, count = (size_t)program->facts->vector_count; x < count; x++) {
        int64_t inc = piece->inc[x] = member->inc[x];
        piece->data[x] = member->data[x] + first * inc * pitch_of(&slots[x]);
        strided |= inc - 1;
    }
    return strided ? program->strided : program->contiguous;
}

static void update_spans(void *job, int64_t from, int64_t to)
{
    const struct pass *pass = job;
    struct pl_piece piece;
    cut_piece(pass->members, from * pass->span, to * pass->span, &piece)(&piece, NULL);
    fence(&piece);
}

PL_INLINE void merge(const struct pl_facts *facts, struct pl_state *into,
                     const struct pl_state *from)
{
    if (facts->reproducible)
        pl_merge_states(facts, into, from);
    for (int r = 0; !facts->reproducible && r < facts->reduction_count; r++)
        pl_state_merge(facts->reductions[r], &into[r], &from[r]);
}

/* The first block of a span sets its states, and the others are merged into them. */
static void run_span_of_many(const struct pass *pass, int64_t span)
{
    const struct pl_piece *members = pass->members;
    const int64_t start = span * pass->span, end = start + pass->span;
    struct pl_state states[PL_MAX_REDUCTIONS * PL_BINNED_STATES];
    struct pl_piece piece;
    for (int64_t first = start; first < end && first < members->n; first += pass->block) {
        struct pl_state *sum = pass->states + span * pass->state_count;
        for (const struct pl_piece *member = members; member < members + pass->count; member++) {
            cut_piece(member, first, first + pass->block, &piece)(&piece,
                                                                  first > start ? states : sum);
            if (first > start)
                merge(member->program->facts, sum, states);
            sum += pl_state_count(member->program->facts);
        }
    }
}

/* The same for spans of a single pass, with one piece that moves along. A block may have only
 * 16 KiB, and no data arrives while the next one is being set up. */
static void run_spans_of_one(const struct pass *pass, int64_t from, int64_t to)
{
    const struct pl_facts *facts = pass->members->program->facts;
    const int64_t block = pass->block, n = pass->members->n, count = facts->vector_count;
    struct pl_state states[PL_MAX_REDUCTIONS * PL_BINNED_STATES];
    struct pl_state *sum = pass->states + from * pass->state_count;
    struct pl_piece piece;
    int64_t first = from * pass->span, steps[PL_MAX_SLOTS];
    if (from >= to)
        return;
    block_loop *loop = cut_piece(pass->members, first, first + block, &piece);
    for (int64_t x = 0; x < count && first + block < n; x++)
        steps[x] = block * piece.inc[x] * pitch_of(&facts->vectors[x]);
    for (int64_t done = 0;;) {
        loop(&piece, done > 0 ? states : sum);
        if (done > 0)
            merge(facts, sum, states);
        first += block;
        if ((done += block) == pass->span)
            done = 0, sum += pass->state_count, from++;
        if (first >= n || from == to)
            return;
        piece.first = first;
        piece.n = n - first < block ? n - first : block;
        for (int64_t x = 0; x < count; x++)
            piece.data[x] += steps[x];
    }
}

/* Runs whole spans that lie `apart` spans from each other, a block of each at a time. */
static void run_strands(const struct pass *pass, int64_t span, int64_t apart, int strands)
{
    const struct pl_program *program = pass->members->program;
    struct pl_piece pieces[PL_MAX_STRANDS];
    struct pl_state states[PL_MAX_STRANDS * PL_MAX_REDUCTIONS];
    for (int64_t done = 0; done < pass->span; done += pass->block) {
        for (int s = 0; s < strands; s++) {
            int64_t first = (span + s * apart) * pass->span + done;
            cut_piece(pass->members, first, first + pass->block, &pieces[s]);
        }
        program->strands(pieces, states);
        for (int64_t s = 0; s < strands; s++) {
            struct pl_state *sum = pass->states + (span + s * apart) * pass->state_count;
            if (done > 0)
                merge(program->facts, sum, states + s * pass->state_count);
            else
                memcpy(sum, states + s * pass->state_count,
                       (size_t)pass->state_count * sizeof *sum);
        }
    }
}

static void run_spans(void *job, int64_t from, int64_t to)
{
    const struct pass *pass = job;
    const struct pl_piece *member = pass->members;
    const struct pl_program *program = member->program;
    if (member->in_strands && program->strands && loop_of(member) == program->contiguous) {
        int64_t start = from + (from == 0), strands = pl_strands(program->facts);
        int64_t whole = member->n / pass->span < to ? member->n / pass->span : to;
        int64_t apart = whole > start ? (whole - start) / strands : 0;
        run_spans_of_one(pass, from, start < to ? start : to);
        for (int64_t span = start; span < start + apart; span++)
            run_strands(pass, span, apart, (int)strands);
        from = start + strands * apart;
    }
    if (pass->count == 1)
        run_spans_of_one(pass, from, to);
    for (int64_t span = from; span < to && pass->count > 1; span++)
        run_span_of_many(pass, span);
    fence(member);
}

/* Elements that are written through an index may repeat, so they have one thread. */
static void run_blocks(struct pass *pass, int room, double bytes, struct pl_state *states)
{
    bool scatters = false;
    for (int i = 0; i < pass->count; i++) {
        pass->state_count += pl_state_count(pass->members[i].program->facts);
        scatters |= pass->members[i].program->facts->scatters;
    }
    int most = pass->state_count > room / MOST_SPANS ? room / pass->state_count : MOST_SPANS;
    pass->span = pl_divide_up(pass->members->n, pass->block * most) * pass->block;
    int64_t spans = pl_divide_up(pass->members->n, pass->span);
    pl_share(scatters ? 1 : pl_threads_for(bytes, spans), spans, run_spans, pass);

    memcpy(states, pass->states, (size_t)pass->state_count * sizeof *states);
    for (int i = 0, at = 0; i < pass->count; i++) {
        const struct pl_facts *facts = pass->members[i].program->facts;
        for (int64_t span = 1; span < spans && facts->reduction_count > 0; span++)
            merge(facts, states + at, pass->states + span * pass->state_count + at);
        at += pl_state_count(facts);
    }
}

void pl_run_pieces(struct pl_piece *members, int count, struct pl_state *states,
                   struct pl_state *room)
{
    struct pass pass = {members, count, .block = SHARED_BLOCK, .states = room};
    double bytes = 0;
    for (int i = 0; i < count; i++) {
        const struct pl_program *program = members[i].program;
        pass.block = program->block_length < pass.block ? program->block_length : pass.block;
        bytes += (double)members->n * pl_cost_in_bytes(program->facts);
    }
    run_blocks(&pass, PL_ROOM_STATES, bytes, states);
}

/* Without reductions the direction is free, so vectors that all run backwards are turned round. */
static void face_forwards(struct pl_piece *member)
{
    const struct pl_facts *facts = member->program->facts;
    for (int x = 0; x < facts->vector_count; x++)
        if (member->inc[x] >= 0 || facts->vectors[x].via)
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
        pl_init_states(facts, states);
        return;
    }
    if (facts->reduction_count == 0 && n > 1)
        face_forwards(member);
    for (int x = 0; x < facts->vector_count && n == 1; x++)
        member->inc[x] = facts->vectors[x].via ? member->inc[x] : 1;

    double bytes = (double)n * facts->bytes;
    if (n <= program->piece_length) {
        loop_of(member)(member, states);
        fence(member);
        return;
    }
    const struct pl_machine *machine = pl_machine();
    member->beyond_cache |= bytes > (double)machine->cached_bytes;
    /* Strands of blocks keep their sums in memory, which costs time while the data is in L3. */
    member->in_strands = bytes > (double)(facts->reduction_count > 0 ? machine->cached_bytes / 2
                                                                     : machine->strand_bytes);
    const double cost = (double)n * pl_cost_in_bytes(facts);
    struct pl_state room[MOST_STATES];
    struct pass pass = {member, 1, .block = program->block_length, .span = GRAIN, .states = room};
    if (facts->reduction_count > 0) {
        run_blocks(&pass, MOST_STATES, cost, states);
        return;
    }
    int64_t spans = pl_divide_up(n, GRAIN);
    pl_share(facts->scatters ? 1 : pl_threads_for(cost, spans), spans, update_spans, &pass);
}
