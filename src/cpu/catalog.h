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

/* ---- The shortcuts from views to compiled loops: see tools/shortcuts.c ---- */

/* What chooses a shortcut: the type of a call's first vector, and the count of its list. */
PL_INLINE int64_t pl_key(const plait_context *ctx, const plait_view *view, bool is_list)
{
    if (!PL_LIKELY(ctx && ctx->is_plain))
        return 0;
    if (!is_list)
        return view->type;
    if (!PL_LIKELY(view->count > 0 && view->count <= PL_MAX_SLOTS && pl_is_list(view, view->count)))
        return 0;
    return pl_in_list(view, 0)->type + 256 * view->count;
}

PL_INLINE bool pl_is_immediate(const plait_view *view)
{
    return PL_LIKELY(view->layout == PLAIT_VALUE);
}

/* As pl_plain_start, for an input scalar: an immediate as complex as `type`, or one element of it.
 */
PL_INLINE const char *pl_scalar_start(const plait_view *view, int type)
{
    if (!pl_is_immediate(view))
        return pl_plain_start(view, type, 1);
    return PL_LIKELY(pl_is_plain_immediate(view, pl_is_complex(type) ? PLAIT_C64 : PLAIT_F64))
               ? (const char *)view->value
               : NULL;
}

PL_INLINE double pl_scalar_part(const plait_view *view, const void *start, int type, int part)
{
    return pl_precision(type) == PLAIT_F64 || pl_is_immediate(view) ? ((const double *)start)[part]
                                                                    : ((const float *)start)[part];
}

#endif
