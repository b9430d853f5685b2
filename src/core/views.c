/* Whether one view is well formed, and lies in memory that the device can reach. */
#include "core/views.h"
#include "core/overlap.h"

#include <stdarg.h>
#include <stdio.h>

_Static_assert(sizeof(plait_view) == 96, "the layout of a view is frozen");

struct pl_label pl_label(struct pl_operand operand)
{
    struct pl_label label;
    if (operand.name->list)
        snprintf(label.s, sizeof label.s, "'%s' (member %td)", operand.name->text,
                 operand.view - operand.name->list);
    else
        snprintf(label.s, sizeof label.s, "'%s'", operand.name->text);
    return label;
}

plait_status pl_refuse(plait_status status, struct pl_operand operand, const char *format, ...)
{
    char cause[400];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    return pl_fail(status, "argument %s %s", pl_label(operand).s, cause);
}

#define REFUSE(...) pl_refuse(PLAIT_ERR_ARGUMENT, operand, __VA_ARGS__)

/* Widens [low, high] by `count` steps. Sizes stay under 2^61, so that a few of them can be added.
 */
static bool extend(int64_t *low, int64_t *high, int64_t count, int64_t step, int64_t size)
{
    const int64_t limit = (int64_t)1 << 61;
    int64_t reach;
    if (__builtin_mul_overflow(count, step, &reach) ||
        __builtin_mul_overflow(reach, size, &reach) || reach > limit || reach < -limit)
        return false;
    *(reach < 0 ? low : high) += reach;
    return *low > -limit && *high < limit;
}

/* The bytes [low, high) from the start of `data`, or of a member that a table points to. */
static bool find_extent(const plait_view *view, int64_t *low, int64_t *high)
{
    int64_t size = pl_size(view->type), count = pl_is_batch(view) ? view->count : 1;
    int64_t below = 0, above = 0;
    *low = *high = 0;
    if (!extend(&below, &above, view->length, 1, size) || !extend(&below, &above, count, 1, 8) ||
        !extend(low, high, 1, view->offset, size))
        return false;
    *low = *high = *low + *high;
    *high += size;
    return extend(low, high, view->length - 1, view->inc, size) &&
           extend(low, high, count - 1, view->layout == PLAIT_STRIDED ? view->stride : 0, size);
}

static plait_status check_host_pointers(const struct pl_backend *backend, struct pl_operand operand,
                                        uintptr_t misaligned)
{
    void *const *pointers = operand.view->data;
    if (backend->has_good_pointers && backend->has_good_pointers(operand.view))
        return PLAIT_OK;
    for (int64_t m = 0; m < operand.view->count; m++)
        if (!pointers[m] || (uintptr_t)pointers[m] & misaligned)
            return REFUSE("has a %s pointer for member %lld", pointers[m] ? "misaligned" : "null",
                          (long long)m);
    return PLAIT_OK;
}

static plait_status check_memory(plait_context *ctx, struct pl_operand operand, int needs)
{
    const plait_view *view = operand.view;
    bool pointers = view->layout == PLAIT_POINTERS, offsets = view->layout == PLAIT_OFFSETS;
    uintptr_t misaligned = needs & PL_ANY_ALIGNMENT ? 0 : pl_size(pl_part_type(view->type)) - 1U;
    int64_t low, high;
    if (!find_extent(view, &low, &high))
        return REFUSE("is too large: its size in bytes overflows");
    if (!view->data || (offsets && !view->offsets))
        return REFUSE(view->data ? "has a null table of offsets" : "is null");
    if (view->memory == PLAIT_CL_MEM && pointers)
        return REFUSE("is a cl_mem of pointers, which OpenCL does not have; use plait_offsets");
    if (view->memory != PLAIT_CL_MEM && ((uintptr_t)view->data & (pointers ? 7 : misaligned) ||
                                         (offsets && (uintptr_t)view->offsets & 7)))
        return REFUSE("is not aligned for its type");

    if (view->memory != PLAIT_HOST || !(needs & PL_HOST_TOO)) {
        const char *why = NULL;
        if (pl_has_table(view)) {
            why = ctx->backend->refuse(ctx->device, view->memory,
                                       offsets ? view->offsets : view->data, 0, 8 * view->count);
            low = 0, high = 1; /* where the members lie is in the table */
        }
        why = why ? why : ctx->backend->refuse(ctx->device, view->memory, view->data, low, high);
        if (why)
            return REFUSE("%s", why);
    }
    return pointers && view->memory == PLAIT_HOST
               ? check_host_pointers(ctx->backend, operand, misaligned)
               : PLAIT_OK;
}

/* A small or odd number in the field is no address, but a view that was never set. */
static bool can_be_shape(int64_t address)
{
    return address == 0 || (address >= 4096 && address % 8 == 0);
}

struct pl_spelling pl_spell_shape(int64_t axes, const int64_t *extent)
{
    struct pl_spelling out = {""};
    for (int d = 0, at = 0; d < axes; d++)
        at += snprintf(out.s + at, sizeof out.s - (size_t)at, "%s%lld", d ? " x " : "",
                       (long long)extent[d]);
    return out;
}

