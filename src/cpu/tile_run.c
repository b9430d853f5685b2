/* The tile evaluator's pass over a piece. Compiled once for each ISA. */
#include "cpu/simd_bins.h"
#include "cpu/tile_scalars.h"
#include "formula/order.h"

enum {
    TILE_BYTES = PL_TILE * PL_BYTES,
    PEEL_TILES = 24 /* from this length, aligning pays for the two parts of a tile that it makes */
};

/* The forms of a sum that only the loops have. */
enum { SUM_ABSOLUTE = PL_SUM_FORM_COUNT, SUM_SCALED, SUM_PAIRED, SUM_FORMS };

struct terms {
    const char *a, *b;
    int bin; /* of scaled squares */
};

#define REAL float
#define VECTOR pl_vf32
#define MASK pl_mf32
#define TYPED(name) name##_f32
#include "cpu/tile_loops.h"

#define REAL double
#define VECTOR pl_vf64
#define MASK pl_mf64
#define TYPED(name) name##_f64
#include "cpu/tile_loops.h"

#define BY_PRECISION(precision, function, ...) \
    ((precision) == PLAIT_F64 ? function##_f64(__VA_ARGS__) : function##_f32(__VA_ARGS__))

/* One piece on its way through the evaluator. */
struct frame {
    const struct pl_tiles *tiles;
    const struct pl_piece *piece;
    struct pl_state *states;
    const int *bins; /* for each norm, or NULL for plain squares */
    char **places;
    const pair *scalars;
    pl_bits *sums, *resident, *tile;
    char *buffers;
    uint64_t buffered; /* vectors */
    int ways;
    int partial; /* the lanes that count, if the machine may not sum a tile as a whole */
    bool prefetching, streaming;
};

PL_INLINE pl_bits *sums_of(const struct frame *frame, int r)
{
    return frame->sums + (size_t)(r * frame->tiles->ways);
}

#include "cpu/tile_buffers.h"
#include "cpu/tile_machine.h"

/* ---- Reductions ---- */

PL_INLINE struct pl_state fold(const struct frame *frame, int r, int lanes)
{
    if (frame->tiles->ir->facts.wide == PLAIT_F64)
        return pl_fold_sum_f64(fold_ways_f64(sums_of(frame, r), frame->ways), lanes);
    return pl_fold_sum_f32(fold_ways_f32(sums_of(frame, r), frame->ways), lanes);
}

PL_INLINE void clear(pl_bits *sums, int ways)
{
#pragma GCC unroll 8
    for (int way = 0; way < PL_MAX_WAYS; way++)
        if (way < ways)
            sums[way] = (pl_bits){0};
}

/* 2 if each square of a norm stands in both lanes of its element. */
PL_INLINE int copies(const struct pl_ir *ir, int r)
{
    return ir->nodes[ir->terms[r][0]].kind == PL_COMPLEX ? 1 : ir->facts.lanes;
}

/* A pass that stores cannot be run again, so its norm is put right a stretch at a time, while the
 * terms are still at hand. */
PL_APART void settle_norm(const struct frame *frame, int r, const char *a, int lanes)
{
    const struct pl_ir *ir = frame->tiles->ir;
    pl_bits *sums = sums_of(frame, r);
    double sum = fold(frame, r, copies(ir, r)).sum[0];
    int bin = pl_norm_bin(ir->facts.wide, sum);
    clear(sums, frame->ways);
    if (bin != PL_NORM_MIDDLE) {
        BY_PRECISION(ir->facts.wide, add_terms, sums, frame->ways, SUM_SCALED, a, a, lanes, bin);
        sum = fold(frame, r, copies(ir, r)).sum[0];
        clear(sums, frame->ways);
    }
    frame->states[r].sum[bin] += sum;
}

/* The reductions whose result has no order. */
PL_APART void loop_into_state(const struct frame *frame, const struct pl_loop *loop, const char *a,
                              const char *b, int64_t done, int lanes)
{
    const struct pl_ir *ir = frame->tiles->ir;
    const struct pl_facts *facts = &ir->facts;
    int r = loop->reduction, kind = facts->reductions[r];
    struct pl_state *state = &frame->states[facts->reproducible ? r * PL_BINNED_STATES : r];
    if (loop->paired) {
        BY_PRECISION(facts->wide, pl_deposit_paired, (struct pl_bins *)state, a, b, lanes);
    } else if (kind == PL_SUM) {
        BY_PRECISION(facts->wide, pl_deposit, (struct pl_bins *)state, a, b, lanes, facts->lanes);
    } else if (kind == PL_NORM) {
        BY_PRECISION(facts->wide, pl_deposit_squares, (struct pl_bins *)state, a, lanes,
                     copies(ir, r));
    } else {
        struct pl_state own = kind == PL_LARGEST
                                  ? BY_PRECISION(facts->wide, largest, a, loop->absolute, lanes)
                                  : BY_PRECISION(facts->wide, argmax, a, b, loop->absolute, lanes,
                                                 facts->lanes, frame->piece->first + done);
        pl_state_merge(kind, state, &own);
    }
}

PL_INLINE void run_loop(const struct frame *frame, const struct pl_loop *loop, int64_t done,
                        int lanes)
{
    const struct pl_facts *facts = &frame->tiles->ir->facts;
    const char *a = frame->places[loop->a];
    const char *b = loop->b == PL_NONE ? NULL : frame->places[loop->b];
    int r = loop->reduction;
    if (!(frame->tiles->ordered >> r & 1)) {
        loop_into_state(frame, loop, a, b, done, lanes);
        return;
    }
    bool norm = facts->reductions[r] == PL_NORM;
    int bin = frame->bins && norm ? frame->bins[r] : PL_NORM_MIDDLE;
    int form = bin != PL_NORM_MIDDLE ? SUM_SCALED
               : loop->paired        ? SUM_PAIRED
               : norm || a == b      ? PL_SUM_SQUARE
               : b                   ? PL_SUM_PRODUCT
               : loop->absolute      ? SUM_ABSOLUTE
                                     : PL_SUM_ALONE;
    BY_PRECISION(facts->wide, add_terms, sums_of(frame, r), frame->ways, form, a, b, lanes, bin);
    if (norm && frame->tiles->code.stores)
        settle_norm(frame, r, a, lanes);
}

/* ---- Stretches ---- */

PL_INLINE char *buffer_of(const struct frame *frame, int place)
{
    return frame->buffers + (size_t)(place * frame->tiles->stretch_bytes);
}

PL_INLINE bool can_stream(const struct frame *frame)
{
    uint64_t streams = frame->tiles->code.streams;
    bool can = streams && !(streams & frame->buffered);
    while (can && streams)
        can = pl_is_aligned(frame->places[pl_take_bit(&streams)], 16);
    return can;
}

/* Runs `count` elements after the first `done`: whole tiles, or less than one. */
PL_INLINE void run_stretch(struct frame *frame, int64_t done, int64_t count, bool whole)
{
    const struct pl_tiles *tiles = frame->tiles;
    const struct pl_tile_code *code = &tiles->code;
    const struct pl_piece *piece = frame->piece;
    const uint64_t buffered = frame->buffered;
    const bool pads = !whole && code->step_count > 0;
    for (uint64_t rest = code->loads | code->stores; rest;) {
        int x = pl_take_bit(&rest), size = tiles->element_bytes >> code->halvings[x];
        if (!pads && PL_LIKELY(!(buffered >> x & 1))) {
            frame->places[x] = piece->data[x] + done * size;
            continue;
        }
        frame->places[x] = buffer_of(frame, x);
        if (code->loads & buffered & 1ULL << x)
            gather(piece, x, done, (int)count, frame->places[x], size);
        else if (code->loads >> x & 1)
            copy_in(frame->places[x], piece->data[x] + done * size, (int)count * size);
    }

    int lanes = (int)count * tiles->ir->facts.lanes;
    if (code->step_count > 0) {
        frame->partial = whole ? 0 : lanes;
        frame->streaming = whole && piece->beyond_cache && can_stream(frame);
        run_machine(frame, whole ? count * tiles->element_bytes : TILE_BYTES);
    }
    for (int i = 0; i < code->loop_count; i++)
        run_loop(frame, &code->loops[i], done, lanes);

    for (uint64_t rest = pads ? code->stores : code->stores & buffered; rest;) {
        int x = pl_take_bit(&rest), size = tiles->element_bytes >> code->halvings[x];
        if (buffered >> x & 1)
            scatter(piece, x, done, (int)count, frame->places[x]);
        else
            copy_out(piece->data[x] + done * size, frame->places[x], (int)count * size);
    }
}

PL_APART void run_part(struct frame *frame, int64_t done, int64_t count)
{
    run_stretch(frame, done, count, false);
}

/* Runs the elements before the anchor's first aligned address, and gives their number. Their sums
 * go to the last lanes of the last way, where a rotation of all lanes would have put them. */
PL_APART int64_t peel(struct frame *frame)
{
    const struct pl_tiles *tiles = frame->tiles;
    const struct pl_facts *facts = &tiles->ir->facts;
    int halvings = tiles->code.halvings[tiles->anchor];
    uintptr_t bytes = (-(uintptr_t)frame->piece->data[tiles->anchor] << halvings) % PL_BYTES;
    int count = (int)(bytes >> __builtin_ctz(tiles->element_bytes));
    if (count == 0 || frame->buffered || (tiles->norms & tiles->ordered && tiles->code.stores))
        return 0;
    run_part(frame, 0, count);
    for (uint64_t rest = tiles->ordered; rest;) {
        pl_bits *sums = sums_of(frame, pl_take_bit(&rest)), head = sums[0];
        sums[0] = (pl_bits){0};
        sums[frame->ways - 1] = facts->wide == PLAIT_F64
                                    ? (pl_bits)pl_rotate_f64((pl_vf64)head, count * facts->lanes)
                                    : (pl_bits)pl_rotate_f32((pl_vf32)head, count * facts->lanes);
    }
    return count;
}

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

static void run_piece(const struct pl_piece *piece, struct pl_state *states, uint64_t strided,
                      const int *bins);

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
    if (again) {
        int bins[PL_MAX_REDUCTIONS];
        pl_choose_bins(facts, frame->states, bins);
        run_piece(frame->piece, frame->states, strided, bins);
    }
}

