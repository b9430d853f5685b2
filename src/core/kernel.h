/* Kernels, and their plans. */
#ifndef PLAIT_CORE_KERNEL_H
#define PLAIT_CORE_KERNEL_H

#include "core/context.h"

/* A number that the process has not had before, and not 0. */
uint64_t pl_serial(void);

/* A kernel of the context's for a valid formula, which it keeps. It has no `text` yet. */
plait_status pl_make_kernel(plait_context *ctx, struct pl_formula *formula,
                            const plait_kernel **out);

/* Frees a kernel of a context's that no deferred call uses. */
void pl_free_kernel(const plait_kernel *kernel);

/* A kernel's tree, which a built-in has only between these two calls. */
struct pl_formula *pl_open_formula(const plait_kernel *kernel, struct pl_diagnostic *error);
void pl_close_formula(const plait_kernel *kernel, struct pl_formula *formula);

/* Fails with a diagnostic; with the status `mistyped` if the types are at fault. */
plait_status pl_report(const struct pl_diagnostic *error, plait_status mistyped);

/* The kernel's IR for a signature, to be freed with free(). */
plait_status pl_kernel_ir(const plait_kernel *kernel, const struct pl_signature *signature,
                          struct pl_ir **ir);

/* The plan for a signature, made on first use. */
plait_status pl_find_plan(plait_context *ctx, const plait_kernel *kernel,
                          const struct pl_signature *signature, struct pl_plan **out);
void pl_drop_plans(plait_context *ctx, struct pl_plan *plans);

#endif
