/* The tile evaluator's pass over a piece. Compiled once for each ISA. */
#include "cpu/tile_buffers.h"
#include "cpu/tile_machine.h"

enum { PEEL_TILES = 32 /* from this length, aligned stores pay for two more parts of a tile */ };

/* ---- Stretches ---- */

/* Streaming stores that leave a line half written cost several times as much as plain ones. */
static int choose_mode(const struct frame *frame, uint64_t buffered, int64_t done)
{
    uint64_t streams = frame->tiles->code.streams;
    bool can_stream = streams && !(streams & buffered);
    while (can_stream && streams) {
        int x = pl_take_bit(&streams);
        int size = frame->tiles->element_bytes >> frame->tiles->code.halvings[x];
        can_stream = pl_is_aligned(frame->piece->data[x] + done * size, PL_LINE);
    }
    return can_stream ? PL_STREAMED : PL_FAR;
}

/* The machine and the loops, on `count` elements at frame->data, which follow `done` others. */
PL_INLINE void compute(struct frame *frame, int64_t done, int64_t count, int mode)
{
    const struct pl_tiles *tiles = frame->tiles;
    const struct pl_tile_code *code = &tiles->code;
    union cell *cell = (union cell *)frame->space;
    for (const struct pl_cell_source *b = tiles->bindings, *end = b + tiles->cell_count; b != end;
         b++) {
        if (b->kind == PL_TO_VECTOR)
            cell++->address = frame->data[b->from];
        else if (b->kind == PL_TO_F32)
            cell++->scalar = as_f32(frame->scalars[b->from]);
        else if (b->kind == PL_TO_F64)
            cell++->scalar = frame->scalars[b->from];
        else
            cell++->address = frame->space + b->from;
    }
    if (code->step_count > 0)
        run_machine(frame, tiles->addresses[mode],
                    mode == PL_PARTIAL ? TILE_BYTES : count * tiles->element_bytes);
    for (int i = 0; i < code->loop_count; i++)
        run_loop(frame, &code->loops[i], done, (int)count * tiles->ir->facts.lanes);
}

/* Runs `count` elements after the first `done`: whole tiles, or at most one in PL_PARTIAL. */
PL_APART void run_stretch(struct frame *frame, int64_t done, int64_t count, uint64_t buffered,
                          int mode)
{
    const struct pl_tiles *tiles = frame->tiles;
    const struct pl_tile_code *code = &tiles->code;
    const struct pl_piece *piece = frame->piece;
    const bool pads = mode == PL_PARTIAL && code->step_count > 0;
    char *data[PL_MAX_SLOTS];
    for (uint64_t rest = code->loads | code->stores; rest;) {
        int x = pl_take_bit(&rest), size = tiles->element_bytes >> code->halvings[x];
        data[x] = pads || buffered >> x & 1 ? buffer_of(frame, x) : piece->data[x] + done * size;
        if ((code->loads & buffered) >> x & 1)
            gather(piece, x, done, (int)count, data[x], size);
        else if (pads && code->loads >> x & 1)
            copy_in(data[x], piece->data[x] + done * size, (int)count * size);
    }
    frame->data = data;
    frame->partial = (int)count * tiles->ir->facts.lanes;
    compute(frame, done, count, mode);
    for (uint64_t rest = pads ? code->stores : code->stores & buffered; rest;) {
        int x = pl_take_bit(&rest), size = tiles->element_bytes >> code->halvings[x];
        if (buffered >> x & 1)
            scatter(piece, x, done, (int)count, data[x]);
        else
            copy_out(piece->data[x] + done * size, data[x], (int)count * size);
    }
    frame->data = piece->data;
}

/* Streaming needs whole lines, however short the piece. A norm that is settled by stretches
 * must have the same ones at any alignment. */
PL_INLINE bool should_peel(const struct frame *frame, uint64_t buffered)
{
    const struct pl_tiles *tiles = frame->tiles;
    const struct pl_piece *piece = frame->piece;
    if (buffered || !tiles->code.stores || tiles->norms & tiles->ordered)
        return false;
    if (piece->beyond_cache && tiles->code.streams)
        return piece->n > 2 * tiles->tile;
    return piece->n > PEEL_TILES * tiles->tile;
}

