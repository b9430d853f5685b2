/* Tokens and the syntax tree, private to this module. */
#ifndef PLAIT_LANG_TREE_H
#define PLAIT_LANG_TREE_H

#include "lang/formula.h"

#include <setjmp.h>

enum pl_token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_SYMBOL };

struct pl_token {
    enum pl_token_kind kind;
    const char *at;
    int size;
    bool starts_line;
    double number;
};

/* The first error ends a stage: it is described, and control returns to the stage's entry. */
struct pl_reporter {
    struct pl_source source;
    struct pl_diagnostic *error;
    jmp_buf escape;
};

__attribute__((format(printf, 4, 5))) _Noreturn void
pl_reject(struct pl_reporter *reporter, int kind, const char *at, const char *format, ...);

/* The first token at or after `from`. */
struct pl_token pl_lex(struct pl_reporter *reporter, const char *from);

bool pl_token_is(struct pl_token token, const char *text);

enum pl_expr_kind { EXPR_NUMBER, EXPR_NAME, EXPR_CALL, EXPR_UNARY, EXPR_BINARY, EXPR_CHOICE };

/* The token is the number, the name, the function or the operator. */
struct pl_expr {
    enum pl_expr_kind kind;
    struct pl_token token;
    struct pl_expr *args[3]; /* a name's are its indices */
    int height;
    int param, let; /* the number of the one that a name stands for, or -1 */
};

/* Where a statement stands to the loops. Without lists all are in the last section. */
enum pl_section { BEFORE_K, BEFORE_J, IN_J, AFTER_J, AFTER_K };

struct pl_statement {
    enum { STATEMENT_LET, STATEMENT_ASSIGN, STATEMENT_SKIP } kind;
    struct pl_expr *target, *value;
    struct pl_statement *next;
    enum pl_section section;
    int lists;          /* PL_K and PL_J, as it uses them */
    bool reads_outputs; /* itself, or through a `let` */
};

/* Whether the statement is `target += e` or `target -= e`. */
static inline bool pl_accumulates(const struct pl_statement *s)
{
    return s->kind == STATEMENT_ASSIGN && s->value->args[0] == s->target &&
           (*s->value->token.at == '+' || *s->value->token.at == '-');
}

/* Ties names to what they stand for, finds the loops, and fills in the formula's outline. */
void pl_outline(struct pl_reporter *reporter, struct pl_formula *formula, const char *at);

#endif
