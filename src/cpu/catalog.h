/* What plaitc's catalog of built-ins needs from the CPU back end. */
#ifndef PLAIT_CPU_CATALOG_H
#define PLAIT_CPU_CATALOG_H

#include "core/views.h"
#include "cpu/machine.h"
#include "cpu/program.h"

#include <plait/generated.h>

/* A signature that was compiled ahead of time. A kernel's list ends with a zeroed entry. */
struct pl_ahead {
    struct pl_signature signature;
    const struct pl_program *programs[PL_ISA_COUNT]; /* NULL or zeroed where it was not built */
};

/* Where a flat entry goes: pl_isa, or PL_ISA_COUNT for its detour. Set when the library loads. */
extern __attribute__((visibility("hidden"))) int pl_flat_route;

/* The detour: runs the flat entry plait_ENTRY as a call on views. */
plait_status pl_run_flat(const plait_kernel *kernel, const char *entry, int64_t n,
                         const plait_flat_operand *operands);

/* The rest is the shortcut from views to a flat entry, for calls that are plainly right: single,
 * contiguous, in host memory and apart. Any other call goes through the full checks. */

PL_INLINE bool pl_is_cpu(const plait_context *ctx)
{
    return ctx && ctx->is_plain;
}

/* As pl_doubts, for an input scalar: an immediate as complex as `type`, or one element of it. */
PL_INLINE uint64_t pl_scalar_doubts(const plait_view *view, int type)
{
    if (view->layout == PLAIT_VALUE)
        return view->type ^ (pl_is_complex(type) ? PLAIT_C64 : PLAIT_F64);
    return pl_doubts(view, type, 1);
}

PL_INLINE const void *pl_scalar_start(const plait_view *view, int type)
{
    return view->layout == PLAIT_VALUE ? view->value : pl_start(view, type);
}

PL_INLINE double pl_scalar_part(const plait_view *view, int type, int part)
{
    const void *start = pl_scalar_start(view, type);
    return pl_precision(type) == PLAIT_F64 || view->layout == PLAIT_VALUE
               ? ((const double *)start)[part]
               : ((const float *)start)[part];
}

#endif