/* Runs the elements before the anchor's first whole line, and gives their number. Their sums then
 * go to the last lanes, where a rotation of all lanes would have put them. */
static int64_t peel(struct frame *frame)
{
    const struct pl_tiles *tiles = frame->tiles;
    const struct pl_facts *facts = &tiles->ir->facts;
    int halvings = tiles->code.halvings[tiles->anchor];
    uintptr_t bytes = -(uintptr_t)frame->piece->data[tiles->anchor] % PL_LINE << halvings;
    int count = (int)(bytes >> __builtin_ctz(tiles->element_bytes));
    if (count == 0 || count >= tiles->tile)
        return 0;
    run_stretch(frame, 0, count, 0, PL_PARTIAL);
    size_t size = (size_t)frame->ways * PL_BYTES;
    size_t turn = (size_t)(count * facts->lanes) * plait_type_size(facts->wide) & (size - 1);
    for (uint64_t rest = tiles->ordered; rest;) {
        pl_bits *sums = sums_of(frame, pl_take_bit(&rest)), twice[2 * PL_MAX_WAYS];
        for (int way = 0; way < frame->ways; way++)
            twice[way] = twice[way + frame->ways] = sums[way];
        for (int way = 0; way < frame->ways; way++)
            sums[way] = pl_load((const char *)&twice[way] + turn, PL_BYTES);
    }
    return count;
}

/* Runs what it can of [done, end) in strands, for a machine that needs no buffers. Gives the rest's
 * start. */
static int64_t run_strands(struct frame *frame, int64_t done, int64_t end, int mode)
{
    const struct pl_tiles *tiles = frame->tiles;
    const int strands = pl_strands(tiles->program.facts), size = tiles->element_bytes;
    if (!frame->piece->in_strands || strands == 1 || tiles->program.facts->reduction_count > 0)
        return done;
    int64_t count = end - done < tiles->direct_stretch ? end - done : tiles->direct_stretch;
    int64_t length = pl_strand_length(count, strands, (int)tiles->tile, size) & -tiles->tile;
    if (length == 0)
        return done;
    frame->leap = length * size - TILE_BYTES;
    run_stretch(frame, done, strands * length, 0, mode);
    frame->leap = 0;
    return run_strands(frame, done + strands * length, end, mode);
}

/* Any piece, a stretch at a time. Only the machine needs whole tiles. A short block has its sums in
 * one way, as a part of a tile has. */
PL_APART void run_stretches(struct frame *frame, uint64_t buffered)
{
    const struct pl_tiles *tiles = frame->tiles;
    const int64_t n = frame->piece->n, tile = tiles->tile;
    const int64_t most = buffered ? tiles->stretch : tiles->direct_stretch;
    int64_t done = should_peel(frame, buffered) ? peel(frame) : 0;
    int64_t end = tiles->code.step_count == 0 ? n : n > tile ? pl_runs_end(done, n, (int)tile) : 0;
    int mode = frame->piece->beyond_cache ? choose_mode(frame, buffered, done) : PL_PLAIN;
    frame->ahead = mode != PL_PLAIN && is_heavy(tiles) ? tiles->code.loads & ~buffered : 0;
    for (uint64_t rest = frame->ahead; rest;) {
        int x = pl_take_bit(&rest);
        frame->ahead &= ~((uint64_t)(tiles->code.halvings[x] > 0) << x); /* its load does that */
    }
    if (mode != PL_PLAIN && most > tiles->stretch)
        done = run_strands(frame, done, end, mode);
    for (int64_t count; done < end; done += count) {
        count = end - done < most ? end - done : most;
        run_stretch(frame, done, count, buffered, mode);
    }
    if (done < n)
        run_stretch(frame, done, n - done, buffered, PL_PARTIAL);
}

/* ---- Pieces ---- */

