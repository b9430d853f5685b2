/* What plaitc's catalog of built-ins needs from the CPU back end. */
#ifndef PLAIT_CPU_CATALOG_H
#define PLAIT_CPU_CATALOG_H

#include "core/context.h"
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
    uintptr_t misaligned = (uintptr_t)view->data % plait_type_size(pl_part_type(type));
    return view->type == type && view->memory == PLAIT_HOST && view->layout == PLAIT_SINGLE &&
           view->length == length && view->inc == 1 && view->data && !misaligned &&
           (uint64_t)(length | view->offset) < (uint64_t)1 << 40;
}

static inline void *pl_start(const plait_view *view, int type)
{
    return (char *)view->data + view->offset * (int64_t)plait_type_size(type);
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

/* Whether two plain views share no byte. An immediate has no memory, so it is apart from all. */
static inline bool pl_are_apart(const plait_view *a, int a_type, const plait_view *b, int b_type)
{
    if (a->layout == PLAIT_VALUE || b->layout == PLAIT_VALUE)
        return true;
    uintptr_t x = (uintptr_t)pl_start(a, a_type), y = (uintptr_t)pl_start(b, b_type);
    return x + (size_t)a->length * plait_type_size(a_type) <= y ||
           y + (size_t)b->length * plait_type_size(b_type) <= x;
}

#endif
