/* Expressions to IR: types are checked, and functions and operators become nodes. */
#include "ir/lower.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

int pl_lower_number(struct lowering *l, const struct pl_expr *e)
{
    int value = pl_lower_value(l, e), kind = pl_at(&l->b, value)->kind;
    if (kind == PL_CONDITION)
        REJECT(l, e, PL_MALFORMED, "a condition is not a number; write 'condition ? 1 : 0'");
    if (kind == PL_INDEX)
        REJECT(l, e, PL_MALFORMED, "a position can only be assigned to a result");
    return value;
}

const char *pl_complex_argument(const struct lowering *l, char text[static 100])
{
    *text = '\0';
    for (int i = l->b.formula->param_count - 1; i >= 0; i--)
        if (pl_is_complex(l->b.signature->types[i]))
            snprintf(text, 100, " (argument '%s' is complex)", l->b.formula->params[i].name);
    return text;
}

static int real(struct lowering *l, const struct pl_expr *e, const struct pl_expr *user)
{
    char hint[100];
    int value = pl_lower_number(l, e);
    if (pl_complex(&l->b, value))
        REJECT(l, user, PL_MISTYPED, "'%.*s' needs a real value, not a complex one%s", TEXT(user),
               pl_complex_argument(l, hint));
    return value;
}

int pl_lower_condition(struct lowering *l, const struct pl_expr *e)
{
    int value = pl_lower_value(l, e);
    if (pl_at(&l->b, value)->kind != PL_CONDITION)
        REJECT(l, e, PL_MALFORMED, "expected a condition, such as 'a != 0'");
    return value;
}

/* ---- Names ---- */

static bool is_word(const struct pl_expr *e, const char *word)
{
    return e && e->kind == EXPR_NAME && !e->args[0] && pl_token_is(e->token, word);
}

int pl_find_slot(struct lowering *l, const struct pl_expr *e)
{
    const struct pl_param *p = &l->b.formula->params[e->param];
    const struct pl_expr *index = e->args[0], *place = index ? index : e;
    int k = l->k;
    if (p->list || p->via) {
        bool both = p->list == (PL_J | PL_K);
        const char *word = p->via           ? l->b.formula->params[p->via - 1].name
                           : p->list & PL_J ? "j"
                                            : "k";
        if (!is_word(index, word) || (both ? !is_word(e->args[1], "k") : e->args[1] != NULL))
            REJECT(l, place, PL_MALFORMED, "'%s' is %s: write %s[%s%s]", p->name,
                   p->via ? "indexed" : "a list", p->name, word, both ? ", k" : "");
    } else if (p->extent > 0) {
        double i = index && index->kind == EXPR_NUMBER && !e->args[1] ? index->token.number : -1;
        if (i < 0 || i >= p->extent || i != floor(i))
            REJECT(l, place, PL_MALFORMED, "'%s' needs an index from 0 to %d", p->name,
                   p->extent - 1);
        k = (int)i;
    } else if (index) {
        REJECT(l, e, PL_MALFORMED, "'%s' is not an array or a list", p->name);
    }
    return l->first_slot[e->param] + (int)pl_entry(p, l->b.signature->width, k, l->j);
}

static int read_param(struct lowering *l, const struct pl_expr *e)
{
    const struct pl_param *p = &l->b.formula->params[e->param];
    if (p->is_index)
        REJECT(l, e, PL_MALFORMED, "'%s' is an index vector, not a number; write x[%s]", p->name,
               p->name);
    int slot = pl_find_slot(l, e), type = l->b.signature->types[e->param];
    int written = (p->is_vector ? l->b.ir->stores : l->b.ir->results)[slot];
    if (written != PL_NONE)
        return written;
    /* In a later pass over a list, an output holds what the earlier ones have left there. */
    bool is_left = l->b.signature->omit & (PL_BEFORE_K | PL_BEFORE_J);
    if (!p->reads && !is_left)
        REJECT(l, e, PL_MALFORMED, "the output '%s' is read before it is set", p->name);
    /* Several passes may run before their epilogues, so what those store comes too late for them.
     */
    enum pl_phase phase = p->is_vector              ? PL_PASS
                          : p->reads && !p->gathers ? PL_PROLOGUE
                                                    : PL_EPILOGUE;
    return pl_leaf(&l->b, (struct pl_node){.op = p->is_vector ? PL_LOAD : PL_SCALAR,
                                           .phase = (uint8_t)phase,
                                           .kind = pl_is_complex(type) ? PL_COMPLEX : PL_REAL,
                                           .precision = (uint8_t)pl_precision(type),
                                           .index = (uint8_t)slot});
}

