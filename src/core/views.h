/* The checks of a single view, and how messages name it. */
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

/* What is asked of a view, as bits. */
enum {
    PL_WRITTEN = 1,
    PL_HOST_TOO = 2, /* it may lie in host memory whatever the device; then `ctx` may be NULL */
    PL_ANY_ALIGNMENT = 4,
    PL_GRID_TOO = 8
};

/* Checks that a view describes memory which the context can reach. */
plait_status pl_check_view(plait_context *ctx, struct pl_operand operand, int needs);

/* "34 x 34 x 34". */
struct pl_spelling {
    char s[24 * PLAIT_MAX_AXES];
};

struct pl_spelling pl_spell_shape(int64_t axes, const int64_t *extent);

/* The points of a grid, or -1 if they are too many to count in f64. */
int64_t pl_count_points(int64_t axes, const int64_t *extent);

#endif
