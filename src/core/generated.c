/* Users' kernels that plaitc compiled ahead of time. They are formulas like any other, which bring
 * their compiled loops with them. */
#include "codegen/cpu/interface.h"
#include "core/context.h"

#include <plait/generated.h>

static plait_status compile(plait_context *ctx, const plait_generated *generated,
                            const plait_kernel **out)
{
    if (generated->size < offsetof(plait_generated, loops) + sizeof generated->loops)
        return pl_blame(pl_fail(PLAIT_ERR_ARGUMENT, "argument 'generated' was not made by plaitc"),
                        "generated_kernel");
    plait_status status = plait_compile(ctx, generated->formula, generated->file, out);
    if (status != PLAIT_OK)
        return status;
    plait_kernel *kernel = (plait_kernel *)*out;
    kernel->origin = generated;
    kernel->hash = generated->hash;
    kernel->ahead = generated->stamp == PL_INTERFACE ? generated->loops : NULL;
    return PLAIT_OK;
}

plait_status plait_generated_kernel(plait_context *ctx, const plait_generated *generated,
                                    const plait_kernel **out)
{
    if (!ctx || !generated || !out)
        return pl_blame(pl_null(!ctx         ? "ctx"
                                : !generated ? "generated"
                                             : "kernel"),
                        "generated_kernel");
    for (plait_kernel **link = &ctx->kernels, *kernel; (kernel = *link); link = &kernel->next) {
        if (kernel->origin != generated || kernel->hash != generated->hash ||
            (kernel->ahead && kernel->ahead != generated->loops))
            continue;
        /* To the front, so that the few kernels of a solver's loop are found at once. */
        *link = kernel->next;
        kernel->next = ctx->kernels;
        *out = ctx->kernels = kernel;
        return PLAIT_OK;
    }
    return compile(ctx, generated, out);
}