/* The inputs that a store would change before the machine has read them. */
PL_INLINE uint64_t endangered(const struct pl_piece *piece, const struct pl_tile_code *code)
{
    uint64_t found = 0;
    for (uint64_t loads = code->late_loads; loads;) {
        int x = pl_take_bit(&loads);
        for (uint64_t stores = code->stores; stores;)
            found |= (uint64_t)(piece->data[x] == piece->data[pl_take_bit(&stores)]) << x;
    }
    return found;
}

static void run_again(const struct pl_piece *piece, struct pl_state *states, uint64_t strided);

/* Turns the sums into states. Norms that left their range are summed again, scaled. */
PL_INLINE void fold_all(const struct frame *frame, uint64_t strided)
{
    const struct pl_tiles *tiles = frame->tiles;
    const struct pl_facts *facts = &tiles->ir->facts;
    bool again = false;
    for (uint64_t rest = tiles->ordered; rest;) {
        int r = pl_take_bit(&rest);
        if (!(tiles->norms >> r & 1)) {
            frame->states[r] = fold(frame, r, facts->lanes);
        } else if (!tiles->code.stores) {
            double sum = fold(frame, r, copies(tiles->ir, r)).sum[0];
            frame->states[r].sum[frame->bins ? frame->bins[r] : PL_NORM_MIDDLE] = sum;
            again |= !frame->bins && pl_norm_bin(facts->wide, sum) != PL_NORM_MIDDLE;
        }
    }
    for (uint64_t rest = tiles->code.largests; rest;) {
        int r = pl_take_bit(&rest);
        frame->states[r] =
            BY_PRECISION(facts->wide, largest, (const char *)sums_of(frame, r), false,
                         tiles->ways * PL_BYTES / (facts->wide == PLAIT_F64 ? 8 : 4));
    }
    if (again)
        run_again(frame->piece, frame->states, strided);
}

PL_INLINE void run_piece(const struct pl_piece *piece, struct pl_state *states, uint64_t strided,
                         const int *bins, bool reduces)
{
    const struct pl_tiles *tiles = (const struct pl_tiles *)piece->program;
    const struct pl_facts *facts = tiles->program.facts;
    const int64_t n = piece->n, tile = tiles->tile;
    _Alignas(64) char room[PL_USUAL_SPACE];
    char *space = ROOM_FOR(room, tiles->space.size);
    pair few[FEW_VALUES], *values = ROOM_FOR(few, tiles->prologue.count * sizeof(pair));
    run_script(piece, NULL, &tiles->prologue, values);
    struct frame frame = {tiles,  piece,       states, space,
                          values, piece->data, bins,   .ways = n > tile ? tiles->ways : 1};
    if (reduces && facts->reproducible)
        pl_init_states(facts, states);
    for (int r = 0; reduces && r < facts->reduction_count && !facts->reproducible; r++) {
        states[r] = pl_state_init(facts->reductions[r]);
        clear(sums_of(&frame, r), tiles->ways);
    }
    for (uint64_t rest = reduces ? tiles->code.largests : 0; rest;) {
        pl_bits *ways = sums_of(&frame, pl_take_bit(&rest));
        for (int way = 0; way < tiles->ways; way++)
            ways[way] = facts->wide == PLAIT_F64 ? (pl_bits)pl_splat_f64(-INFINITY)
                                                 : (pl_bits)pl_splat_f32(-INFINITY);
    }

    uint64_t buffered = strided | tiles->roundabout | endangered(piece, &tiles->code);
    if (PL_LIKELY(!buffered && n > tile && n <= tiles->direct_stretch && n < PEEL_TILES * tile &&
                  !piece->beyond_cache)) { /* a piece so short that the set-up counts */
        int64_t whole = n & -tile;
        compute(&frame, 0, whole, PL_PLAIN);
        if (whole < n)
            run_stretch(&frame, whole, n - whole, 0, PL_PARTIAL);
    } else {
        run_stretches(&frame, buffered);
    }
    if (reduces)
        fold_all(&frame, strided);
}

PL_APART void run_any(const struct pl_piece *piece, struct pl_state *states, uint64_t strided,
                      const int *bins)
{
    run_piece(piece, states, strided, bins, piece->program->facts->reduction_count > 0);
}

