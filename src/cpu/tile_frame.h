/* What the tile evaluator keeps while it runs a piece, and the reductions outside its machine. */
#ifndef PLAIT_CPU_TILE_FRAME_H
#define PLAIT_CPU_TILE_FRAME_H

#include "cpu/simd/bins.h"
#include "cpu/tile_scalars.h"
#include "ir/order.h"

enum { TILE_BYTES = PL_TILE * PL_BYTES };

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

union cell {
    char *address;
    pair scalar;
};

/* One piece on its way through the evaluator. */
struct frame {
    const struct pl_tiles *tiles;
    const struct pl_piece *piece;
    struct pl_state *states;
    char *space;
    const pair *scalars;
    char *const *data; /* of each vector in this stretch: its own memory, or its buffer */
    const int *bins;   /* for each norm, or NULL for plain squares */
    uint64_t ahead;    /* a bit for each vector to prefetch, beyond cache */
    int64_t leap;      /* the bytes of a strand, less a tile; 0 without strands */
    int ways;
    int partial; /* the lanes that count in PL_PARTIAL */
};

PL_INLINE pl_bits *sums_of(const struct frame *frame, int r)
{
    const struct pl_tiles *tiles = frame->tiles;
    return (pl_bits *)(frame->space + tiles->space.sums) + (size_t)(r * tiles->ways);
}

PL_INLINE char *buffer_of(const struct frame *frame, int number)
{
    const struct pl_tiles *tiles = frame->tiles;
    return frame->space + (tiles->space.buffers + number * tiles->space.buffer_bytes);
}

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
        BY_PRECISION(ir->facts.wide, add_terms, sums, frame->ways, PL_SUM_SCALED, a, a, lanes, bin);
        sum = fold(frame, r, copies(ir, r)).sum[0];
        clear(sums, frame->ways);
    }
    frame->states[r].sum[bin] += sum;
}

/* The reductions whose result has no order. */
PL_APART void loop_into_state(const struct pl_piece *piece, struct pl_state *states,
                              const struct pl_loop *loop, const char *a, const char *b,
                              int64_t done, int lanes)
{
    const struct pl_ir *ir = ((const struct pl_tiles *)piece->program)->ir;
    const struct pl_facts *facts = &ir->facts;
    int r = loop->reduction, kind = facts->reductions[r];
    struct pl_state *state = &states[facts->reproducible ? r * PL_BINNED_STATES : r];
    if (b && loop->form == PL_SUM_PAIRED) {
        BY_PRECISION(facts->wide, pl_deposit_paired, (struct pl_bins *)state, a, b, lanes);
    } else if (kind == PL_SUM) {
        BY_PRECISION(facts->wide, pl_deposit, (struct pl_bins *)state, a, b, lanes, facts->lanes);
    } else if (kind == PL_NORM) {
        BY_PRECISION(facts->wide, pl_deposit_squares, (struct pl_bins *)state, a, lanes,
                     copies(ir, r));
    } else {
        struct pl_state own =
            kind == PL_LARGEST
                ? BY_PRECISION(facts->wide, largest, a, loop->form == PL_SUM_ABSOLUTE, lanes)
                : BY_PRECISION(facts->wide, argmax, a, b, loop->form == PL_SUM_ABSOLUTE, lanes,
                               facts->lanes, piece->first + done);
        pl_state_merge(kind, state, &own);
    }
}

PL_INLINE const char *terms_at(const struct frame *frame, int number)
{
    if (number >= frame->tiles->ir->facts.vector_count)
        return buffer_of(frame, number);
    return number == PL_NONE ? NULL : frame->data[number];
}

PL_APART void run_loop(const struct frame *frame, const struct pl_loop *loop, int64_t done,
                       int lanes)
{
    const struct pl_facts *facts = &frame->tiles->ir->facts;
    const char *a = terms_at(frame, loop->a), *b = terms_at(frame, loop->b);
    int r = loop->reduction;
    if (!(frame->tiles->ordered >> r & 1)) {
        loop_into_state(frame->piece, frame->states, loop, a, b, done, lanes);
        return;
    }
    bool norm = facts->reductions[r] == PL_NORM;
    int bin = frame->bins && norm ? frame->bins[r] : PL_NORM_MIDDLE;
    int form = bin == PL_NORM_MIDDLE ? loop->form : PL_SUM_SCALED;
    if (!loop->summed)
        BY_PRECISION(facts->wide, add_terms, sums_of(frame, r), frame->ways, form, a, b, lanes,
                     bin);
    else
        settle_norm(frame, r, a, lanes);
}

#endif