int64_t pl_count_points(int64_t axes, const int64_t *extent)
{
    int64_t points = 1;
    bool overflows = false;
    for (int d = 0; d < axes; d++) {
        if (extent[d] == 0)
            return 0;
        overflows = overflows || __builtin_mul_overflow(points, extent[d], &points);
    }
    return overflows || points > (int64_t)1 << 53 ? -1 : points;
}

/* Of a grid whose other fields are well formed. */
static plait_status check_shape(struct pl_operand operand)
{
    const plait_shape *shape = plait_shape_of(operand.view);
    if (shape->axes < 1 || shape->axes > PLAIT_MAX_AXES)
        return REFUSE("is a grid of %lld axes, but a grid has 1 to %d", (long long)shape->axes,
                      PLAIT_MAX_AXES);
    for (int d = 0; d < shape->axes; d++)
        if (shape->extent[d] < 0)
            return REFUSE("has the shape %s, with a negative extent%s",
                          pl_spell_shape(shape->axes, shape->extent).s,
                          shape->extent[d] == -1 ? ", as plait_subgrid gives for missing points"
                                                 : "");
    const int64_t points = pl_count_points(shape->axes, shape->extent);
    if (points < 0)
        return REFUSE("is too large: it has the shape %s",
                      pl_spell_shape(shape->axes, shape->extent).s);
    __int128 low = shape->first, high = low;
    for (int d = 0; d < shape->axes && points > 0; d++)
        *(shape->stride[d] < 0 ? &low : &high) +=
            (__int128)(shape->extent[d] - 1) * shape->stride[d];
    if (points > 0 && (low < 0 || high >= operand.view->length))
        return REFUSE("is a grid of %s that reaches element %.0f of a vector of %lld",
                      pl_spell_shape(shape->axes, shape->extent).s, (double)(low < 0 ? low : high),
                      (long long)operand.view->length);
    return PLAIT_OK;
}

plait_status pl_check_view(plait_context *ctx, struct pl_operand operand, int needs)
{
    const plait_view *view = operand.view;
    const bool writes = needs & PL_WRITTEN, host_too = needs & PL_HOST_TOO;
    const struct pl_type *type = pl_type(view->type);
    if ((host_too || ctx->in_host_memory) && type->size > 0 && pl_is_usual_length(view->length) &&
        pl_contiguous_start(view, pl_host_kind(view->type), view->length, type->size,
                            pl_size(type->part) - 1U))
        return PLAIT_OK; /* the usual case, for which none of the rest can fail */
    if (view->layout == PLAIT_VALUE || view->layout == PLAIT_LIST)
        return REFUSE("is %s, where %s is needed",
                      view->layout == PLAIT_LIST ? "a list" : "an immediate",
                      host_too ? "a view of memory" : "a vector");
    if (view->reserved32 >= 1 && view->reserved32 <= PLAIT_MAX_COMPONENTS)
        return REFUSE("has sites%s, where a plain view is needed",
                      pl_is_fixed(view->type) ? " and scales" : "");
    if (view->layout < PLAIT_SINGLE || view->layout > PLAIT_LIST || view->memory < PLAIT_HOST ||
        view->memory > PLAIT_CL_MEM || view->base > 1 || view->reserved32 || view->reserved[1] ||
        !can_be_shape(view->reserved[0]))
        return REFUSE("is not a view: build it with the functions of <plait/view.h>");
    if (type->size == 0)
        return pl_refuse(PLAIT_ERR_TYPE, operand, "has the unknown type %d", view->type);
    if (view->length < 0)
        return REFUSE("has the negative length %lld%s", (long long)view->length,
                      view->length == -1 && view->layout == PLAIT_STRIDED
                          ? ", as plait_split gives when the count does not divide the length"
                          : "");
    if (pl_is_batch(view) && view->count < 0)
        return REFUSE("has the negative batch count %lld", (long long)view->count);
    const bool is_grid = plait_shape_of(view);
    if (is_grid && !(needs & PL_GRID_TOO))
        return REFUSE("is a grid, where a plain vector is needed");
    plait_status status = is_grid ? check_shape(operand) : PLAIT_OK;
    if (status != PLAIT_OK || pl_is_empty(view))
        return status;
    if (writes && view->inc == 0 && view->length > 1)
        return REFUSE("is an output with increment 0");

    status = check_memory(ctx, operand, needs);
    if (status == PLAIT_OK && writes && is_grid && pl_overlaps_itself(view))
        return pl_refuse(PLAIT_ERR_OVERLAP, operand,
                         "is an output whose strides lead to an element twice");
    if (status == PLAIT_OK && writes && !is_grid && pl_overlaps_itself(view))
        return pl_refuse(PLAIT_ERR_OVERLAP, operand,
                         "is an output whose members overlap (stride %lld)",
                         (long long)view->stride);
    return status;
}
