/* The state of lowering a tree to IR, private to this module. */
#ifndef PLAIT_IR_LOWER_H
#define PLAIT_IR_LOWER_H

#include "ir/build.h"

/* A `let` of the kernel: a value for each k if it uses a list, or else for each component. */
struct pl_let {
    int16_t values[PL_MAX_COMPONENTS];
    uint8_t components; /* 0 if it is the same for all */
};

struct lowering {
    struct pl_builder b;
    int first_slot[PL_MAX_PARAMS];
    int k, j;      /* the list members at this point */
    int precision; /* of the pass outside reductions */

    /* Functions and constants. */
    const struct pl_definition *within;    /* the innermost at this point, or NULL */
    int frame, local_count;                /* its first entry in `locals`, and the end of all */
    int constant_operations;               /* of those worked out so far */
    int16_t locals[PL_MAX_NODES];          /* the arguments and `let`s of the calls under way */
    int16_t constants[PL_MAX_DEFINITIONS]; /* 1 + the value, once it is known */

    int16_t carries[PL_MAX_CARRIES]; /* the same */

    /* Sites. */
    int16_t components[PL_MAX_SLOTS][PL_MAX_COMPONENTS]; /* 1 + what has been assigned to each */
    bool local_varies[PL_MAX_NODES];                     /* from component to component */
    const struct pl_expr *folds[PL_MAX_CARRIES]; /* of this statement; `carries` has their values */
    int fold_count;

    struct pl_let lets[];
};

#define REJECT(l, e, kind, ...) pl_reject(&(l)->b.reporter, kind, (e)->token.at, __VA_ARGS__)
#define TEXT(e) (e)->token.size, (e)->token.at

/* Where the value of a `let` is, at this point. */
static inline int16_t *pl_let_value(struct lowering *l, const struct pl_statement *let)
{
    return l->within ? &l->locals[l->frame + let->number]
                     : &l->lets[let->number].values[let->lists ? l->k : 0];
}

void pl_lower_statement(struct lowering *l, const struct pl_statement *s);

/* An expression of any kind; one that must be a number; and one that must be a condition. */
int pl_lower_value(struct lowering *l, const struct pl_expr *e);
int pl_lower_number(struct lowering *l, const struct pl_expr *e);
int pl_lower_condition(struct lowering *l, const struct pl_expr *e);

/* A number that `user`, a function or an operator, needs to be real. */
int pl_lower_real(struct lowering *l, const struct pl_expr *e, const struct pl_expr *user);

/* builtins.c: one of the language's own values, such as n; and a call of one of its functions,
 * or a power. */
int pl_lower_word(struct lowering *l, const struct pl_expr *e);
int pl_lower_call(struct lowering *l, const struct pl_expr *e);

/* Where a name stands: in a definition, or else in the kernel. */
struct pl_scope {
    struct pl_reporter *reporter;
    const struct pl_formula *formula;
    const struct pl_definition *within;
};

/* Refuses a name or a call that is none of those. */
void pl_check_builtin(struct pl_scope scope, const struct pl_expr *e);

/* axes.c: the slots that `shift` and `position(d)` need, after the parameters'; and a call of one.
 */
void pl_declare_axes(struct lowering *l);
int pl_lower_along_axes(struct lowering *l, const struct pl_expr *e);

/* power.c: x to the y. */
int pl_power(struct pl_builder *b, int x, int y);

/* defined.c: a use of one of the file's functions or constants. */
int pl_lower_defined(struct lowering *l, const struct pl_expr *e);

/* carries.c: a fold; and all statements of a kernel that has one. */
int pl_lower_fold(struct lowering *l, const struct pl_expr *e);
void pl_lower_with_folds(struct lowering *l);

/* What a fold starts from, and what it is once it has taken the value at this point. */
int pl_start_fold(struct lowering *l, const struct pl_expr *fold);
int pl_fold_step(struct lowering *l, const struct pl_expr *fold, int value);

/* sites.c: gives the slots their components and companions; lowers all statements, for which
 * `lower_body` is the way without sites; and stores the sites. */
void pl_declare_sites(struct lowering *l);
void pl_lower_sites(struct lowering *l, void (*lower_body)(struct lowering *));
void pl_store_sites(struct lowering *l, bool is_whole);

/* A name of a vector of sites, a name of a `let`, and a fold over components. */
int pl_read_site(struct lowering *l, const struct pl_expr *e);
int pl_read_let(struct lowering *l, const struct pl_expr *e);
int pl_lower_site_fold(struct lowering *l, const struct pl_expr *e);

/* Sets an entry of `locals`. */
void pl_lower_local(struct lowering *l, int local, const struct pl_expr *e);

static inline bool pl_is_product(const struct pl_expr *e)
{
    return e->kind == EXPR_BINARY && pl_token_is(e->token, "*");
}

/* Whether it is a call of this function with one argument. */
static inline bool pl_is_call(const struct pl_expr *e, const char *function)
{
    return e->kind == EXPR_CALL && pl_token_is(e->token, function) && e->count == 1;
}

/* The vector or scalar slot that a parameter's name and indices stand for. */
int pl_find_slot(struct lowering *l, const struct pl_expr *e);

/* Ends a message about a complex value with the argument that it may have come from. */
const char *pl_complex_argument(const struct lowering *l, char text[static 100]);

#endif
