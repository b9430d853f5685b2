/* Contexts and kernels, as the core sees them. */
#ifndef PLAIT_CORE_CONTEXT_H
#define PLAIT_CORE_CONTEXT_H

#include "base/buffer.h"
#include "core/device.h"

struct plait_kernel {
    const char *name, *file, *text;
    const struct pl_param *params;
    int param_count;
    int index; /* of a built-in */
    struct pl_outline outline;
    /* Code that plaitc compiled for it, or NULL. Only the back end that it is for looks inside. */
    const struct pl_ahead *ahead;

    /* A kernel from plait_compile. */
    plait_context *owner;
    struct pl_formula *formula;
    struct pl_plan *plans;
    struct plait_kernel *next;
    uint64_t serial; /* which no other kernel has had; 0 for a built-in */

    /* One of those that came from plaitc: what it is found by. */
    const struct plait_generated *origin;
    uint64_t hash;

    const struct pl_ir *ir; /* of joined calls, which have no formula; else NULL */
};

/* The catalog that plaitc generates. */
extern const plait_kernel pl_builtins[];
extern const int pl_builtin_count;

struct pl_job;

/* What a context with an exchange does differently. src/ranks sets it. */
struct pl_collective {
    /* Plans and runs a call that reduces. Whatever fails, this rank takes part in the exchange. */
    plait_status (*run)(struct pl_job *job);
    /* Drops the results that a kernel which is being freed has yet to store. */
    void (*forget)(plait_context *ctx, const plait_kernel *kernel);
    /* Waits for an exchange that is under way, and releases the context's. */
    void (*leave)(plait_context *ctx);
};

struct plait_context {
    /* A pl_serial. A new one sends every pattern and bound call through the checker again.
     * PL_QUEUED is added while deferred calls wait, so that no call goes straight to its loops. */
    uint64_t epoch;
    const struct pl_backend *backend;
    void *device;
    bool in_host_memory; /* the back end's, one load nearer */
    bool reproducible;
    int64_t origin; /* see plait_set_position_offset */
    enum pl_split { PL_NOT_SPLIT, PL_DEFERRING, PL_BEGUN } split; /* see plait_reduce_defer */
    const struct pl_collective *collective;                       /* or NULL */
    struct pl_ranks *ranks;                                       /* its own data */
    bool defers;                                                  /* see plait_set_deferred */
    struct pl_queue *queue;                                       /* NULL until it first does */
    struct pl_sequence *watched;                                  /* by the trace, or NULL */
    int watched_passes;                                           /* of its first call */
    plait_kernel *kernels;
    plait_bound *bound_calls;
    plait_readback *readbacks;
    const plait_kernel *index_kernels[3]; /* see indices.c */
    struct pl_buffer index_results;
    struct pl_buffer spans;  /* of a call with long lists */
    struct pl_buffer walk;   /* through their elements, to look for overlap */
    struct pl_plan *plans[]; /* of each built-in */
};

#define PL_QUEUED ((uint64_t)1 << 63)

static inline uint64_t pl_epoch(const plait_context *ctx)
{
    return ctx->epoch & ~PL_QUEUED;
}

static inline struct pl_plan **pl_plans_of(plait_context *ctx, const plait_kernel *kernel)
{
    return kernel->owner ? &((plait_kernel *)kernel)->plans : &ctx->plans[kernel->index];
}

#endif
