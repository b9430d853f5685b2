/* Plait's own form for what a user has written as in C, Fortran or Python, or has misspelt. Each
 * piece of advice is the end of a message: it starts with "; ", or is empty. */
#ifndef PLAIT_LANG_ADVICE_H
#define PLAIT_LANG_ADVICE_H

#include "lang/tree.h"

/* ---- syntax_advice.c ---- */

/* What the parser was looking for, as bits. */
enum pl_place {
    PL_AT_TOP = 1,      /* a kernel, a function or a constant */
    PL_AT_ROLE = 2,     /* `in`, `out` and so on */
    PL_AT_NAME = 4,     /* one that is being declared */
    PL_AFTER_NAME = 8,  /* what follows that */
    PL_AT_SHAPE = 16,   /* in a parameter's brackets */
    PL_AT_RESULTS = 32, /* after "->" */
    PL_AT_BODY = 64,    /* its start */
    PL_AT_STATEMENT = 128,
    PL_AFTER_TARGET = 256, /* an assignment */
    PL_AT_OPERAND = 512,
    PL_AT_OPERATOR = 1024 /* or the end of an expression */
};

struct pl_word pl_syntax_advice(struct pl_source source, enum pl_place place,
                                struct pl_token previous, struct pl_token token);

/* For a number of which only the first `used` characters make sense. */
struct pl_word pl_number_advice(struct pl_token token, int used);

/* For a character that is not ASCII. */
struct pl_word pl_byte_advice(const char *at);

/* ---- name_advice.c ---- */

/* Whether the token is among words that spaces separate, in upper or lower case. */
bool pl_is_among(struct pl_token token, const char *words);

/* How Plait writes another language's function or value, such as "abs(x)" for fabs; or NULL. */
const char *pl_own_form(struct pl_token name, bool is_call);

/* The search for the known name that is most like an unknown one. Start it with the name alone. */
struct pl_guess {
    struct pl_token name, best;
    int distance;
};

void pl_consider(struct pl_guess *guess, const char *known);

/* For an unknown name or function in a definition, or else in the kernel. The guesses have been
 * shown the language's own values and functions. */
struct pl_word pl_name_advice(const struct pl_formula *formula, const struct pl_definition *within,
                              const struct pl_expr *e, struct pl_guess value,
                              struct pl_guess function);

/* For an assignment to an unknown name. */
struct pl_word pl_target_advice(const struct pl_formula *formula, const struct pl_expr *target);

/* For one of the language's functions with the wrong number of arguments. */
struct pl_word pl_arguments_advice(const struct pl_expr *call);

/* For an index on a parameter that has none. */
struct pl_word pl_index_advice(const struct pl_formula *formula, const struct pl_expr *e);

#endif