static int name(struct lowering *l, const struct pl_expr *e)
{
    if (e->param >= 0)
        return read_param(l, e);
    int value = e->let >= 0 ? l->lets[e->let] : PL_NONE;
    if (pl_token_is(e->token, "n"))
        value = pl_leaf(&l->b, (struct pl_node){.op = PL_LENGTH});
    if (pl_token_is(e->token, "inf"))
        value = pl_constant(&l->b, INFINITY);
    if (value == PL_NONE)
        REJECT(l, e, PL_MALFORMED, "unknown name '%.*s'", TEXT(e));
    if (e->args[0])
        REJECT(l, e, PL_MALFORMED, "'%.*s' is not an array or a list", TEXT(e));
    return value;
}

/* ---- Functions ---- */

static bool is_product(const struct pl_expr *e)
{
    return e->kind == EXPR_BINARY && pl_token_is(e->token, "*");
}

static bool is_call(const struct pl_expr *e, const char *function)
{
    return e->kind == EXPR_CALL && pl_token_is(e->token, function) && e->args[0] && !e->args[1];
}

/* A product or a size inside a sum is accumulated directly. */
static int sum(struct lowering *l, const struct pl_expr *call)
{
    const struct pl_expr *e = call->args[0];
    bool split = is_product(e) || is_call(e, "abs1") || is_call(e, "abs2");
    int x = pl_lower_number(l, split ? e->args[0] : e);
    int y = is_product(e) ? pl_lower_number(l, e->args[1]) : PL_NONE;
    l->b.at = call->token.at;
    if (is_call(e, "abs1"))
        return pl_sum_abs1(&l->b, x);
    return is_call(e, "abs2") ? pl_sum_abs2(&l->b, x) : pl_sum(&l->b, x, y);
}

static int is_complex(struct pl_builder *b, int x)
{
    return pl_truth(b, pl_complex(b, x));
}

static int ceiling(struct pl_builder *b, int x)
{
    return pl_op1(b, PL_NEG, pl_op1(b, PL_FLOOR, pl_op1(b, PL_NEG, x)));
}

#define MATH(name) \
    {#name, PL_MATH_##name < PL_MATH_atan2 ? "r" : "rr", .op = PL_MATH, .math = PL_MATH_##name},

/* The first with the name and the number of arguments is taken. */
static const struct function {
    const char *name;
    const char *arguments; /* a letter for each: r is real, z is real or complex */
    int (*build)(struct pl_builder *, int);
    int (*choose)(struct pl_builder *, int, int); /* the second value may be PL_NONE */
    enum pl_op op;                                /* if there is neither */
    enum pl_math math;
    bool reduces;
} functions[] = {{"re", "z", .build = pl_re},
                 {"im", "z", .build = pl_im},
                 {"conj", "z", .build = pl_conj},
                 {"abs", "z", .build = pl_abs},
                 {"abs1", "z", .build = pl_abs1},
                 {"abs2", "z", .build = pl_abs2},
                 {"is_complex", "z", .build = is_complex},
                 {"complex", "rr", .op = PL_PAIR},
                 {"sqrt", "r", .op = PL_SQRT},
                 {"floor", "r", .op = PL_FLOOR},
                 {"ceil", "r", .build = ceiling},
                 {"logb", "r", .op = PL_LOGB},
                 {"ldexp", "zr", .op = PL_LDEXP},
                 {"exp", "z", .build = pl_exponential},
                 {"log", "z", .build = pl_logarithm},
                 {"min", "rr", .op = PL_MIN},
                 {"max", "rr", .op = PL_MAX},
                 {"sum", "z", .reduces = true},
                 {"norm", "z", .build = pl_norm, .reduces = true},
                 {"max", "r", .build = pl_maximum, .reduces = true},
                 {"min", "r", .build = pl_minimum, .reduces = true},
                 {"argmax", "r", .choose = pl_argmax, .reduces = true},
                 {"argmin", "r", .choose = pl_argmin, .reduces = true},
                 {"atmax", "rr", .choose = pl_argmax, .reduces = true},
                 {"atmin", "rr", .choose = pl_argmin, .reduces = true},
                 PL_MATH_FUNCTIONS(MATH)};

static int apply(struct lowering *l, const struct pl_expr *e, const struct function *f)
{
    int args[2] = {PL_NONE, PL_NONE};
    for (int i = 0; i < 2 && f->arguments[i]; i++)
        args[i] = f->arguments[i] == 'r' ? real(l, e->args[i], e) : pl_lower_number(l, e->args[i]);
    l->b.at = e->token.at;
    if (f->build)
        return f->build(&l->b, args[0]);
    if (f->choose)
        return f->choose(&l->b, args[0], args[1]);
    return f->op == PL_MATH ? pl_function(&l->b, f->math, args[0], args[1])
                            : pl_op2(&l->b, f->op, args[0], args[1]);
}

static const struct function *find_function(struct lowering *l, const struct pl_expr *e)
{
    size_t given = 0, counts = 0; /* a bit for each number of arguments that it can take */
    while (given < 3 && e->args[given])
        given++;
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        if (!pl_token_is(e->token, functions[i].name))
            continue;
        if (strlen(functions[i].arguments) == given)
            return &functions[i];
        counts |= strlen(functions[i].arguments);
    }
    if (counts == 0)
        REJECT(l, e, PL_MALFORMED, "unknown function '%.*s'", TEXT(e));
    REJECT(l, e, PL_MALFORMED, "'%.*s' takes %s", TEXT(e),
           counts == 1   ? "1 argument"
           : counts == 2 ? "2 arguments"
                         : "1 or 2 arguments");
}

