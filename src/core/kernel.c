/* Kernels: the catalog, formulas compiled at run time, and their plans. */
#include "core/kernel.h"

#include <stdatomic.h>

uint64_t pl_serial(void)
{
    static _Atomic uint64_t last;
    return ++last;
}

plait_status pl_report(const struct pl_diagnostic *error, plait_status mistyped)
{
    plait_status status = error->kind == PL_NO_MEMORY  ? PLAIT_ERR_MEMORY
                          : error->kind == PL_MISTYPED ? mistyped
                                                       : PLAIT_ERR_FORMULA;
    return pl_fail(status, "%s", error->text);
}

struct pl_formula *pl_parse_kernel(const plait_kernel *kernel, struct pl_diagnostic *error)
{
    return pl_parse((struct pl_source){kernel->file, kernel->text, strlen(kernel->text)}, true,
                    error);
}

plait_status pl_kernel_ir(const plait_kernel *kernel, const struct pl_signature *signature,
                          struct pl_ir **ir)
{
    struct pl_diagnostic error;
    struct pl_formula *formula =
        kernel->formula ? kernel->formula : pl_parse_kernel(kernel, &error);
    *ir = formula ? pl_lower(formula, signature, &error) : NULL;
    if (!kernel->formula)
        pl_formula_free(formula);
    return *ir ? PLAIT_OK : pl_report(&error, PLAIT_ERR_TYPE);
}

const plait_kernel *plait_builtin(int index)
{
    return index >= 0 && index < pl_builtin_count ? &pl_builtins[index] : NULL;
}

static plait_status find_kernel(const char *name, const plait_kernel **kernel)
{
    if (!name || !kernel)
        return pl_null(name ? "kernel" : "name");
    for (int i = 0; i < pl_builtin_count; i++) {
        if (strcmp(pl_builtins[i].name, name) == 0) {
            *kernel = &pl_builtins[i];
            return PLAIT_OK;
        }
    }
    return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'name' is '%.80s', which is no built-in", name);
}

plait_status plait_find_kernel(const char *name, const plait_kernel **kernel)
{
    return pl_return(find_kernel(name, kernel), "find_kernel");
}

plait_status plait_compile(plait_context *ctx, const char *formula, const char *file,
                           const plait_kernel **out)
{
    if (!ctx || !formula || !out)
        return pl_blame(pl_null(!ctx ? "ctx" : !formula ? "formula" : "kernel"), "compile");
    file = file ? file : "<formula>";
    size_t text_size = strlen(formula) + 1, file_size = strlen(file) + 1;
    plait_kernel *kernel = calloc(1, sizeof *kernel + text_size + file_size);
    if (!kernel)
        return pl_blame(pl_out_of_memory(), "compile");
    kernel->text = memcpy(kernel + 1, formula, text_size);
    kernel->file = memcpy((char *)(kernel + 1) + text_size, file, file_size);

    struct pl_diagnostic error;
    kernel->formula = pl_parse_kernel(kernel, &error);
    if (!kernel->formula || !pl_validate(kernel->formula, &error)) {
        pl_formula_free(kernel->formula);
        free(kernel);
        return pl_report(&error,
                         PLAIT_ERR_FORMULA); /* it starts with the place, as a compiler's does */
    }
    kernel->name = kernel->formula->name;
    kernel->params = kernel->formula->params;
    kernel->param_count = kernel->formula->param_count;
    kernel->outline = kernel->formula->outline;
    kernel->owner = ctx;
    kernel->serial = pl_serial();
    kernel->next = ctx->kernels;
    *out = ctx->kernels = kernel;
    return PLAIT_OK;
}

void plait_kernel_free(const plait_kernel *kernel)
{
    if (!kernel || !kernel->owner)
        return;
    plait_kernel **link = &kernel->owner->kernels;
    while (*link != kernel)
        link = &(*link)->next;
    plait_kernel *own = *link;
    *link = own->next;
    if (own->owner->collective)
        own->owner->collective->forget(own->owner, own);
    if (own->owner->bound_calls) /* one of them may be this kernel's */
        own->owner->epoch = pl_serial();
    pl_drop_plans(own->owner, own->plans);
    pl_formula_free(own->formula);
    free(own);
}

plait_status pl_find_plan(plait_context *ctx, const plait_kernel *kernel,
                          const struct pl_signature *signature, struct pl_plan **out)
{
    struct pl_plan **first = pl_plans_of(ctx, kernel);
    for (*out = *first; *out; *out = (*out)->next)
        if (memcmp(&(*out)->signature, signature, sizeof *signature) == 0)
            return PLAIT_OK;
    plait_status status = ctx->backend->plan(ctx->device, kernel, signature, out);
    if (status == PLAIT_OK) {
        (*out)->signature = *signature;
        (*out)->next = *first;
        *first = *out;
    }
    return status;
}

void pl_drop_plans(plait_context *ctx, struct pl_plan *plans)
{
    while (plans) {
        struct pl_plan *next = plans->next;
        ctx->backend->drop(ctx->device, plans);
        plans = next;
    }
}
