/* The language's own values and functions, as two tables. A user's name hides any of them. */
#include "ir/lower.h"

#include <math.h>
#include <string.h>

/* ---- Values ---- */

static int length(struct pl_builder *b)
{
    return pl_leaf(b, (struct pl_node){.op = PL_LENGTH});
}

static const struct word {
    const char *name;
    int (*build)(struct pl_builder *); /* NULL for a constant */
    double value;
} words[] = {{"n", .build = length}, {"inf", .value = INFINITY}, {"pi", .value = M_PI}};

int pl_lower_word(struct lowering *l, const struct pl_expr *e)
{
    for (const struct word *w = words; w < words + sizeof words / sizeof *words; w++)
        if (pl_token_is(e->token, w->name))
            return w->build ? w->build(&l->b) : pl_constant(&l->b, w->value);
    REJECT(l, e, PL_MALFORMED, "unknown name '%.*s'", TEXT(e));
}

/* ---- Functions ---- */

/* A product or a size inside a sum is accumulated directly. */
static int sum(struct lowering *l, const struct pl_expr *call)
{
    const struct pl_expr *e = call->args[0];
    bool split = pl_is_product(e) || pl_is_call(e, "abs1") || pl_is_call(e, "abs2");
    int x = pl_lower_number(l, split ? e->args[0] : e);
    int y = pl_is_product(e) ? pl_lower_number(l, e->args[1]) : PL_NONE;
    l->b.at = call->token.at;
    if (pl_is_call(e, "abs1"))
        return pl_sum_abs1(&l->b, x);
    return pl_is_call(e, "abs2") ? pl_sum_abs2(&l->b, x) : pl_sum(&l->b, x, y);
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
    int (*combine)(struct pl_builder *, int, int); /* the second value may be PL_NONE */
    enum pl_op op;                                 /* if there is neither */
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
                 {"argmax", "r", .combine = pl_argmax, .reduces = true},
                 {"argmin", "r", .combine = pl_argmin, .reduces = true},
                 {"atmax", "rr", .combine = pl_argmax, .reduces = true},
                 {"atmin", "rr", .combine = pl_argmin, .reduces = true},
                 PL_MATH_FUNCTIONS(MATH)};

static int apply(struct lowering *l, const struct pl_expr *e, const struct function *f)
{
    int args[2] = {PL_NONE, PL_NONE};
    for (int i = 0; i < 2 && f->arguments[i]; i++)
        args[i] = f->arguments[i] == 'r' ? pl_lower_real(l, e->args[i], e)
                                         : pl_lower_number(l, e->args[i]);
    l->b.at = e->token.at;
    if (f->build)
        return f->build(&l->b, args[0]);
    if (f->combine)
        return f->combine(&l->b, args[0], args[1]);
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

int pl_lower_call(struct lowering *l, const struct pl_expr *e)
{
    const struct function *f = find_function(l, e);
    int outer = l->b.precision;
    if (f->reduces)
        l->b.precision = l->b.signature->wide;
    int value = pl_is_call(e, "sum") ? sum(l, e) : apply(l, e, f);
    l->b.precision = outer;
    return value;
}