static int call(struct lowering *l, const struct pl_expr *e)
{
    const struct function *f = find_function(l, e);
    int outer = l->b.precision;
    if (f->reduces)
        l->b.precision = l->b.signature->wide;
    int value = is_call(e, "sum") ? sum(l, e) : apply(l, e, f);
    l->b.precision = outer;
    return value;
}

/* ---- Operators ---- */

/* In p + q and p - q, a q that is written as a product fuses; failing that, such a p does. */
static int add(struct lowering *l, const struct pl_expr *e)
{
    struct pl_builder *b = &l->b;
    const struct pl_expr *p = e->args[0], *q = e->args[1];
    bool minus = pl_token_is(e->token, "-"), right = is_product(q), left = !right && is_product(p);
    if ((is_call(p, "argmax") || is_call(p, "argmin")) && !minus && pl_token_is(q->token, "1")) {
        struct pl_node position = *pl_at(b, pl_lower_value(l, p));
        position.part = 1;
        return pl_leaf(b, position);
    }
    int x = pl_lower_number(l, left ? p->args[0] : p);
    int y = pl_lower_number(l, left ? p->args[1] : right ? q->args[0] : q);
    int z = left || right ? pl_lower_number(l, left ? q : q->args[1]) : PL_NONE;
    b->at = e->token.at;
    if (right)
        return pl_multiply(b, minus ? pl_op1(b, PL_NEG, y) : y, z, x);
    if (left)
        return pl_multiply(b, x, y, minus ? pl_op1(b, PL_NEG, z) : z);
    return pl_add(b, minus ? PL_SUB : PL_ADD, x, y);
}

static int binary(struct lowering *l, const struct pl_expr *e)
{
    struct pl_builder *b = &l->b;
    char op = *e->token.at;
    if (op == '+' || op == '-')
        return add(l, e);

    bool logical = e->token.kind == TOKEN_NAME, ordered = op == '<' || op == '>';
    int args[2];
    for (int i = 0; i < 2; i++)
        args[i] = logical   ? pl_lower_condition(l, e->args[i])
                  : ordered ? real(l, e->args[i], e)
                            : pl_lower_number(l, e->args[i]);
    b->at = e->token.at;
    enum pl_op less = e->token.size == 2 ? PL_LE : PL_LT;
    switch (op) {
    case '*': return pl_multiply(b, args[0], args[1], PL_NONE);
    case '/': return pl_divide(b, args[0], args[1]);
    case '=': return pl_equal(b, args[0], args[1]);
    case '!': return pl_op1(b, PL_NOT, pl_equal(b, args[0], args[1]));
    case '<': return pl_op2(b, less, args[0], args[1]);
    case '>': return pl_op2(b, less, args[1], args[0]);
    default: return pl_op2(b, op == 'a' ? PL_AND : PL_OR, args[0], args[1]);
    }
}

static int choice(struct lowering *l, const struct pl_expr *e)
{
    int test = pl_lower_condition(l, e->args[0]);
    int yes = pl_lower_number(l, e->args[1]);
    int no = pl_lower_number(l, e->args[2]);
    l->b.at = e->token.at;
    return pl_choose(&l->b, test, yes, no);
}

int pl_lower_value(struct lowering *l, const struct pl_expr *e)
{
    l->b.at = e->token.at;
    switch (e->kind) {
    case EXPR_NUMBER: return pl_constant(&l->b, e->token.number);
    case EXPR_NAME: return name(l, e);
    case EXPR_CALL: return call(l, e);
    case EXPR_BINARY: return binary(l, e);
    case EXPR_CHOICE: return choice(l, e);
    default:
        return pl_token_is(e->token, "-")
                   ? pl_op1(&l->b, PL_NEG, pl_lower_number(l, e->args[0]))
                   : pl_op1(&l->b, PL_NOT, pl_lower_condition(l, e->args[0]));
    }
}
