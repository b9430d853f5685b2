/* Tokens to tree, by recursive descent. Each function's grammar rule stands above it. */
#include "lang/tree.h"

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
    struct pl_token indices[PL_MAX_PARAMS]; /* of the parameters that an index vector leads to */
    int kernel_count;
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
           !is_one_of(token, WORDS("kernel", "in", "out", "inout", "scalar", "index", "real", "any",
                                   "integer", "let", "skip", "if", "and", "or", "not"));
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
    *e = (struct pl_expr){kind, token, {a, b, c}, 1, -1, -1};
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

/* reference = name [ "[" expression [ "," expression ] "]" ] */
static struct pl_expr *reference(struct parser *p, struct pl_token name)
{
    struct pl_expr *first = NULL, *second = NULL;
    if (continues(p, WORDS("["))) {
        advance(p);
        first = bracketed(p);
        if (accept(p, ","))
            second = bracketed(p);
        expect(p, "]");
    }
    return node(p, EXPR_NAME, name, first, second, NULL);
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

/* shape = "k" | "j" [ "," "k" ] | number | name */
static void shape(struct parser *p, struct pl_param *param)
{
    double size = p->token.number;
    if (accept(p, "j")) {
        param->list = accept(p, ",") ? PL_J | PL_K : PL_J;
        if (param->list != PL_J)
            expect(p, "k");
    } else if (accept(p, "k")) {
        param->list = PL_K;
    } else if (param->is_vector && is_name(p->token)) {
        p->indices[p->formula->param_count] = advance(p);
    } else if (!param->is_vector && size >= 1 && size <= PL_MAX_SLOTS && size == (int)size) {
        param->extent = (int)size;
        advance(p);
    } else {
        expected(p, "",
                 param->is_vector ? "'k', 'j' or an index vector"
                                  : "'k', 'j' or a length from 1 to 64 operands");
    }
}

/* declarator = { "real" | "any" | "integer" } name [ "[" shape "]" ] */
static void declarator(struct parser *p, struct pl_param param)
{
    struct pl_formula *f = p->formula;
    while (!param.is_index) {
        if (param.is_vector && accept(p, "any"))
            param.any_type = true;
        else if (param.is_vector && accept(p, "integer"))
            param.is_integer = param.any_type = true;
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
    if (param.is_index && is_one_of(name, WORDS("j", "k")))
        REJECT(p, name.at, "'j' and 'k' count the members of lists, and cannot be index vectors");
    param.name = copy_name(p, name);

    p->indices[f->param_count].at = NULL;
    if (!param.is_index && accept(p, "[")) {
        shape(p, &param);
        expect(p, "]");
    }
    f->places[f->param_count] = name.at;
    f->params[f->param_count++] = param;
}

/* parameter = ( "in" | "out" | "inout" | "scalar" | "inout" "scalar" ) declarator | "index" name */
static void parameter(struct parser *p)
{
    if (!is_one_of(p->token, WORDS("in", "out", "inout", "scalar", "index")))
        expected(p, "", "'in', 'out', 'inout', 'scalar' or 'index'");
    struct pl_token role = advance(p);
    bool inout = pl_token_is(role, "inout"), out = pl_token_is(role, "out");
    bool scalar = pl_token_is(role, "scalar") || (inout && accept(p, "scalar"));
    bool index = pl_token_is(role, "index");
    declarator(p, (struct pl_param){.is_vector = !scalar,
                                    .reads = !out,
                                    .writes = out || inout,
                                    .any_type = index,
                                    .is_integer = index,
                                    .is_index = index});
}

/* An index vector may be declared after the vectors that it leads to. */
static void find_index_vectors(struct parser *p)
{
    struct pl_formula *f = p->formula;
    for (int i = 0; i < f->param_count; i++) {
        struct pl_token name = p->indices[i];
        for (int other = 0; other < f->param_count && name.at; other++)
            if (f->params[other].is_index && pl_token_is(name, f->params[other].name))
                f->params[i].via = (uint8_t)(1 + other);
        if (name.at && !f->params[i].via)
            REJECT(p, name.at, "expected 'k', 'j' or an index vector, but there is no 'index %.*s'",
                   name.size, name.at);
    }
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
    if (++p->kernel_count > PL_MAX_KERNELS)
        REJECT(p, name.at, "more than %d kernels", PL_MAX_KERNELS);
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

    find_index_vectors(p);

    expect(p, "{");
    for (struct pl_statement **link = &f->body; !accept(p, "}");) {
        if (!accept(p, ";")) {
            *link = statement(p);
            link = &(*link)->next;
        }
    }
    f->end = p->previous_end;
    pl_outline(&p->reporter, f, name.at);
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
