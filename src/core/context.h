/* Contexts and kernels, as the core sees them. */
#ifndef PLAIT_CORE_CONTEXT_H
#define PLAIT_CORE_CONTEXT_H

#include "core/device.h"
#include "core/error.h"

struct plait_kernel {
    const char *name, *file, *text;
    const struct pl_param *params;
    int param_count, max_width;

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
};

struct plait_context {
    const struct pl_backend *backend;
    void *device;
    plait_kernel *kernels;
    plait_readback *readbacks;
    struct pl_plan *plans[]; /* of each built-in */
};

/* The catalog that plaitc generates. */
extern const plait_kernel pl_builtins[];
extern const int pl_builtin_count;

/* The plan for a signature, made on first use. */
plait_status pl_find_plan(plait_context *ctx, const plait_kernel *kernel,
                          const struct pl_signature *signature, struct pl_plan **out);
void pl_drop_plans(plait_context *ctx, struct pl_plan *plans);

/* plait_run, with a pointer to each argument. */
plait_status pl_run(plait_context *ctx, const plait_kernel *kernel, const plait_view *const *args,
                    bool prepare_only);

/* Fails for a null argument called `name`. */
static inline plait_status pl_null(const char *name)
{
    pl_fail(PLAIT_ERR_ARGUMENT, "argument '%s' is null", name);
    return PLAIT_ERR_ARGUMENT;
}

#endif
