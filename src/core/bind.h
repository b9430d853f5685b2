/* Checks the arguments of a call against a kernel's parameters and against each other. */
#ifndef PLAIT_CORE_BIND_H
#define PLAIT_CORE_BIND_H

#include "core/views.h"

struct pl_binding {
    plait_context *ctx;
    const plait_kernel *kernel;
    const plait_view *const *args;

    /* Found by pl_bind_call. The signature's width is left at 0. */
    int64_t n, batch, list_count;
    struct pl_signature signature;
    struct pl_name names[PL_MAX_PARAMS];
};

plait_status pl_bind_call(struct pl_binding *binding);

/* Checks the types of the results against what a plan gives. */
plait_status pl_check_results(const struct pl_binding *binding, const struct pl_facts *facts);

/* The entries that a scalar parameter has for each batch member. */
static inline int64_t pl_entries(const struct pl_binding *binding, int param)
{
    int extent = binding->kernel->params[param].extent;
    return extent == PL_LIST ? binding->list_count : extent ? extent : 1;
}

/* A parameter's view, or for a list of vectors that of one member. */
static inline struct pl_operand pl_operand(const struct pl_binding *binding, int param,
                                           int64_t member)
{
    const struct pl_name *name = &binding->names[param];
    return (struct pl_operand){name->list ? name->list + member : binding->args[param], name};
}

#endif
