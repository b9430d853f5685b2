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

/* A number that `user`, a function or an operator, needs to be real. */
int pl_lower_real(struct lowering *l, const struct pl_expr *e, const struct pl_expr *user);

/* builtins.c: one of the language's own values, such as n; and a call of one of its functions. */
int pl_lower_word(struct lowering *l, const struct pl_expr *e);
int pl_lower_call(struct lowering *l, const struct pl_expr *e);

static inline bool pl_is_product(const struct pl_expr *e)
{
    return e->kind == EXPR_BINARY && pl_token_is(e->token, "*");
}

/* Whether it is a call of this function with one argument. */
static inline bool pl_is_call(const struct pl_expr *e, const char *function)
{
    return e->kind == EXPR_CALL && pl_token_is(e->token, function) && e->args[0] && !e->args[1];
}

/* The vector or scalar slot that a parameter's name and indices stand for. */
int pl_find_slot(struct lowering *l, const struct pl_expr *e);

/* Ends a message about a complex value with the argument that it may have come from. */
const char *pl_complex_argument(const struct lowering *l, char text[static 100]);

#endif
