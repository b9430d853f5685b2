/* Contexts and kernels, as the core sees them. */
#ifndef PLAIT_CORE_CONTEXT_H
#define PLAIT_CORE_CONTEXT_H

#include "core/device.h"
#include "base/error.h"

struct plait_kernel {
    const char *name, *file, *text;
    const struct pl_param *params;
    int param_count;
    struct pl_outline outline;

    /* A built-in: its number, its plait_call_ function on an array, and the CPU back end's compiled
     * signatures. */
    int index;
    plait_status (*call)(plait_context *ctx, const plait_view *args);
    const struct pl_ahead *ahead;

    /* A kernel from plait_compile. */
    plait_context *owner;
    struct pl_formula *formula;
    struct pl_plan *plans;
    struct plait_kernel *next;

    /* One of those that came from plaitc: what it is found by. It may have `ahead` too. */
    const struct plait_generated *origin;
    uint64_t hash;
};

/* Memory that only grows, so that a warm call allocates nothing. */
struct pl_buffer {
    void *data;
    size_t capacity;
};

/* Keeps the contents. */
plait_status pl_reserve(struct pl_buffer *buffer, size_t size);

/* Where a context stands in plait_reduce_defer, _begin and _end. */
enum pl_split { PL_NOT_SPLIT, PL_DEFERRING, PL_BEGUN };

struct plait_context {
    bool is_plain;  /* direct, and not reproducible: calls may take a built-in's shortcuts */
    bool is_direct; /* the CPU, with no exchange or trace: calls may take `run_plainly` */
    bool reproducible;
    enum pl_split split;
    const struct pl_backend *backend;
    void *device;
    struct pl_ranks *ranks; /* the exchange, or NULL */
    plait_kernel *kernels;
    const plait_kernel *index_checks[2]; /* see indices.c */
    struct pl_buffer index_results;
    struct pl_buffer spans; /* of a call with long lists */
    plait_readback *readbacks;
    struct pl_plan *plans[]; /* of each built-in */
};

static inline struct pl_plan **pl_plans_of(plait_context *ctx, const plait_kernel *kernel)
{
    return kernel->owner ? &((plait_kernel *)kernel)->plans : &ctx->plans[kernel->index];
}

/* Sets `is_plain` and `is_direct` after a change. */
void pl_review_context(plait_context *ctx);

/* The catalog that plaitc generates. */
extern const plait_kernel pl_builtins[];
extern const int pl_builtin_count;

/* The tree of a kernel's text, to be freed with pl_formula_free. */
struct pl_formula *pl_parse_kernel(const plait_kernel *kernel, struct pl_diagnostic *error);

/* Fails with a diagnostic; with the status `mistyped` if the types are at fault. */
plait_status pl_report(const struct pl_diagnostic *error, plait_status mistyped);

/* The plan for a signature, made on first use. */
plait_status pl_find_plan(plait_context *ctx, const plait_kernel *kernel,
                          const struct pl_signature *signature, struct pl_plan **out);
void pl_drop_plans(plait_context *ctx, struct pl_plan *plans);

/* The options of pl_run. */
enum {
    PL_PREPARE_ONLY = 1,
    PL_UNCHECKED_OVERLAP = 2,
    PL_OWN_CALL = 4 /* made by the library for itself: local, in no mode, and not traced */
};

/* plait_run, with a pointer to each argument. */
plait_status pl_run(plait_context *ctx, const plait_kernel *kernel, const plait_view *const *args,
                    int options);

/* Fails for a null argument called `name`. */
static inline plait_status pl_null(const char *name)
{
    pl_fail(PLAIT_ERR_ARGUMENT, "argument '%s' is null", name);
    return PLAIT_ERR_ARGUMENT;
}

#endif
