/* Tokens to tree, by recursive descent. Each function's grammar rule stands above it. */
#include "lang/parser.h"

#include <stdlib.h>
#include <string.h>

static struct pl_token new_name(struct parser *p)
{
    if (!is_name(p->token))
        expected(p, PL_AT_NAME, "a name");
    if (is_one_of(p->token, WORDS("n", "inf")))
        REJECT(p, p->token.at, "the name '%.*s' is reserved: it is %s", p->token.size, p->token.at,
               p->token.size == 1 ? "the length of the vectors, which needs no parameter"
                                  : "infinity");
    p->file->name_count++;
    return advance(p);
}

static const char *copy(struct parser *p, const char *text, size_t size)
{
    return memcpy(allocate(p, size + 1), text, size);
}

static const char *copy_name(struct parser *p, struct pl_token token)
{
    return copy(p, token.at, (size_t)token.size);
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

/* ---- Statements ---- */

/* An expression that ends its statement. */
static struct pl_expr *last_expression(struct parser *p)
{
    struct pl_expr *e = pl_parse_expression(p);
    if (!p->token.starts_line && p->token.kind != TOKEN_END &&
        !is_one_of(p->token, WORDS(";", "}")))
        expected(p, PL_AT_OPERATOR, "the end of the statement");
    return e;
}

static void skip_semicolons(struct parser *p)
{
    while (pl_token_is(p->token, ";"))
        advance(p);
}

/* A `let` that has only its name so far. */
static struct pl_statement *new_let(struct parser *p)
{
    struct pl_statement *s = allocate(p, sizeof *s);
    s->kind = STATEMENT_LET;
    s->target = pl_new_expr(p, EXPR_NAME, new_name(p), NULL, NULL, NULL);
    return s;
}

/* let = "let" name "=" expression */
static struct pl_statement *let(struct parser *p)
{
    advance(p);
    struct pl_statement *s = new_let(p);
    expect(p, PL_AFTER_NAME, "=");
    s->value = last_expression(p);
    return s;
}

/* statement = let | "skip" "if" expression
 *           | reference ( "=" | "+=" | "-=" | "*=" | "/=" | "**=" | "^=" ) expression */
static struct pl_statement *statement(struct parser *p)
{
    if (pl_token_is(p->token, "let"))
        return let(p);
    struct pl_statement *s = allocate(p, sizeof *s);
    if (accept(p, "skip")) {
        s->kind = STATEMENT_SKIP;
        expect(p, PL_AT_OPERATOR, "if");
        s->value = last_expression(p);
        return s;
    }
    if (!is_name(p->token))
        expected(p, PL_AT_STATEMENT, "a statement or '}'");
    advance(p);
    s->kind = STATEMENT_ASSIGN;
    s->target = pl_parse_reference(p);
    if (!is_one_of(p->token, WORDS("=", "+=", "-=", "*=", "/=", "**=", "^=")))
        expected(p, PL_AFTER_TARGET, "an assignment");
    struct pl_token op = advance(p);
    s->value = last_expression(p);
    if (--op.size > 0) /* "+=" becomes "+" */
        s->value = pl_new_expr(p, is_one_of(op, WORDS("**", "^")) ? EXPR_POWER : EXPR_BINARY, op,
                               s->target, s->value, NULL);
    return s;
}

/* ---- Functions and constants ---- */

static bool declares(const struct pl_statement *body, const char *name)
{
    while (body && !pl_token_is(body->target->token, name))
        body = body->next;
    return body;
}

/* block = "{" { let | ";" } [ "return" ] expression { ";" } "}" */
static void block(struct parser *p, struct pl_definition *d, struct pl_statement **link)
{
    for (skip_semicolons(p); pl_token_is(p->token, "let"); skip_semicolons(p)) {
        *link = let(p);
        link = &(*link)->next;
    }
    if (pl_token_is(p->token, "}"))
        expected(p, PL_AT_OPERAND, "the function's value, as in 'return 2 * t'");
    if (!declares(d->body, "return"))
        accept(p, "return");
    if (is_name(p->token)) {
        struct pl_token name = p->token, next = pl_lex(&p->reporter, name.at + name.size);
        if (is_one_of(next, WORDS("=", "+=", "-=", "*=", "/=")))
            REJECT(p, name.at,
                   "a function assigns nothing; write 'let %.*s = ...' for a new name, and "
                   "'return ...' for its value",
                   name.size, name.at);
    }
    d->value = last_expression(p);
    skip_semicolons(p);
    expect(p, PL_AT_STATEMENT, "}");
}

/* definition = "const" name "=" expression
 *            | "function" name "(" [ name { "," name } ] ")" ( "=" expression | [ "=" ] block ) */
static void definition(struct parser *p)
{
    struct pl_definition *d = allocate(p, sizeof *d);
    *(p->definition ? &p->definition->next : &p->file->definitions) = d;
    p->definition = d;
    d->doc = documentation(previous_end(p), p->token.at);
    d->is_function = pl_token_is(advance(p), "function");
    d->name = new_name(p);
    d->number = p->file->definition_count++;
    if (d->number == PL_MAX_DEFINITIONS)
        REJECT(p, d->name.at, "more than %d functions and constants", PL_MAX_DEFINITIONS);

    struct pl_statement **link = &d->body;
    if (d->is_function) {
        expect(p, PL_AFTER_NAME, "(");
        for (; d->param_count == 0 ? !pl_token_is(p->token, ")") : accept(p, ",");
             d->param_count++) {
            if (is_one_of(p->token, WORDS("in", "out", "inout", "scalar")))
                REJECT(p, p->token.at,
                       "the parameters of a function are plain names; a 'kernel' has '%.*s'",
                       p->token.size, p->token.at);
            *link = new_let(p);
            link = &(*link)->next;
        }
        expect(p, PL_AFTER_NAME, ")");
    }
    if (!d->is_function || !pl_token_is(p->token, "{"))
        expect(p, d->is_function ? PL_AT_BODY : PL_AFTER_NAME, "=");
    if (d->is_function && accept(p, "{"))
        block(p, d, link);
    else
        d->value = last_expression(p);
    d->end = previous_end(p);
}

/* ---- Kernels ---- */

/* shape = "k" | "j" [ "," "k" ] | number | name */
static void shape(struct parser *p, struct pl_param *param)
{
    double size = p->token.number;
    if (accept(p, "j")) {
        param->list = accept(p, ",") ? PL_J | PL_K : PL_J;
        if (param->list != PL_J)
            expect(p, PL_AT_SHAPE, "k");
    } else if (accept(p, "k")) {
        param->list = PL_K;
    } else if (param->is_vector && is_name(p->token)) {
        p->indices[p->formula->param_count] = advance(p);
    } else if (!param->is_vector && size >= 1 && size <= PL_MAX_SLOTS && size == (int)size) {
        param->extent = (int)size;
        advance(p);
    } else if (param->is_vector && p->token.kind == TOKEN_NUMBER) {
        if (size < 1 || size > PL_MAX_COMPONENTS || size != (int)size)
            REJECT(p, p->token.at,
                   "a site has 1 to %d components; a plain vector is declared as '%s', with no "
                   "length",
                   PL_MAX_COMPONENTS, param->name);
        param->components = (uint8_t)size;
        advance(p);
    } else {
        expected(p, PL_AT_SHAPE,
                 param->is_vector ? "'k', 'j', an index vector or a number of components"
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
        expect(p, PL_AT_SHAPE, "]");
    }
    f->places[f->param_count] = name.at;
    f->params[f->param_count++] = param;
}

/* parameter = ( "in" | "out" | "inout" | "scalar" | "inout" "scalar" ) declarator | "index" name */
static void parameter(struct parser *p)
{
    if (!is_one_of(p->token, WORDS("in", "out", "inout", "scalar", "index")))
        expected(p, PL_AT_ROLE, "'in', 'out', 'inout', 'scalar' or 'index'");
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
            REJECT(p, name.at,
                   "expected 'k', 'j' or an index vector, but there is no 'index %.*s'; "
                   "a plain vector is declared as '%s', with no length",
                   name.size, name.at, f->params[i].name);
    }
}

/* kernel = "kernel" name "(" [ parameter { "," parameter } ] ")"
 *          [ "->" "(" declarator { "," declarator } ")" ] "{" { statement | ";" } "}" */
static void kernel(struct parser *p)
{
    struct pl_formula *f = allocate(p, sizeof *f);
    *(p->formula ? &p->formula->next : &p->first) = f;
    p->formula = f;
    f->file = p->file;
    f->source = p->reporter.source;
    f->doc = documentation(previous_end(p), p->token.at);

    advance(p);
    struct pl_token name = new_name(p);
    if (++p->kernel_count > PL_MAX_KERNELS)
        REJECT(p, name.at, "more than %d kernels", PL_MAX_KERNELS);
    for (const struct pl_formula *other = p->first; other != f; other = other->next)
        if (pl_token_is(name, other->name))
            REJECT(p, name.at, "the kernel '%s' is defined twice", other->name);
    f->name = copy_name(p, name);
    f->place = name.at;

    expect(p, PL_AFTER_NAME, "(");
    if (!pl_token_is(p->token, ")"))
        do
            parameter(p);
        while (accept(p, ","));
    expect(p, PL_AFTER_NAME, ")");
    if (accept(p, "->")) {
        expect(p, PL_AT_RESULTS, "(");
        do
            declarator(p, (struct pl_param){.writes = true});
        while (accept(p, ","));
        expect(p, PL_AFTER_NAME, ")");
    }

    find_index_vectors(p);

    expect(p, PL_AT_BODY, "{");
    for (struct pl_statement **link = &f->body; !accept(p, "}");) {
        if (!accept(p, ";")) {
            *link = statement(p);
            link = &(*link)->next;
        }
    }
    f->end = previous_end(p);
}

/* source = { kernel | definition | ";" }, with at least one kernel */
static bool parse_source(struct parser *p, bool only_one)
{
    struct pl_source *source = &p->reporter.source;
    if (setjmp(p->reporter.escape))
        return false;
    if (source->size > PL_MAX_TEXT)
        REJECT(p, pl_text_start(*source), "the text is longer than the limit of 1 MiB");
    source->text = copy(p, source->text, source->size);
    source->file = copy(p, source->file, strlen(source->file));
    p->token.at = source->text;
    advance(p);
    while (!p->first || p->token.kind != TOKEN_END) {
        if (is_one_of(p->token, WORDS("function", "const")))
            definition(p);
        else if (!pl_token_is(p->token, "kernel"))
            expected(p, PL_AT_TOP,
                     p->token.kind == TOKEN_END ? "'kernel'" : "'kernel', 'function' or 'const'");
        else if (p->first && only_one)
            REJECT(p, p->token.at,
                   "expected the end of the text after one kernel; plait_compile_all takes more");
        else
            kernel(p);
        skip_semicolons(p);
    }
    pl_tie_names(&p->reporter, p->first);
    for (struct pl_formula *f = p->first; f; f = f->next)
        pl_outline(&p->reporter, f);
    return true;
}

struct pl_formula *pl_parse(struct pl_source source, bool only_one, struct pl_diagnostic *error)
{
    struct parser p = {.reporter = {.source = source, .error = error},
                       .file = calloc(1, sizeof *p.file)};
    *error = (struct pl_diagnostic){PL_NO_MEMORY, "out of memory", 0};
    if (!p.file)
        return NULL;
    if (parse_source(&p, only_one))
        return pl_formula_keep(p.first);
    pl_file_free(p.file);
    return NULL;
}
