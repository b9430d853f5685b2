/* The state of the parser, and its steps over single tokens. parse.c has the grammar of files and
 * statements, and operators.c that of expressions. */
#ifndef PLAIT_LANG_PARSER_H
#define PLAIT_LANG_PARSER_H

#include "lang/advice.h"

struct parser {
    struct pl_reporter reporter;
    struct pl_token token, previous;
    struct pl_file *file;
    struct pl_formula *first, *formula;
    struct pl_definition *definition;       /* the last so far */
    struct pl_token indices[PL_MAX_PARAMS]; /* of the parameters that an index vector leads to */
    int kernel_count;
    int depth;    /* of recursion */
    int brackets; /* open around the token; within them a line end means nothing */
};

#define REJECT(p, at, ...) pl_reject(&(p)->reporter, PL_MALFORMED, at, __VA_ARGS__)
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline void *allocate(struct parser *p, size_t size)
{
    return pl_allocate(&p->reporter, p->file, size);
}

static inline const char *previous_end(const struct parser *p)
{
    return p->previous.at + p->previous.size;
}

static inline struct pl_token advance(struct parser *p)
{
    p->previous = p->token;
    p->token = pl_lex(&p->reporter, previous_end(p));
    return p->previous;
}

static inline bool accept(struct parser *p, const char *text)
{
    if (!pl_token_is(p->token, text))
        return false;
    advance(p);
    return true;
}

static inline _Noreturn void expected(struct parser *p, enum pl_place place, const char *what)
{
    if (p->token.kind == TOKEN_END)
        REJECT(p, p->previous.size > 0 ? previous_end(p) : p->token.at,
               "expected %s, but the text ends", what);
    REJECT(p, p->token.at, "expected %s, found '%.*s'%s", what,
           p->token.size < PL_MAX_NAME ? p->token.size : PL_MAX_NAME, p->token.at,
           pl_syntax_advice(p->reporter.source, place, p->previous, p->token).s);
}

static inline void expect(struct parser *p, enum pl_place place, const char *text)
{
    if (!accept(p, text))
        expected(p, place, pl_word("'%s'", text).s);
}

static inline bool is_one_of(struct pl_token token, const char *const *texts)
{
    for (; *texts; texts++)
        if (pl_token_is(token, *texts))
            return true;
    return false;
}

/* The words of later releases are not here, as a formula may use them as names. */
static inline bool is_name(struct pl_token token)
{
    return token.kind == TOKEN_NAME &&
           !is_one_of(token, WORDS("kernel", "in", "out", "inout", "scalar", "index", "real", "any",
                                   "integer", "let", "skip", "if", "and", "or", "not"));
}

/* ---- operators.c ---- */

/* Its arguments are the ones that are not NULL. */
struct pl_expr *pl_new_expr(struct parser *p, enum pl_expr_kind kind, struct pl_token token,
                            struct pl_expr *a, struct pl_expr *b, struct pl_expr *c);
struct pl_expr *pl_parse_expression(struct parser *p);
/* The name that has just been passed, with its indices. */
struct pl_expr *pl_parse_reference(struct parser *p);

#endif