static void run_again(const struct pl_piece *piece, struct pl_state *states, uint64_t strided)
{
    int bins[PL_MAX_REDUCTIONS];
    pl_choose_bins(piece->program->facts, states, bins);
    run_any(piece, states, strided, bins);
}

static void run_updates(const struct pl_piece *piece, struct pl_state *states)
{
    run_piece(piece, states, 0, NULL, false);
}

static void run_reductions(const struct pl_piece *piece, struct pl_state *states)
{
    run_any(piece, states, 0, NULL);
}

static void run_strided(const struct pl_piece *piece, struct pl_state *states)
{
    uint64_t strided = 0;
    for (int x = 0; x < piece->program->facts->vector_count; x++)
        strided |= (uint64_t)(piece->inc[x] != 1) << x;
    run_any(piece, states, strided, NULL);
}

/* A kernel that is only one loop over its operands needs no frame. */
static void run_bare_sum(const struct pl_piece *piece, struct pl_state *states)
{
    const struct pl_tiles *tiles = (const struct pl_tiles *)piece->program;
    const struct pl_facts *facts = tiles->program.facts;
    const struct pl_loop *loop = tiles->code.loops;
    if (piece->n <= tiles->tile) {
        run_any(piece, states, 0, NULL);
        return;
    }
    struct terms terms = {piece->data[loop->a], piece->data[loop->b < 0 ? loop->a : loop->b], 0};
    int lanes = (int)piece->n * facts->lanes;
#define BLOCK(ways, form)                                                                      \
    BY_PRECISION(facts->wide, sum_block, ways, form, terms, lanes, facts->lanes, tiles->norms, \
                 states)

    switch (loop->form) {
    case PL_SUM_ALONE: BLOCK(8, PL_SUM_ALONE); break;
    case PL_SUM_ABSOLUTE: BLOCK(8, PL_SUM_ABSOLUTE); break;
    case PL_SUM_SQUARE: BLOCK(8, PL_SUM_SQUARE); break;
    case PL_SUM_PRODUCT: BLOCK(4, PL_SUM_PRODUCT); break;
    default: BLOCK(4, PL_SUM_PAIRED);
    }
#undef BLOCK
    if (tiles->norms && pl_norm_bin(facts->wide, states[0].sum[0]) != PL_NORM_MIDDLE)
        run_again(piece, states, 0);
}

static void run_bare_loop(const struct pl_piece *piece, struct pl_state *states)
{
    const struct pl_tiles *tiles = (const struct pl_tiles *)piece->program;
    const struct pl_facts *facts = tiles->program.facts;
    const struct pl_loop *loop = tiles->code.loops;
    pl_init_states(facts, states);
    loop_into_state(piece, states, loop, piece->data[loop->a],
                    loop->b == PL_NONE ? NULL : piece->data[loop->b], 0,
                    (int)piece->n * facts->lanes);
}

static void choose_contiguous(struct pl_tiles *tiles)
{
    int form = tiles->code.loops[0].form;
    bool bare = tiles->code.step_count == 0 && tiles->code.loop_count == 1 && !tiles->roundabout;
    tiles->program.contiguous = run_reductions;
    if (tiles->program.facts->reduction_count == 0)
        tiles->program.contiguous = run_updates;
    else if (bare && !tiles->ordered)
        tiles->program.contiguous = run_bare_loop;
    else if (bare && tiles->ways == (form == PL_SUM_PRODUCT || form == PL_SUM_PAIRED ? 4 : 8))
        tiles->program.contiguous = run_bare_sum;
}

static void link_program(struct pl_tiles *tiles)
{
    link_steps(tiles);
    struct pl_program *program = &tiles->program;
    program->skip = run_skip;
    choose_contiguous(tiles);
    program->strided = run_strided;
    program->finish = run_finish;
}

#if defined(__x86_64__) && PL_BYTES == 16
const struct pl_tile_runner PL_NAME(pl_tile_runner) = {PL_BYTES, false, link_program};
#else
const struct pl_tile_runner PL_NAME(pl_tile_runner) = {PL_BYTES, true, link_program};
#endif
