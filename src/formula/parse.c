/* Tokens to tree, by recursive descent. Each function's grammar rule stands above it. */
#include "formula/tree.h"

#include <stdlib.h>
#include <string.h>

struct pl_block {
    struct pl_block *next;
    max_align_t data[];
};

struct parser {
    struct pl_reporter reporter;
    struct pl_token token;
    const char *previous_end;
    struct pl_formula *first, *formula;
    int depth;    /* of recursion */
    int brackets; /* open around the token; within them a line end means nothing */
};

#define REJECT(p, at, ...) pl_reject(&(p)->reporter, PL_MALFORMED, at, __VA_ARGS__)

static void *allocate(struct parser *p, size_t size)
{
    struct pl_block *block = calloc(1, sizeof *block + size);
    if (!block)
        pl_reject(&p->reporter, PL_NO_MEMORY, p->token.at, "out of memory");
    block->next = p->formula->blocks;
    p->formula->blocks = block;
    return block->data;
}

static struct pl_token advance(struct parser *p)
{
    struct pl_token token = p->token;
    p->previous_end = token.at + token.size;
    p->token = pl_lex(&p->reporter, p->previous_end);
    return token;
}

static bool accept(struct parser *p, const char *text)
{
    if (!pl_token_is(p->token, text))
        return false;
    advance(p);
    return true;
}

static _Noreturn void expected(struct parser *p, const char *quote, const char *what)
{
    if (p->token.kind == TOKEN_END)
        REJECT(p, p->previous_end > p->reporter.source.text ? p->previous_end : p->token.at,
               "expected %s%s%s, but the text ends", quote, what, quote);
    REJECT(p, p->token.at, "expected %s%s%s, found '%.*s'", quote, what, quote, p->token.size,
           p->token.at);
}

static void expect(struct parser *p, const char *text)
{
    if (!accept(p, text))
        expected(p, "'", text);
}

static bool is_one_of(struct pl_token token, const char *const *texts)
{
    for (; *texts; texts++)
        if (pl_token_is(token, *texts))
            return true;
    return false;
}

/* Whether the token goes on with the statement, by being one of `texts`. */
static bool continues(struct parser *p, const char *const *texts)
{
    return (p->brackets > 0 || !p->token.starts_line) && is_one_of(p->token, texts);
}

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_name(struct pl_token token)
{
    return token.kind == TOKEN_NAME &&
           !is_one_of(token, WORDS("kernel", "in", "out", "inout", "scalar", "real", "any", "let",
                                   "skip", "if", "and", "or", "not"));
}

static struct pl_token new_name(struct parser *p)
{
    if (!is_name(p->token))
        expected(p, "", "a name");
    if (is_one_of(p->token, WORDS("n", "inf")))
        REJECT(p, p->token.at, "the name '%.*s' is reserved", p->token.size, p->token.at);
    return advance(p);
}

static const char *copy_name(struct parser *p, struct pl_token token)
{
    return memcpy(allocate(p, (size_t)token.size + 1), token.at, (size_t)token.size);
}

static struct pl_expr *node(struct parser *p, enum pl_expr_kind kind, struct pl_token token,
                            struct pl_expr *a, struct pl_expr *b, struct pl_expr *c)
{
    struct pl_expr *e = allocate(p, sizeof *e);
    *e = (struct pl_expr){kind, token, {a, b, c}, 1};
    for (int i = 0; i < 3; i++)
        if (e->args[i] && e->args[i]->height >= e->height)
            e->height = e->args[i]->height + 1;
    if (e->height > PL_MAX_DEPTH)
        REJECT(p, token.at, "an expression is more than %d deep", PL_MAX_DEPTH);
    return e;
}

static void descend(struct parser *p)
{
    if (++p->depth > PL_MAX_DEPTH)
        REJECT(p, p->token.at, "an expression is more than %d deep", PL_MAX_DEPTH);
}

static struct pl_expr *expression(struct parser *p);

static struct pl_expr *bracketed(struct parser *p)
{
    p->brackets++;
    struct pl_expr *e = expression(p);
    p->brackets--;
    return e;
}

/* reference = name [ "[" expression "]" ] */
static struct pl_expr *reference(struct parser *p, struct pl_token name)
{
    struct pl_expr *index = NULL;
    if (continues(p, WORDS("["))) {
        advance(p);
        index = bracketed(p);
        expect(p, "]");
    }
    return node(p, EXPR_NAME, name, index, NULL, NULL);
}

/* primary = number | "(" expression ")" | name "(" [ expression { "," expression } ] ")"
 *         | reference */
static struct pl_expr *primary(struct parser *p)
{
    if (p->token.kind == TOKEN_NUMBER)
        return node(p, EXPR_NUMBER, advance(p), NULL, NULL, NULL);
    if (accept(p, "(")) {
        struct pl_expr *e = bracketed(p);
        expect(p, ")");
        return e;
    }
    if (!is_name(p->token))
        expected(p, "", "an expression");
    struct pl_token name = advance(p);
    if (!continues(p, WORDS("(")))
        return reference(p, name);

