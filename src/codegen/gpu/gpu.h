/* IR to OpenCL C, CUDA C and HIP. These functions are pure. Only a kernel's name reaches the text,
 * behind a prefix, so that it cannot be a keyword. */
#ifndef PLAIT_CODEGEN_GPU_GPU_H
#define PLAIT_CODEGEN_GPU_GPU_H

#include "codegen/gpu/abi.h"

/* A language: its spellings, and what it can do. The printers ask nothing else of it. */
struct pl_gpu_dialect {
    const char *name;
    const char *spellings[3]; /* embedded files of what text/prelude.cl lists, and NULL */
    int warp;                 /* work-items that exchange values without memory; 1 if none do */
    bool has_fences;          /* a group can see what others stored, so the last merges them all */
    bool has_vectors;         /* OpenCL's vector types, which the CPU shape needs */
};

extern const struct pl_gpu_dialect pl_opencl_dialect, pl_cuda_dialect, pl_hip_dialect;

/* The dialect of this name, or NULL. */
const struct pl_gpu_dialect *pl_find_dialect(const char *name);

struct pl_gpu_target {
    const struct pl_gpu_dialect *dialect;
    bool cpu_shape; /* groups of one work-item, each with a contiguous chunk */
    bool has_f64;
    int argument_bytes; /* the most that a kernel takes; 0 for no limit */
};

enum { PL_GPU_GROUP = 256 }; /* the most work-items in a group */

/* The schedule of a kernel: what the printers and the launch planner go by. */
struct pl_gpu_schedule {
    int width;    /* elements in a step, which a work-item loads at once */
    int unroll;   /* steps in flight */
    int group;    /* the most work-items in a group */
    int resident; /* the groups that CUDA should fit on a multiprocessor */
    struct pl_gpu_state state;
    bool two_phases;       /* the epilogue waits until all groups of a member are done */
    bool serial;           /* one work-item takes all of a member, in order */
    bool swaps_64;         /* it needs a compare-and-swap of 64 bits */
    bool slots_in_scratch; /* as there would be too many bytes of arguments */
    int argument_bytes;
};

/* A scatter has one order only on one work-item. On a CPU, atomics cost more than the other cores
 * gain. */
static inline bool pl_gpu_is_serial(const struct pl_facts *facts, bool reproducible, bool cpu_shape)
{
    return facts->scatters && (reproducible || cpu_shape);
}

struct pl_gpu_schedule pl_gpu_schedule(const struct pl_ir *ir, struct pl_gpu_target target);
void pl_print_gpu_schedule(struct pl_text *text, const struct pl_gpu_schedule *schedule);

/* A line for each case in which the kernel loses the GPU's way of working. */
void pl_print_gpu_fallbacks(struct pl_text *text, const struct pl_outline *outline,
                            const struct pl_ir *ir, struct pl_gpu_target target);

/* The kernel plait_NAME, with NAME the formula's. codegen/gpu/abi.h has its arguments. */
void pl_emit_gpu(struct pl_text *text, const char *name, const struct pl_ir *ir,
                 struct pl_gpu_target target);

#endif
