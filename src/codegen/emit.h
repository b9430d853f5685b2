/* IR to source text. These functions are pure. Only the names of kernels and parameters reach the
 * text, each behind a prefix or before a suffix, so that none can be a keyword. */
#ifndef PLAIT_EMIT_EMIT_H
#define PLAIT_EMIT_EMIT_H

#include "codegen/gpu/abi.h"

/* Text that grows. Start it zeroed, and free `data`. */
struct pl_text {
    char *data;
    size_t size, capacity;
    bool failed; /* memory ran out */
    int depth;   /* of open braces */
};

/* Appends. Lines are indented by their braces, so formats need no leading spaces. */
__attribute__((format(printf, 2, 3))) void pl_put(struct pl_text *text, const char *format, ...);

/* Appends text that has its own layout. */
void pl_put_verbatim(struct pl_text *text, const char *source);

/* One formula, lowered for one signature. */
struct pl_variant {
    const struct pl_formula *formula;
    const struct pl_ir *ir;
    const char *name; /* "axpy_f32" */
    bool loops_only;  /* just the contiguous loop, and no flat entry. Always so with lists */
};

/* ---- C with vector extensions: one text for every ISA, over cpu/simd/simd.h and cpu/program.h ---- */

/* Why the variant has to run on the tile evaluator, or NULL if it can be compiled. */
const char *pl_cpu_obstacle(const struct pl_ir *ir);

/* The loops, their `struct pl_program`, and the flat entry. */
void pl_emit_cpu(struct pl_text *text, const struct pl_variant *variant);

/* The flat entry's parameters in parentheses; without `types`, the arguments of a call. */
void pl_emit_flat_parameters(struct pl_text *text, const struct pl_variant *variant, bool types);

/* Whether the flat entry takes a parameter by pointer: all but a single input scalar. */
static inline bool pl_by_pointer(const struct pl_param *param)
{
    return param->is_vector || param->writes || param->extent;
}

/* The element type of a parameter or result in the flat entry. */
int pl_param_type(const struct pl_variant *variant, int param);

/* ---- Plain C, also valid in CUDA and HIP: NAME_element and NAME_finish, to paste ---- */

void pl_emit_element(struct pl_text *text, const struct pl_variant *variant);

/* ---- OpenCL C and CUDA C ---- */

struct pl_gpu_target {
    bool is_cuda;
    bool cpu_shape; /* groups of one work-item, each with a contiguous chunk */
    bool has_f64;
    int argument_bytes; /* the most that a kernel takes; 0 for no limit */
};

enum { PL_GPU_GROUP = 256 }; /* the most work-items in a group */

/* What the launch planner needs to know about a generated kernel. */
struct pl_gpu_shape {
    int width;  /* elements in a step, which a work-item loads at once */
    int unroll; /* steps in flight */
    int group;  /* the most work-items in a group */
    struct pl_gpu_state state;
    bool two_phases;       /* the epilogue waits until all groups of a member are done */
    bool serial;           /* one work-item takes all of a member, in order */
    bool swaps_64;         /* it needs a compare-and-swap of 64 bits */
    bool slots_in_scratch; /* as there would be too many bytes of arguments */
    int argument_bytes;
};

struct pl_gpu_shape pl_gpu_shape(const struct pl_ir *ir, struct pl_gpu_target target);

/* The kernel plait_NAME, with NAME the formula's. codegen/gpu/abi.h has its arguments. */
void pl_emit_gpu(struct pl_text *text, const char *name, const struct pl_ir *ir,
                 struct pl_gpu_target target);

#endif
