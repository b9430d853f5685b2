/* Tokens and the syntax tree, private to this module and to ir/. */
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

static inline bool pl_ends_line(char c)
{
    return c == '\n' || c == '\r';
}

/* Whether a name can hold the character. */
static inline bool pl_is_word(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (c >= '0' && c <= '9');
}

/* ---- report.c ---- */

/* The first error ends a stage: it is described, and control returns to the stage's entry. */
struct pl_reporter {
    struct pl_source source;
    struct pl_diagnostic *error;
    const struct pl_expr *call; /* inside a function or a constant: the kernel's use of it */
    jmp_buf escape;
};

__attribute__((format(printf, 4, 5))) _Noreturn void
pl_reject(struct pl_reporter *reporter, int kind, const char *at, const char *format, ...);

/* Writes "FILE:LINE:COLUMN: cause", the line, and a caret. */
void pl_describe(struct pl_source source, const char *at, const char *cause, char *out,
                 size_t size);

/* What follows a byte order mark. */
const char *pl_text_start(struct pl_source source);

/* ---- lex.c ---- */

/* The first token at or after `from`. The text ends in a zero byte. */
struct pl_token pl_lex(struct pl_reporter *reporter, const char *from);

bool pl_token_is(struct pl_token token, const char *text);

/* ---- The tree ---- */

enum pl_expr_kind {
    EXPR_NUMBER,
    EXPR_NAME,
    EXPR_CALL, /* of one of the language's own functions */
    EXPR_UNARY,
    EXPR_BINARY,
    EXPR_POWER,
    EXPR_CHOICE,
    EXPR_DEFINED, /* a call of one of the file's functions, or one of its constants */
    EXPR_FOLD     /* total, largest or smallest */
};

/* The token is the number, the name, the function or the operator. */
struct pl_expr {
    enum pl_expr_kind kind;
    struct pl_token token;
    int height;
    int param;                              /* the one that a name stands for, or -1 */
    int carry;                              /* the number of a fold */
    const struct pl_statement *let;         /* that a name stands for, or NULL */
    const struct pl_definition *definition; /* of EXPR_DEFINED */
    struct pl_expr *previous;               /* while a call's arguments are parsed */
    int count;
    struct pl_expr *args[]; /* `count`, and then NULLs up to three. A name's are its indices */
};

/* The arguments that are values. */
static inline int pl_operand_count(const struct pl_expr *e)
{
    return e->kind == EXPR_NAME ? 0 : e->count;
}

/* Where a statement stands to the loops. Without lists all are in the last section. */
enum pl_section { BEFORE_K, BEFORE_J, IN_J, AFTER_J, AFTER_K };

struct pl_statement {
    enum { STATEMENT_LET, STATEMENT_ASSIGN, STATEMENT_SKIP } kind;
    struct pl_expr *target, *value;
    struct pl_statement *next;
    int number; /* of a `let` among those of its body */
    enum pl_section section;
    int lists;          /* PL_K and PL_J, as it uses them outside folds */
    bool reads_outputs; /* itself, or through a `let` */
    int carry;          /* 1 + the number of the carry that it builds up, or 0 */
};

/* Whether the statement is `target += e` or `target -= e`. */
static inline bool pl_accumulates(const struct pl_statement *s)
{
    return s->kind == STATEMENT_ASSIGN && s->value->args[0] == s->target &&
           (*s->value->token.at == '+' || *s->value->token.at == '-');
}

/* What expressions come to once the functions in them are written out. */
struct pl_weight {
    int expressions, sums, extremes, positions;
    bool widens; /* a sum of real operands may need more than one accumulator */
};

/* A function or a constant. It sees no names of a kernel, so one tree serves all its uses. */
struct pl_definition {
    struct pl_definition *next;
    struct pl_token name;
    const char *doc, *end; /* its comment and text */
    bool is_function;
    int number, param_count, let_count;
    struct pl_statement *body; /* `let`s. The first are the parameters, and have no value */
    struct pl_expr *value;

    /* Found by names.c, with the functions in it written out. */
    enum { UNTIED, BEING_TIED, TIED } state;
    struct pl_weight weight;
    int operations, height;
    bool varies; /* from call to call, whatever its arguments: it uses n, say */
};

/* What the kernels of a source share. */
struct pl_file {
    struct pl_block *blocks; /* all its memory */
    int users;
    struct pl_definition *definitions;
    int definition_count;
    int name_count; /* that it declares anywhere */
};

/* file.c: zeroed memory that lasts as long as the file. */
void *pl_allocate(struct pl_reporter *reporter, struct pl_file *file, size_t size);
void pl_file_free(struct pl_file *file);

/* ---- The steps after parsing, in this order ---- */

/* names.c: ties each name in the file to what it stands for, if the file declares that. */
void pl_tie_names(struct pl_reporter *reporter, struct pl_formula *first);

/* Adds what an expression is by itself, without its arguments. */
void pl_weigh(const struct pl_expr *e, struct pl_weight *weight);

/* outline.c: finds the loops, and fills in the formula's outline. */
void pl_outline(struct pl_reporter *reporter, struct pl_formula *formula);

/* axes.c: the part of that which fills in the formula's axes. */
void pl_find_axes(struct pl_reporter *reporter, struct pl_formula *formula);

static inline bool pl_is_along_axes(const struct pl_expr *e)
{
    return e->kind == EXPR_CALL &&
           (pl_token_is(e->token, "shift") || pl_token_is(e->token, "position"));
}

/* 1 + the number of a shift; 0 if it moves nothing, and -1 if it is not among them. */
int pl_find_shift(const struct pl_axes *axes, const struct pl_shift *shift);

/* The vectors and scalars of a pass, but its carries. */
int pl_count_slots(const struct pl_formula *formula, int width, int rows);

/* folds.c: the part of that for a kernel with a fold. */
void pl_find_carries(struct pl_reporter *reporter, struct pl_formula *formula);

#endif
