/* The arguments of a generated GPU kernel, as the launch planner packs them. gpu_prelude.cl
 * declares the same structs for the device.
 *
 * First come two pointers for each vector slot and then each scalar slot: its memory, and its table
 * of offsets. Then the scratch memory. Last, by value: the header, a pl_gpu_vector for each vector
 * slot and a pl_gpu_scalar for each scalar slot. */
#ifndef PLAIT_EMIT_ABI_H
#define PLAIT_EMIT_ABI_H

#include <stdint.h>

/* A team of 2^shift work-items shares a member. A member of several parts has a group for each,
 * along the grid's first dimension; each row of the grid takes `span` members. */
struct pl_gpu_header {
    int64_t n, batch, span;
    int32_t parts;
    int16_t shift;
    int16_t phase; /* 1 in OpenCL's second launch, which merges the parts */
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

/* The scratch memory: a zeroed counter for each member, then a state for each part of each. */
enum { PL_GPU_COUNTER_BYTES = 1 << 14, PL_GPU_STATE_BYTES = 1 << 19 };

#endif