    advance(p);
    struct pl_expr *args[3] = {NULL};
    for (int i = 0; i < 3 && (i == 0 ? !pl_token_is(p->token, ")") : accept(p, ",")); i++)
        args[i] = bracketed(p);
    expect(p, ")");
    return node(p, EXPR_CALL, name, args[0], args[1], args[2]);
}

/* level(i) = prefix(i) level(i) | level(i + 1) { infix(i) level(i + 1) }; the last is primary. */
static struct pl_expr *level(struct parser *p, size_t i)
{
    static const struct {
        const char *prefix, *infix[7];
    } levels[] = {{.infix = {"or"}},     {.infix = {"and"}},
                  {.prefix = "not"},     {.infix = {"==", "!=", "<", "<=", ">", ">="}},
                  {.infix = {"+", "-"}}, {.infix = {"*", "/"}},
                  {.prefix = "-"}};
    if (i == sizeof levels / sizeof *levels)
        return primary(p);
    if (levels[i].prefix && pl_token_is(p->token, levels[i].prefix)) {
        descend(p);
        struct pl_token op = advance(p);
        struct pl_expr *operand = level(p, i);
        p->depth--;
        return node(p, EXPR_UNARY, op, operand, NULL, NULL);
    }
    struct pl_expr *left = level(p, i + 1);
    while (continues(p, levels[i].infix)) {
        struct pl_token op = advance(p);
        left = node(p, EXPR_BINARY, op, left, level(p, i + 1), NULL);
    }
    return left;
}

/* expression = level(0) [ "?" expression ":" expression ] */
static struct pl_expr *expression(struct parser *p)
{
    descend(p);
    struct pl_expr *e = level(p, 0);
    if (continues(p, WORDS("?"))) {
        struct pl_token op = advance(p);
        struct pl_expr *yes = bracketed(p);
        expect(p, ":");
        e = node(p, EXPR_CHOICE, op, e, yes, expression(p));
    }
    p->depth--;
    return e;
}

/* statement = "let" name "=" expression | "skip" "if" expression
 *           | reference ( "=" | "+=" | "-=" | "*=" | "/=" ) expression */
static struct pl_statement *statement(struct parser *p)
{
    struct pl_statement *s = allocate(p, sizeof *s);
    if (accept(p, "let")) {
        s->kind = STATEMENT_LET;
        s->target = node(p, EXPR_NAME, new_name(p), NULL, NULL, NULL);
        expect(p, "=");
        s->value = expression(p);
    } else if (accept(p, "skip")) {
        s->kind = STATEMENT_SKIP;
        expect(p, "if");
        s->value = expression(p);
    } else {
        if (!is_name(p->token))
            expected(p, "", "a statement or '}'");
        s->kind = STATEMENT_ASSIGN;
        s->target = reference(p, advance(p));
        if (!is_one_of(p->token, WORDS("=", "+=", "-=", "*=", "/=")))
            expected(p, "", "an assignment");
        struct pl_token op = advance(p);
        s->value = expression(p);
        if (op.size == 2) {
            op.size = 1; /* "+=" becomes "+" */
            s->value = node(p, EXPR_BINARY, op, s->target, s->value, NULL);
        }
    }
    if (!p->token.starts_line && p->token.kind != TOKEN_END &&
        !is_one_of(p->token, WORDS(";", "}")))
        expected(p, "", "the end of the statement");
    return s;
}

/* declarator = { "real" | "any" } name [ "[" ( "k" | number ) "]" ] */
static void declarator(struct parser *p, struct pl_param param)
{
    struct pl_formula *f = p->formula;
    for (;;) {
        if (param.is_vector && accept(p, "any"))
            param.any_type = true;
        else if (accept(p, "real"))
            param.real_only = true;
        else
            break;
    }
    struct pl_token name = new_name(p);
    for (int i = 0; i < f->param_count; i++)
        if (pl_token_is(name, f->params[i].name))
            REJECT(p, name.at, "'%s' is declared twice", f->params[i].name);
    if (f->param_count == PL_MAX_PARAMS)
        REJECT(p, name.at, "more than %d parameters and results", PL_MAX_PARAMS);
    param.name = copy_name(p, name);

    if (accept(p, "[")) {
        double size = p->token.number;
        if (pl_token_is(p->token, "k"))
            param.extent = PL_LIST;
        else if (!param.is_vector && size >= 1 && size <= PL_MAX_SLOTS && size == (int)size)
            param.extent = (int)size;
        else
            expected(p, "", param.is_vector ? "'k'" : "'k' or a length from 1 to 64 operands");
        advance(p);
        expect(p, "]");
    }
    f->places[f->param_count] = name.at;
    f->params[f->param_count++] = param;
}

