/* Checks of single views, and of pairs of them. */
#ifndef PLAIT_CORE_VIEWS_H
#define PLAIT_CORE_VIEWS_H

#include "core/context.h"

/* An argument, or one member of a list, with its name for messages. It fits two registers. */
struct pl_operand {
    const plait_view *view;
    const struct pl_name *name;
};

struct pl_name {
    const char *text;
    const plait_view *list; /* the first member of its list, or NULL */
};

struct pl_label {
    char s[PL_MAX_NAME + 48];
};

/* "'x'", or "'v' (member 2)". */
struct pl_label pl_label(struct pl_operand operand);

/* Fails with "argument 'x' " and then the cause. */
__attribute__((cold, format(printf, 3, 4))) plait_status
pl_refuse(plait_status status, struct pl_operand operand, const char *format, ...);

/* Checks that a view describes memory which the context can reach; or, if `host_too`, host memory.
 */
plait_status pl_check_view(plait_context *ctx, struct pl_operand operand, bool writes,
                           bool host_too);

/* A quick look that passes most views of host memory; false only means that the check is needed. */
static inline bool pl_is_plain_host(const plait_view *view)
{
    return view->memory == PLAIT_HOST && view->layout == PLAIT_SINGLE && view->inc == 1 &&
           view->data && plait_type_size(view->type) > 0 &&
           !(view->reserved[0] | view->reserved[1]) &&
           !((uintptr_t)view->data & (plait_type_size(pl_part_type(view->type)) - 1)) &&
           (uint64_t)(view->length | view->offset) < (uint64_t)1 << 40;
}

static inline void *pl_start(const plait_view *view, int type)
{
    return (char *)view->data + view->offset * (int64_t)plait_type_size(type);
}

/* Whether two contiguous single views share no byte. An immediate is apart from all. */
static inline bool pl_are_apart(const plait_view *a, int a_type, const plait_view *b, int b_type)
{
    if (a->layout == PLAIT_VALUE || b->layout == PLAIT_VALUE)
        return true;
    uintptr_t x = (uintptr_t)pl_start(a, a_type), y = (uintptr_t)pl_start(b, b_type);
    return x + (size_t)a->length * plait_type_size(a_type) <= y ||
           y + (size_t)b->length * plait_type_size(b_type) <= x;
}

/* How two checked views lie to each other. What cannot be seen counts as apart. */
enum pl_overlap { PL_DISJOINT, PL_SAME, PL_OVERLAPPING };
enum pl_overlap pl_overlap(const plait_view *a, const plait_view *b);

/* Whether two members of a checked batch share an element. */
bool pl_overlaps_itself(const plait_view *view);

#endif
