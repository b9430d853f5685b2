/* One piece on its way through the interpreter. For pass.isa.c and the files that it includes. */
#ifndef PLAIT_CPU_INTERP_FRAME_H
#define PLAIT_CPU_INTERP_FRAME_H

#include "cpu/interp/prepared.h"
#include "cpu/simd/simd.h"

struct frame {
    const struct pl_interpreter *it;
    const struct pl_operands *operands;
    struct pl_state *states;
    const int *bins; /* for each norm, or NULL for unscaled squares */
    int ways;        /* the accumulators that each reduction uses */
    int step;        /* the elements in a register */
    bool is_strided;
    /* A bit for each vector that goes through its buffer, or may be streamed. */
    uint64_t buffered, may_stream;

    /* Of this chunk: */
    int64_t first;              /* element of the member */
    int64_t lanes;              /* that count */
    size_t bytes;               /* of a temporary's registers that hold any of those */
    uint64_t streamed;          /* a bit for each output that is stored past the caches */
    char *at[PL_MAX_SLOTS + 1]; /* each vector, or its buffer; and then the work space */
};

PL_INLINE char *address(const struct frame *f, struct pl_place place)
{
    return f->at[place.base] + place.offset;
}

PL_INLINE bool is_streamed(const struct frame *f, struct pl_place to)
{
    return !PL_LIKELY(!f->streamed) && to.kind == PL_IN_VECTOR && f->streamed >> to.base & 1 &&
           pl_is_aligned(f->at[to.base], PL_BYTES);
}

PL_INLINE pl_bits *sums_of(const struct frame *f, int r)
{
    return (pl_bits *)f->at[PL_MAX_SLOTS] + r * f->it->schedule.accumulators;
}

PL_INLINE struct pl_state *state_of(const struct frame *f, int r)
{
    return f->states + r * pl_state_stride(&f->it->ir->facts);
}

#endif
