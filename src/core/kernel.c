/* Kernels: the catalog, formulas compiled at run time, and their plans. */
#include "core/kernel.h"
#include "ir/validate.h"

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

struct pl_formula *pl_open_formula(const plait_kernel *kernel, struct pl_diagnostic *error)
{
    if (kernel->formula)
        return kernel->formula;
    return pl_parse((struct pl_source){kernel->file, kernel->text, strlen(kernel->text)}, true,
                    error);
}

void pl_close_formula(const plait_kernel *kernel, struct pl_formula *formula)
{
    if (!kernel->formula)
        pl_formula_free(formula);
}

plait_status pl_kernel_ir(const plait_kernel *kernel, const struct pl_signature *signature,
                          struct pl_ir **ir)
{
    if (kernel->ir) {
        const size_t size = sizeof **ir + (size_t)kernel->ir->node_count * sizeof *(*ir)->nodes;
        if (!(*ir = malloc(size)))
            return pl_out_of_memory();
        memcpy(*ir, kernel->ir, size);
        return PLAIT_OK;
    }
    struct pl_diagnostic error;
    struct pl_formula *formula = pl_open_formula(kernel, &error);
    *ir = formula ? pl_lower(formula, signature, &error) : NULL;
    pl_close_formula(kernel, formula);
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

plait_status pl_make_kernel(plait_context *ctx, struct pl_formula *formula,
                            const plait_kernel **out)
{
    plait_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return pl_out_of_memory();
    kernel->formula = pl_formula_keep(formula);
    kernel->name = formula->name;
    kernel->file = formula->source.file;
    kernel->params = formula->params;
    kernel->param_count = formula->param_count;
    kernel->outline = formula->outline;
    kernel->owner = ctx;
    kernel->serial = pl_serial();
    kernel->next = ctx->kernels;
    *out = ctx->kernels = kernel;
    return PLAIT_OK;
}

/* A failure's message starts with the place, as a compiler's does. */
static plait_status read_text(const char *text, const char *file, bool only_one,
                              struct pl_formula **first)
{
    struct pl_diagnostic error;
    *first = pl_parse_valid((struct pl_source){file ? file : "<formula>", text, strlen(text)},
                            only_one, &error);
    return *first ? PLAIT_OK : pl_report(&error, PLAIT_ERR_FORMULA);
}

plait_status plait_compile(plait_context *ctx, const char *formula, const char *file,
                           const plait_kernel **out)
{
    if (!ctx || !formula || !out)
        return pl_blame(pl_null(!ctx ? "ctx" : !formula ? "formula" : "kernel"), "compile");
    struct pl_formula *parsed;
    plait_status status = read_text(formula, file, true, &parsed);
    if (parsed)
        status = pl_return(pl_make_kernel(ctx, parsed, out), "compile");
    if (parsed && status == PLAIT_OK)
        ctx->kernels->text = parsed->source.text;
    pl_formula_free(parsed);
    return status;
}

/* All of them or none. Each new one is the first of the context's. */
static plait_status make_kernels(plait_context *ctx, struct pl_formula *first, int count,
                                 const plait_kernel **kernels)
{
    const plait_kernel *before = ctx->kernels, *kernel;
    plait_status status = PLAIT_OK;
    for (struct pl_formula *formula = first; formula && status == PLAIT_OK; formula = formula->next)
        status = pl_make_kernel(ctx, formula, &kernel);
    while (status != PLAIT_OK && ctx->kernels != before)
        plait_kernel_free(ctx->kernels);
    for (kernel = ctx->kernels; kernel != before; kernel = kernel->next)
        kernels[--count] = kernel;
    return status;
}

plait_status plait_compile_all(plait_context *ctx, const char *text, const char *file,
                               const plait_kernel **kernels, int capacity, int *count)
{
    if (!ctx || !text || !count || (!kernels && capacity != 0))
        return pl_blame(pl_null(!ctx     ? "ctx"
                                : !text  ? "text"
                                : !count ? "count"
                                         : "kernels"),
                        "compile_all");
    struct pl_formula *first;
    plait_status status = read_text(text, file, false, &first);
    if (!first)
        return status;
    *count = 0;
    for (const struct pl_formula *formula = first; formula; formula = formula->next)
        ++*count;
    if (kernels && capacity < *count)
        status =
            pl_fail(PLAIT_ERR_ARGUMENT, "argument 'capacity' is %d, but the text has %d kernels",
                    capacity, *count);
    else if (kernels)
        status = make_kernels(ctx, first, *count, kernels);
    pl_formula_free(first);
    return pl_return(status, "compile_all");
}

void pl_free_kernel(const plait_kernel *kernel)
{
    plait_kernel **link = &kernel->owner->kernels;
    while (*link != kernel)
        link = &(*link)->next;
    plait_kernel *own = *link;
    *link = own->next;
    if (own->owner->collective)
        own->owner->collective->forget(own->owner, own);
    if (own->owner->bound_calls) /* one of them may be this kernel's */
        own->owner->epoch = pl_serial() | (own->owner->epoch & PL_QUEUED);
    pl_drop_plans(own->owner, own->plans);
    if (own->text != own->formula->source.text)
        free((void *)own->text);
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
