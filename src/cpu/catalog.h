/* What plaitc's catalog of built-ins needs from the CPU back end. */
#ifndef PLAIT_CPU_CATALOG_H
#define PLAIT_CPU_CATALOG_H

#include "core/views.h"
#include "cpu/machine.h"
#include "cpu/program.h"

/* A signature that was compiled ahead of time. A kernel's list ends with a zeroed entry. */
struct pl_ahead {
    struct pl_signature signature;
    const struct pl_program *programs[PL_ISA_COUNT];
};

/* The rest is the shortcut from views to a flat entry, for calls that are plainly right: single,
 * contiguous, in host memory and apart. Any other call goes through the full checks. */

static inline bool pl_is_cpu(const plait_context *ctx)
{
    return ctx && ctx->backend == &pl_cpu_backend;
}

static inline bool pl_is_plain(const plait_view *view, int type, int64_t length)
{
    return view->type == type && view->length == length && pl_is_plain_host(view);
}

/* An immediate that is as complex as `type`, or one plain element of that type. */
static inline bool pl_is_plain_scalar(const plait_view *view, int type)
{
    return view->layout == PLAIT_VALUE ? view->type == (pl_is_complex(type) ? PLAIT_C64 : PLAIT_F64)
                                       : pl_is_plain(view, type, 1);
}

static inline double pl_scalar_part(const plait_view *view, int type, int part)
{
    if (view->layout == PLAIT_VALUE)
        return view->value[part];
    const void *start = pl_start(view, type);
    return pl_precision(type) == PLAIT_F64 ? ((const double *)start)[part]
                                           : ((const float *)start)[part];
}

#endif
