/* The arguments of a generated GPU kernel, as the launch planner packs them, and the state of its
 * reductions. text/prelude.cl and text/state.cl declare the same structs for the device.
 *
 * First come two pointers for each vector slot and then each scalar parameter: its memory, and its
 * table of offsets. Then the scratch memory, and the memory of unfinished states. Last, by value:
 * the header, a pl_gpu_vector for each vector slot and a pl_gpu_scalar for each scalar slot. Where
 * a device takes too few bytes of arguments, all but the header lie in the scratch memory. */
#ifndef PLAIT_CODEGEN_GPU_ABI_H
#define PLAIT_CODEGEN_GPU_ABI_H

#include "ir/ir.h"

/* The steps that a launch runs for each member, as bits. */
enum {
    PL_GPU_PASS = 1,   /* without it, the state comes from one of the next two */
    PL_GPU_MERGE = 2,  /* OpenCL's second launch, which merges the parts */
    PL_GPU_IMPORT = 4, /* loads an unfinished state */
    PL_GPU_EXPORT = 8  /* stores the state in place of the epilogue */
};

/* A team of 2^shift work-items shares a member. A member of several parts has a group for each,
 * along the grid's first dimension; each row of the grid takes `span` members. */
struct pl_gpu_header {
    int64_t n, batch, span;
    int64_t origin; /* the position of a member's first element */
    int32_t parts;
    int16_t shift, steps;
};

struct pl_gpu_vector {
    int64_t offset, stride; /* bytes */
    int64_t inc;
    int64_t layout;
};

/* An immediate keeps the bits of its two parts in `offset` and `stride`. */
struct pl_gpu_scalar {
    int64_t offset, stride;
    int32_t layout, type;
};

/* In a kernel with rows these follow the slots: the length of a row and the counts of
 * struct pl_rows, and then each vector's pitches in bytes. */
static inline int pl_gpu_rows_bytes(const struct pl_facts *facts)
{
    return facts->has_rows ? 8 * (4 + 3 * facts->vector_count) : 0;
}

/* The scratch memory: a zeroed counter for each member, room for the slots, then a state for each
 * part of each member. */
enum {
    PL_GPU_COUNTER_BYTES = 1 << 14,
    PL_GPU_SLOT_BYTES =
        PL_MAX_SLOTS * (sizeof(struct pl_gpu_vector) + sizeof(struct pl_gpu_scalar) + 24) + 32,
    PL_GPU_STATE_BYTES = 1 << 19,
    PL_GPU_SCRATCH_BYTES = PL_GPU_COUNTER_BYTES + PL_GPU_SLOT_BYTES + PL_GPU_STATE_BYTES
};

/* Whether scalar slot s is the first of its parameter, which brings the pointers. */
static inline bool pl_gpu_opens_param(const struct pl_facts *facts, int s)
{
    for (int earlier = 0; earlier < s; earlier++)
        if (facts->scalars[earlier].param == facts->scalars[s].param)
            return false;
    return true;
}

/* The state of all reductions is three arrays: of struct pl_bins, of int64_t positions, and of
 * values, which are double on a device that has it. This is one reduction's share of each. */
struct pl_gpu_share {
    uint8_t first_bins, bins;
    uint8_t position; /* of a PL_ARGMAX */
    uint8_t first_value, values;
};

enum { PL_GPU_BINS_BYTES = 64 };

struct pl_gpu_state {
    struct pl_gpu_share shares[PL_MAX_BLOCK_REDUCTIONS];
    int bins, positions, values;
    int bytes;
};

#endif