/* parameter = ( "in" | "out" | "inout" | "scalar" | "inout" "scalar" ) declarator */
static void parameter(struct parser *p)
{
    if (!is_one_of(p->token, WORDS("in", "out", "inout", "scalar")))
        expected(p, "", "'in', 'out', 'inout' or 'scalar'");
    struct pl_token role = advance(p);
    bool inout = pl_token_is(role, "inout"), out = pl_token_is(role, "out");
    bool scalar = pl_token_is(role, "scalar") || (inout && accept(p, "scalar"));
    declarator(p, (struct pl_param){.is_vector = !scalar, .reads = !out, .writes = out || inout});
}

/* Checks the parameters as a whole, and finds how many list members fit in a pass. */
static void settle_parameters(struct parser *p, const char *at)
{
    struct pl_formula *f = p->formula;
    int fixed = 0, lists = 0, vector_lists = 0, outputs = 0;
    for (int i = 0; i < f->param_count; i++) {
        const struct pl_param *param = &f->params[i];
        lists += param->extent == PL_LIST;
        vector_lists += param->extent == PL_LIST && param->is_vector;
        fixed += param->extent == PL_LIST ? 0 : param->extent ? param->extent : 1;
        outputs += param->writes;
        if (fixed + lists > PL_MAX_SLOTS)
            REJECT(p, f->places[i], "more than %d operands", PL_MAX_SLOTS);
    }
    if (outputs == 0)
        REJECT(p, at, "the kernel '%s' has no output and no result", f->name);
    for (int i = 0; i < f->param_count && lists > 0; i++) {
        const struct pl_param *param = &f->params[i];
        if (param->extent == PL_LIST && vector_lists == 0)
            REJECT(p, f->places[i], "the list '%s' needs a list of vectors beside it", param->name);
        if (param->extent != PL_LIST && param->writes && !param->is_vector)
            REJECT(p, f->places[i], "in a kernel with lists, '%s' must be a list too", param->name);
    }
    int fit = lists ? (PL_MAX_SLOTS - fixed) / lists : 0;
    f->max_width = fit < PL_MAX_WIDTH ? fit : PL_MAX_WIDTH;
}

/* The start of the comment lines directly above `begin`, and not before `floor`. */
static const char *documentation(const char *floor, const char *begin)
{
    while (begin > floor && begin[-1] == '\n') {
        const char *line = begin - 1;
        while (line > floor && line[-1] != '\n')
            line--;
        if (*line != '#')
            break;
        begin = line;
    }
    return begin;
}

/* kernel = "kernel" name "(" [ parameter { "," parameter } ] ")"
 *          [ "->" "(" declarator { "," declarator } ")" ] "{" { statement | ";" } "}" */
static void kernel(struct parser *p)
{
    struct pl_formula *f = calloc(1, sizeof *f);
    if (!f)
        pl_reject(&p->reporter, PL_NO_MEMORY, p->token.at, "out of memory");
    *(p->formula ? &p->formula->next : &p->first) = f;
    p->formula = f;
    f->source = p->reporter.source;
    f->begin = p->token.at;
    f->doc = documentation(p->previous_end, f->begin);

    expect(p, "kernel");
    struct pl_token name = new_name(p);
    for (const struct pl_formula *other = p->first; other != f; other = other->next)
        if (pl_token_is(name, other->name))
            REJECT(p, name.at, "the kernel '%s' is defined twice", other->name);
    f->name = copy_name(p, name);

    expect(p, "(");
    if (!pl_token_is(p->token, ")"))
        do
            parameter(p);
        while (accept(p, ","));
    expect(p, ")");
    if (accept(p, "->")) {
        expect(p, "(");
        do
            declarator(p, (struct pl_param){.writes = true});
        while (accept(p, ","));
        expect(p, ")");
    }

    expect(p, "{");
    for (struct pl_statement **link = &f->body; !accept(p, "}");) {
        if (!accept(p, ";")) {
            *link = statement(p);
            link = &(*link)->next;
        }
    }
    f->end = p->previous_end;
    settle_parameters(p, name.at);
}

/* source = kernel { kernel } */
static bool parse_source(struct parser *p, bool only_one)
{
    if (setjmp(p->reporter.escape))
        return false;
    p->token = pl_lex(&p->reporter, p->previous_end);
    if (p->reporter.source.size > PL_MAX_TEXT)
        REJECT(p, p->token.at, "the text is longer than the limit of 1 MiB");
    do {
        if (p->first && only_one)
            expected(p, "", "the end of the text after one kernel");
        kernel(p);
    } while (p->token.kind != TOKEN_END);
    return true;
}

struct pl_formula *pl_parse(struct pl_source source, bool only_one, struct pl_diagnostic *error)
{
    struct parser p = {.reporter = {.source = source, .error = error}, .previous_end = source.text};
    if (parse_source(&p, only_one))
        return p.first;
    pl_formula_free(p.first);
    return NULL;
}

void pl_formula_free(struct pl_formula *first)
{
    while (first) {
        struct pl_formula *next = first->next;
        while (first->blocks) {
            struct pl_block *block = first->blocks;
            first->blocks = block->next;
            free(block);
        }
        free(first);
        first = next;
    }
}
