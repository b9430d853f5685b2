/* The state of lowering a tree to IR, private to this module. */
#ifndef PLAIT_IR_LOWER_H
#define PLAIT_IR_LOWER_H

#include "ir/build.h"

struct lowering {
    struct pl_builder b;
    int first_slot[PL_MAX_PARAMS];
    int k, j;      /* the list members at this point */
    int precision; /* of the pass outside reductions */
    int16_t lets[PL_MAX_NODES];
};

#define REJECT(l, e, kind, ...) pl_reject(&(l)->b.reporter, kind, (e)->token.at, __VA_ARGS__)
#define TEXT(e) (e)->token.size, (e)->token.at

/* An expression of any kind; one that must be a number; and one that must be a condition. */
int pl_lower_value(struct lowering *l, const struct pl_expr *e);
int pl_lower_number(struct lowering *l, const struct pl_expr *e);
int pl_lower_condition(struct lowering *l, const struct pl_expr *e);

/* The vector or scalar slot that a parameter's name and indices stand for. */
int pl_find_slot(struct lowering *l, const struct pl_expr *e);

/* Ends a message about a complex value with the argument that it may have come from. */
const char *pl_complex_argument(const struct lowering *l, char text[static 100]);

#endif
