/* The parts of the GPU emitter. In the generated text, vector slot 3 is `x3`. */
#ifndef PLAIT_EMIT_GPU_H
#define PLAIT_EMIT_GPU_H

#include "emit/scalar.h"

struct pl_gpu_emitter {
    struct pl_text *text;
    const struct pl_ir *ir;
    struct pl_gpu_shape shape;
    int word[PL_MAX_REDUCTIONS]; /* where each reduction starts in state_t's sums or positions */
    int sums, positions;
};

/* A printer for a function that has `const member_t *member`. A vector's element is `x3r`, `x3i`.
 */
struct pl_printer pl_gpu_printer(const struct pl_gpu_emitter *e);

/* The body of the function `pass` in each shape. */
void pl_emit_gpu_pass(const struct pl_gpu_emitter *e);
void pl_emit_chunk_pass(const struct pl_gpu_emitter *e);

/* The type in which a part of a vector's element is stored. */
static inline const char *pl_storage_type(int type)
{
    return pl_part_type(type) < PLAIT_F32 ? "unsigned short" : pl_c_type(pl_part_type(type));
}

/* Declares a typed pointer `x3` and an increment `x3_inc`, in parts, for each vector. */
void pl_emit_vector_pointers(const struct pl_gpu_emitter *e);

/* Adds reduction r's term to its accumulators `sum0`, `sum1`, ..., whose type is `type`.
 * If `mask` is not NULL, only its lanes count. */
void pl_emit_gpu_sum(const struct pl_gpu_emitter *e, struct pl_printer *printer, int r,
                     const char *type, const char *mask);

#endif
