/* Checks the arguments of a call against a kernel's parameters and against each other. */
#ifndef PLAIT_CORE_BIND_H
#define PLAIT_CORE_BIND_H

#include "core/views.h"

struct pl_binding {
    plait_context *ctx;
    const plait_kernel *kernel;
    const plait_view *const *args;

    int options; /* of pl_run */

    /* Found by pl_bind_call. Of the signature it sets the types and the precision. */
    int64_t n, batch;
    int64_t width, rows; /* the counts of k and of j */
    struct pl_signature signature;
    struct pl_name names[PL_MAX_PARAMS];
};

/* The first step of pl_bind_call: it sets the names and the counts of the lists. It finds as much
 * of those as it can even if it fails. */
plait_status pl_bind_lists(struct pl_binding *binding);

plait_status pl_bind_call(struct pl_binding *binding);

/* Checks the types of the results against what a plan gives. */
plait_status pl_check_results(const struct pl_binding *binding, const struct pl_facts *facts);

/* Checks that every index is in range. It runs a kernel, and waits for it. */
plait_status pl_check_indices(const struct pl_binding *binding);

/* The vectors of a parameter, or its scalars for each batch member. */
static inline int64_t pl_entries_of(const struct pl_binding *binding, int param)
{
    return pl_entries(&binding->kernel->params[param], binding->width, binding->rows);
}

/* A parameter's view, or for a list of vectors that of one member. */
static inline struct pl_operand pl_operand(const struct pl_binding *binding, int param,
                                           int64_t member)
{
    const struct pl_name *name = &binding->names[param];
    return (struct pl_operand){name->list ? name->list + member : binding->args[param], name};
}

#endif
