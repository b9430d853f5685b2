/* The language's own values and functions, as two tables. A user's name hides any of them. */
#include "ir/lower.h"
#include "lang/advice.h"

#include <math.h>
#include <string.h>

static struct pl_scope scope_of(struct lowering *l)
{
    return (struct pl_scope){&l->b.reporter, l->b.formula, l->within};
}

static _Noreturn void refuse_unknown(struct pl_scope scope, const struct pl_expr *e);

/* ---- Values ---- */

static int length(struct pl_builder *b)
{
    const int n = pl_leaf(b, (struct pl_node){.op = PL_LENGTH}), block = b->signature->components;
    return block ? pl_op2(b, PL_MUL, n, pl_constant(b, block)) : n;
}

static int position(struct pl_builder *b)
{
    if (b->ir->facts.vector_count == 0 && !b->formula->outline.lists)
        PL_REJECT(b, PL_MALFORMED,
                  "'position' numbers the elements of vectors, and the kernel has none");
    return pl_leaf(b, (struct pl_node){.op = PL_ELEMENT, .phase = PL_PASS, .precision = PLAIT_F64});
}

static const struct word {
    const char *name;
    int (*build)(struct pl_builder *); /* NULL for a constant */
    double value;
} words[] = {{"n", .build = length},
             {"position", .build = position},
             {"inf", .value = INFINITY},
             {"pi", .value = M_PI}};

static const struct word *find_word(struct pl_scope scope, const struct pl_expr *e)
{
    for (const struct word *w = words; w < words + sizeof words / sizeof *words; w++)
        if (pl_token_is(e->token, w->name))
            return w;
    refuse_unknown(scope, e);
}

