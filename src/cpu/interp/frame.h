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
    int parts;       /* distant streams */
    bool is_strided;
    /* A bit for each vector that goes through its buffer, is streamed out of it, or is prefetched.
     */
    uint64_t buffered, streamed, prefetched;

    /* Of this chunk: */
    int64_t first;              /* element of the member */
    int64_t lanes;              /* that count */
    size_t bytes;               /* of a temporary's registers that hold any of those */
    char *at[PL_MAX_SLOTS + 1]; /* each vector, or its buffer; and then the work space */
};

PL_INLINE char *address(const struct frame *f, struct pl_place place)
{
    return f->at[place.base] + place.offset;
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
