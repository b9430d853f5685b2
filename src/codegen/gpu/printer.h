/* The parts of the GPU emitter. In the generated text, vector slot 3 is `x3`. */
#ifndef PLAIT_CODEGEN_GPU_PRINTER_H
#define PLAIT_CODEGEN_GPU_PRINTER_H

#include "codegen/gpu/gpu.h"
#include "codegen/scalar.h"

struct pl_gpu_emitter {
    struct pl_text *text;
    const struct pl_ir *ir;
    struct pl_gpu_target target;
    struct pl_gpu_schedule schedule;
    bool loads[PL_MAX_SLOTS];   /* the pass computes with the vector's elements */
    bool indexes[PL_MAX_SLOTS]; /* another vector is reached through this one */
};

/* A printer for a function that has `const member_t *member`; an element is `x3r`, `x3i`. */
struct pl_printer pl_gpu_printer(const struct pl_gpu_emitter *e);

/* The body of the function `pass` in each shape. */
void pl_emit_gpu_pass(const struct pl_gpu_emitter *e);
void pl_emit_chunk_pass(const struct pl_gpu_emitter *e);

/* The type in which a part of a vector's element is stored. */
static inline const char *pl_storage_type(int type)
{
    if (pl_is_integer(type))
        return type == PLAIT_I32 ? "int" : "int64_t";
    if (pl_is_fixed(type))
        return pl_part_type(type) == PLAIT_Q16 ? "short" : "char";
    return pl_is_half(type) ? "ushort" : pl_c_type(pl_part_type(type));
}

/* Declares a typed pointer `x3` and an increment `x3_inc`, in parts, for each vector. */
void pl_emit_vector_pointers(const struct pl_gpu_emitter *e);

/* How many parts after a site's first component another one lies. */
struct pl_word pl_component_offset(const struct pl_facts *facts, int x, int component);

/* ---- reduce.c. A pass works in runs, with accumulators `sum0`, ... and `at0`, ... of the
 * types lanes_t and mask_t, which are scalars in the GPU shape. ---- */

/* The functions `init` and `merge`. */
void pl_emit_state_functions(const struct pl_gpu_emitter *e);

/* Where a pass is, as expressions. */
struct pl_gpu_place {
    const char *first;  /* the condition that this is element 0 */
    const char *count;  /* a number that the accumulators `at0`, ... remember it by */
    const char *inside; /* the lanes that hold elements, or NULL for all */
};

/* Declares what lasts from run to run. */
void pl_emit_pass_start(const struct pl_gpu_emitter *e);

/* Declares a run's accumulators; adds each reduction's term; merges them into `state`, with the
 * macro POSITION(count) of the pass. */
void pl_emit_run_start(const struct pl_gpu_emitter *e);
void pl_emit_terms(const struct pl_gpu_emitter *e, struct pl_printer *printer,
                   struct pl_gpu_place place);
void pl_emit_run_end(const struct pl_gpu_emitter *e);

#endif