int pl_lower_word(struct lowering *l, const struct pl_expr *e)
{
    const struct word *w = find_word(scope_of(l), e);
    l->b.at = e->token.at;
    return w->build ? w->build(&l->b) : pl_constant(&l->b, w->value);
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

static int count(struct pl_builder *b, int condition)
{
    const int one = pl_constant(b, 1);
    return pl_sum(b, pl_choose(b, condition, one, pl_constant(b, 0)), PL_NONE);
}

static int any(struct pl_builder *b, int condition)
{
    const int found = count(b, condition);
    return pl_op2(b, PL_LT, pl_constant(b, 0), found);
}

static int all(struct pl_builder *b, int condition)
{
    return pl_op1(b, PL_NOT, any(b, pl_op1(b, PL_NOT, condition)));
}

#define MATH(name) \
    {#name, PL_MATH_##name < PL_MATH_atan2 ? "r" : "rr", .op = PL_MATH, .math = PL_MATH_##name},

/* The first with the name and the number of arguments is taken. */
static const struct function {
    const char *name;
    const char *arguments; /* a letter for each: r is real, z is real or complex, c a condition */
    int (*build)(struct pl_builder *, int);
    int (*combine)(struct pl_builder *, int, int); /* the second value may be PL_NONE */
    enum pl_op op;                                 /* if there is neither */
    enum pl_math math;
    bool reduces;
    bool repeats; /* it takes more than two arguments too, from the left */
} functions[] = {{"re", "z", .build = pl_re},
                 {"im", "z", .build = pl_im},
                 {"conj", "z", .build = pl_conj},
                 {"abs", "z", .build = pl_abs},
                 {"abs1", "z", .build = pl_abs1},
                 {"abs2", "z", .build = pl_abs2},
                 {"is_complex", "z", .build = is_complex},
                 {"complex", "rr", .op = PL_PAIR},
                 {"sqrt", "z", .build = pl_square_root},
                 {"floor", "r", .op = PL_FLOOR},
                 {"ceil", "r", .build = pl_ceiling},
                 {"trunc", "r", .build = pl_truncate},
                 {"round", "r", .build = pl_round},
                 {"sign", "r", .build = pl_sign},
                 {"copysign", "rr", .op = PL_COPYSIGN},
                 {"modulo", "rr", .combine = pl_modulo},
                 {"isnan", "z", .build = pl_is_nan},
                 {"isinf", "z", .build = pl_is_infinite},
                 {"isfinite", "z", .build = pl_is_finite},
                 {"hypot", "rr", .combine = pl_hypot},
                 {"arg", "z", .build = pl_argument},
                 {"logb", "r", .op = PL_LOGB},
                 {"ldexp", "zr", .op = PL_LDEXP},
                 {"exp", "z", .build = pl_exponential},
                 {"log", "z", .build = pl_logarithm},
                 {"pow", "zz", .combine = pl_power},
                 {"min", "rr", .op = PL_MIN, .repeats = true},
                 {"max", "rr", .op = PL_MAX, .repeats = true},
                 {"sum", "z", .reduces = true},
                 {"norm", "z", .build = pl_norm, .reduces = true},
                 {"max", "r", .build = pl_maximum, .reduces = true},
                 {"min", "r", .build = pl_minimum, .reduces = true},
                 {"count", "c", .build = count, .reduces = true},
                 {"any", "c", .build = any, .reduces = true},
                 {"all", "c", .build = all, .reduces = true},
                 {"argmax", "r", .combine = pl_argmax, .reduces = true},
                 {"argmin", "r", .combine = pl_argmin, .reduces = true},
                 {"atmax", "rr", .combine = pl_argmax, .reduces = true},
                 {"atmin", "rr", .combine = pl_argmin, .reduces = true},
                 PL_MATH_FUNCTIONS(MATH)};

enum { FUNCTION_COUNT = sizeof functions / sizeof *functions };

static int argument(struct lowering *l, const struct pl_expr *call, int i, char letter)
{
    return letter == 'r'   ? pl_lower_real(l, call->args[i], call)
           : letter == 'c' ? pl_lower_condition(l, call->args[i])
                           : pl_lower_number(l, call->args[i]);
}

static int apply(struct lowering *l, const struct pl_expr *e, const struct function *f)
{
    int x = argument(l, e, 0, f->arguments[0]);
    for (int i = 1; i == 1 || i < e->count; i++) {
        const int y = i < e->count ? argument(l, e, i, f->arguments[1]) : PL_NONE;
        l->b.at = e->token.at;
        x = f->build           ? f->build(&l->b, x)
            : f->combine       ? f->combine(&l->b, x, y)
            : f->op == PL_MATH ? pl_function(&l->b, f->math, x, y)
                               : pl_op2(&l->b, f->op, x, y);
    }
    return x;
}

/* ---- Looking them up ---- */

static void refuse_unknown(struct pl_scope scope, const struct pl_expr *e)
{
    struct pl_guess value = {.name = e->token}, function = value;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        pl_consider(&value, words[i].name);
    for (int i = 0; i < FUNCTION_COUNT; i++)
        pl_consider(&function, functions[i].name);
    pl_consider(&function, "shift");
    pl_consider(&function, "position");
    pl_reject(scope.reporter, PL_MALFORMED, e->token.at, "unknown %s '%.*s'%s",
              e->kind == EXPR_CALL ? "function" : "name", TEXT(e),
              pl_name_advice(scope.formula, scope.within, e, value, function).s);
}

static const struct function *find_function(struct pl_scope scope, const struct pl_expr *e)
{
    const struct pl_token name =
        e->kind == EXPR_POWER ? (struct pl_token){.at = "pow", .size = 3} : e->token;
    const struct function *near = NULL;
    for (const struct function *f = functions; f < functions + FUNCTION_COUNT; f++) {
        if (!pl_token_is(name, f->name))
            continue;
        if (e->count == (int)strlen(f->arguments) || (f->repeats && e->count > 2))
            return f;
        near = near ? near : f;
    }
    if (!near)
        refuse_unknown(scope, e);
    pl_reject(scope.reporter, PL_MALFORMED, e->token.at, "'%.*s' takes %s%s", TEXT(e),
              near->repeats        ? "1 argument or more"
              : near->arguments[1] ? "2 arguments"
                                   : "1 argument",
              pl_arguments_advice(e).s);
}

void pl_check_builtin(struct pl_scope scope, const struct pl_expr *e)
{
    if (pl_is_along_axes(e))
        return;
    if (e->kind == EXPR_CALL)
        find_function(scope, e);
    else
        find_word(scope, e);
}

int pl_lower_call(struct lowering *l, const struct pl_expr *e)
{
    if (pl_is_along_axes(e))
        return pl_lower_along_axes(l, e);
    const struct function *f = find_function(scope_of(l), e);
    int outer = l->b.precision;
    const bool varied = l->b.site.varies;
    if (f->reduces)
        l->b.precision = l->b.signature->wide, l->b.site.varies = false;
    int value = pl_is_call(e, "sum") ? sum(l, e) : apply(l, e, f);
    l->b.precision = outer;
    l->b.site.varies = f->reduces ? varied : l->b.site.varies;
    return value;
}
