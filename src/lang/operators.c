/* Tokens to expressions, by recursive descent. Each function's grammar rule stands above it. */
#include "base/inline.h"
#include "lang/parser.h"

/* Whether the token goes on with the statement, by being one of `texts`. */
static bool continues(struct parser *p, const char *const *texts)
{
    return (p->brackets > 0 || !p->token.starts_line) && is_one_of(p->token, texts);
}

static void descend(struct parser *p)
{
    if (++p->depth > PL_MAX_DEPTH)
        REJECT(p, p->token.at, "an expression is more than %d deep", PL_MAX_DEPTH);
}

/* The arguments are `last` and those before it. */
static struct pl_expr *node(struct parser *p, enum pl_expr_kind kind, struct pl_token token,
                            struct pl_expr *last, int count)
{
    size_t room = count > 3 ? (size_t)count : 3;
    struct pl_expr *e = allocate(p, sizeof *e + room * sizeof(struct pl_expr *));
    *e = (struct pl_expr){kind, token, .height = 1, .param = -1, .count = count};
    for (int i = count - 1; i >= 0; i--, last = last->previous) {
        e->args[i] = last;
        e->height = last->height < e->height ? e->height : last->height + 1;
    }
    if (e->height > PL_MAX_DEPTH)
        REJECT(p, token.at, "an expression is more than %d deep", PL_MAX_DEPTH);
    return e;
}

struct pl_expr *pl_new_expr(struct parser *p, enum pl_expr_kind kind, struct pl_token token,
                            struct pl_expr *a, struct pl_expr *b, struct pl_expr *c)
{
    struct pl_expr *args[] = {a, b, c, NULL}, *last = NULL;
    int count = 0;
    for (; args[count]; last = args[count++])
        args[count]->previous = last;
    return node(p, kind, token, last, count);
}

static struct pl_expr *bracketed(struct parser *p)
{
    p->brackets++;
    struct pl_expr *e = pl_parse_expression(p);
    p->brackets--;
    return e;
}

/* Kept apart, as its text would take stack at each level of the recursion. */
PL_APART void close_with(struct parser *p, const char *text)
{
    expect(p, PL_AT_OPERATOR, text);
}

/* reference = name [ "[" expression [ "," expression ] "]" ] */
struct pl_expr *pl_parse_reference(struct parser *p)
{
    struct pl_token name = p->previous;
    struct pl_expr *first = NULL, *second = NULL;
    if (continues(p, WORDS("["))) {
        advance(p);
        first = bracketed(p);
        if (accept(p, ","))
            second = bracketed(p);
        close_with(p, "]");
    }
    return pl_new_expr(p, EXPR_NAME, name, first, second, NULL);
}

/* call = name "(" [ expression { "," expression } ] ")" */
static struct pl_expr *call(struct parser *p)
{
    struct pl_token name = p->previous;
    struct pl_expr *last = NULL;
    int count = 0;
    advance(p);
    for (; count == 0 ? !pl_token_is(p->token, ")") : accept(p, ","); count++) {
        struct pl_expr *argument = bracketed(p);
        argument->previous = last;
        last = argument;
    }
    close_with(p, ")");
    return node(p, EXPR_CALL, name, last, count);
}

PL_APART _Noreturn void expected_operand(struct parser *p)
{
    expected(p, PL_AT_OPERAND, "an expression");
}

/* primary = number | "(" expression ")" | call | "any" "(" expression ")" | reference */
static struct pl_expr *primary(struct parser *p)
{
    if (p->token.kind == TOKEN_NUMBER)
        return node(p, EXPR_NUMBER, advance(p), NULL, 0);
    if (accept(p, "(")) {
        struct pl_expr *e = bracketed(p);
        close_with(p, ")");
        return e;
    }
    if (!is_name(p->token) && !pl_token_is(p->token, "any"))
        expected_operand(p);
    advance(p);
    return continues(p, WORDS("(")) ? call(p) : pl_parse_reference(p);
}

/* factor = ( "-" | "+" | "!" ) factor | primary [ ( "**" | "^" ) factor ] */
static struct pl_expr *factor(struct parser *p)
{
    struct pl_expr *base = is_one_of(p->token, WORDS("-", "+", "!")) ? NULL : primary(p);
    if (base && !continues(p, WORDS("**", "^")))
        return base;
    descend(p);
    struct pl_token op = advance(p);
    struct pl_expr *operand = factor(p);
    p->depth--;
    if (base)
        return pl_new_expr(p, EXPR_POWER, op, base, operand, NULL);
    return *op.at == '+' ? operand : node(p, EXPR_UNARY, op, operand, 1);
}

/* level(i) = prefix(i) level(i) | level(i + 1) { infix(i) level(i + 1) }; the last is factor. */
static struct pl_expr *level(struct parser *p, size_t i)
{
    static const struct {
        const char *prefix, *infix[7];
    } levels[] = {{.infix = {"or", "||"}}, {.infix = {"and", "&&"}},
                  {.prefix = "not"},       {.infix = {"==", "!=", "<", "<=", ">", ">="}},
                  {.infix = {"+", "-"}},   {.infix = {"*", "/"}}};
    if (i == sizeof levels / sizeof *levels)
        return factor(p);
    if (levels[i].prefix && pl_token_is(p->token, levels[i].prefix)) {
        descend(p);
        struct pl_token op = advance(p);
        struct pl_expr *operand = level(p, i);
        p->depth--;
        return node(p, EXPR_UNARY, op, operand, 1);
    }
    struct pl_expr *left = level(p, i + 1);
    while (continues(p, levels[i].infix)) {
        struct pl_token op = advance(p);
        left = pl_new_expr(p, EXPR_BINARY, op, left, level(p, i + 1), NULL);
    }
    return left;
}

/* expression = level(0) [ "?" expression ":" expression ] */
struct pl_expr *pl_parse_expression(struct parser *p)
{
    descend(p);
    struct pl_expr *e = level(p, 0);
    if (continues(p, WORDS("?"))) {
        struct pl_token op = advance(p);
        struct pl_expr *yes = bracketed(p);
        close_with(p, ":");
        e = pl_new_expr(p, EXPR_CHOICE, op, e, yes, pl_parse_expression(p));
    }
    p->depth--;
    return e;
}