static void run_piece(const struct pl_piece *piece, struct pl_state *states, uint64_t strided,
                      const int *bins)
{
    const struct pl_tiles *tiles = (const struct pl_tiles *)piece->program;
    const struct pl_tile_code *code = &tiles->code;
    const struct pl_facts *facts = &tiles->ir->facts;
    const int64_t n = piece->n, tile = (int64_t)PL_TILE * tiles->step;
    char *space = __builtin_alloca_with_align(tiles->space.size, 512);
    struct frame frame = {.tiles = tiles,
                          .piece = piece,
                          .states = states,
                          .bins = bins,
                          .places = (char **)(space + tiles->space.places),
                          .scalars = (pair *)(space + tiles->space.scalars),
                          .sums = (pl_bits *)(space + tiles->space.sums),
                          .resident = (pl_bits *)(space + tiles->space.resident),
                          .tile = (pl_bits *)space,
                          .buffers = space + tiles->space.buffers,
                          .buffered = strided | tiles->roundabout | endangered(piece, code),
                          .ways = n > tile ? tiles->ways : 1,
                          .prefetching = piece->beyond_cache};
    run_script(piece, NULL, &tiles->prologue, (pair *)frame.scalars);
    for (int i = 0; i < code->buffer_count; i++)
        frame.places[facts->vector_count + i] = buffer_of(&frame, facts->vector_count + i);
    for (int i = 0; i < code->temporary_count; i++)
        frame.places[pl_first_temporary(facts) + i] = space + (size_t)(i + 1) * TILE_BYTES;
    if (facts->reproducible && facts->reduction_count > 0)
        pl_init_states(facts, states);
    for (int r = 0; r < facts->reduction_count && !facts->reproducible; r++) {
        states[r] = pl_state_init(facts->reductions[r]);
        clear(sums_of(&frame, r), tiles->ways);
    }

    int64_t done = 0, most = frame.buffered ? tiles->stretch : tiles->direct_stretch;
    if (n >= PEEL_TILES * tile)
        done = peel(&frame);
    /* Only the machine needs whole tiles. A short block has its sums in one way, as a part has. */
    int64_t end = code->step_count == 0 ? n : n > tile ? pl_runs_end(done, n, (int)tile) : 0;
    while (done < end) {
        int64_t count = end - done < most ? end - done : most;
        run_stretch(&frame, done, count, true);
        done += count;
    }
    if (frame.streaming)
        pl_stream_fence();
    if (done < n)
        run_part(&frame, done, n - done);
    fold_all(&frame, strided);
}

static void run_contiguous(const struct pl_piece *piece, struct pl_state *states)
{
    run_piece(piece, states, 0, NULL);
}

static void run_strided(const struct pl_piece *piece, struct pl_state *states)
{
    uint64_t strided = 0;
    for (int x = 0; x < piece->program->facts->vector_count; x++)
        strided |= (uint64_t)(piece->inc[x] != 1) << x;
    run_piece(piece, states, strided, NULL);
}

const struct pl_tile_runner PL_NAME(pl_tile_runner) = {.register_bytes = PL_BYTES,
#if !defined(__x86_64__) || PL_BYTES > 16
                                                       .fuses = true,
#endif
                                                       .link = link_steps,
                                                       .skip = run_skip,
                                                       .contiguous = run_contiguous,
                                                       .strided = run_strided,
                                                       .finish = run_finish};
