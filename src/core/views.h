/* Checks of single views, and of pairs of them. */
#ifndef PLAIT_CORE_VIEWS_H
#define PLAIT_CORE_VIEWS_H

#include "core/context.h"

/* An argument, or one member of a list, with its name for messages. */
struct pl_operand {
    const plait_view *view;
    const char *name;
    int64_t member; /* or -1 */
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

/* How two checked views lie to each other. What cannot be seen counts as apart. */
enum pl_overlap { PL_DISJOINT, PL_SAME, PL_OVERLAPPING };
enum pl_overlap pl_overlap(const plait_view *a, const plait_view *b);

/* Whether two members of a checked batch share an element. */
bool pl_overlaps_itself(const plait_view *view);

#endif
