/* Tree to IR: names are resolved, types are checked, and lists are expanded. */
#include "formula/build.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct lowering {
    struct pl_builder b;
    int first_slot[PL_MAX_PARAMS];
    int member;    /* the list member that `k` stands for */
    int precision; /* of the pass outside reductions */
    int let_count;
    struct {
        struct pl_token name;
        int value;
    } lets[PL_MAX_NODES];
};

#define REJECT(l, e, kind, ...) pl_reject(&(l)->b.reporter, kind, (e)->token.at, __VA_ARGS__)
#define TEXT(e) (e)->token.size, (e)->token.at

static int lower(struct lowering *l, const struct pl_expr *e);

static int number(struct lowering *l, const struct pl_expr *e)
{
    int value = lower(l, e), kind = pl_at(&l->b, value)->kind;
    if (kind == PL_CONDITION)
        REJECT(l, e, PL_MALFORMED, "a condition is not a number; write 'condition ? 1 : 0'");
    if (kind == PL_INDEX)
        REJECT(l, e, PL_MALFORMED, "a position can only be assigned to a result");
    return value;
}

/* Ends a message about a complex value with the argument that it may have come from. */
static const char *complex_argument(const struct lowering *l, char text[static 100])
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
    int value = number(l, e);
    if (pl_complex(&l->b, value))
        REJECT(l, user, PL_MISTYPED, "'%.*s' needs a real value, not a complex one%s", TEXT(user),
               complex_argument(l, hint));
    return value;
}

static int condition(struct lowering *l, const struct pl_expr *e)
{
    int value = lower(l, e);
    if (pl_at(&l->b, value)->kind != PL_CONDITION)
        REJECT(l, e, PL_MALFORMED, "expected a condition, such as 'a != 0'");
    return value;
}

/* ---- Names ---- */

static int find_param(const struct lowering *l, const struct pl_expr *e)
{
    for (int i = 0; i < l->b.formula->param_count; i++)
        if (pl_token_is(e->token, l->b.formula->params[i].name))
            return i;
    return PL_NONE;
}

static int find_let(const struct lowering *l, const struct pl_expr *e)
{
    for (int i = 0; i < l->let_count; i++)
        if (l->lets[i].name.size == e->token.size &&
            memcmp(l->lets[i].name.at, e->token.at, (size_t)e->token.size) == 0)
            return l->lets[i].value;
    return PL_NONE;
}

static int find_slot(struct lowering *l, const struct pl_expr *e, int param)
{
    const struct pl_expr *index = e->args[0];
    int extent = l->b.formula->params[param].extent, entry = 0;
    if (extent == PL_LIST) {
        if (!index || !pl_token_is(index->token, "k"))
            REJECT(l, index ? index : e, PL_MALFORMED, "'%.*s' is a list: write %.*s[k]", TEXT(e),
                   TEXT(e));
        entry = l->member;
    } else if (extent > 0) {
        double i = index && index->kind == EXPR_NUMBER ? index->token.number : -1;
        if (i < 0 || i >= extent || i != floor(i))
            REJECT(l, index ? index : e, PL_MALFORMED, "'%.*s' needs an index from 0 to %d",
                   TEXT(e), extent - 1);
        entry = (int)i;
    } else if (index) {
        REJECT(l, e, PL_MALFORMED, "'%.*s' is not an array or a list", TEXT(e));
    }
    return l->first_slot[param] + entry;
}

static int read_param(struct lowering *l, const struct pl_expr *e, int param)
{
    const struct pl_param *p = &l->b.formula->params[param];
    int slot = find_slot(l, e, param), type = l->b.signature->types[param];
    int written = (p->is_vector ? l->b.ir->stores : l->b.ir->results)[slot];
    if (written != PL_NONE)
        return written;
    if (!p->reads)
        REJECT(l, e, PL_MALFORMED, "the output '%s' is read before it is set", p->name);
    return pl_leaf(&l->b, (struct pl_node){.op = p->is_vector ? PL_LOAD : PL_SCALAR,
                                           .phase = p->is_vector ? PL_PASS : PL_PROLOGUE,
                                           .kind = pl_is_complex(type) ? PL_COMPLEX : PL_REAL,
                                           .precision = (uint8_t)pl_precision(type),
                                           .index = (uint8_t)slot});
}

static int name(struct lowering *l, const struct pl_expr *e)
{
    int param = find_param(l, e), value = find_let(l, e);
    if (param != PL_NONE)
        return read_param(l, e, param);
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
    int x = number(l, split ? e->args[0] : e);
    int y = is_product(e) ? number(l, e->args[1]) : PL_NONE;
    l->b.at = call->token.at;
    if (is_call(e, "abs1"))
        return pl_sum_abs1(&l->b, x);
    return is_call(e, "abs2") ? pl_sum_abs2(&l->b, x) : pl_sum(&l->b, x, y);
}

static int is_complex(struct pl_builder *b, int x)
{
    return pl_truth(b, pl_complex(b, x));
}

static const struct function {
    const char *name;
    const char *arguments; /* a letter for each: r is real, z is real or complex */
    int (*build)(struct pl_builder *, int);
    enum pl_op op; /* if there is no `build` */
    bool reduces;
} functions[] = {
    {"re", "z", .build = pl_re},
    {"im", "z", .build = pl_im},
    {"conj", "z", .build = pl_conj},
    {"abs", "z", .build = pl_abs},
    {"abs1", "z", .build = pl_abs1},
    {"abs2", "z", .build = pl_abs2},
    {"is_complex", "z", .build = is_complex},
    {"complex", "rr", .op = PL_PAIR},
    {"sqrt", "r", .op = PL_SQRT},
    {"floor", "r", .op = PL_FLOOR},
    {"logb", "r", .op = PL_LOGB},
    {"ldexp", "zr", .op = PL_LDEXP},
    {"min", "rr", .op = PL_MIN},
    {"max", "rr", .op = PL_MAX},
    {"sum", "z", .reduces = true},
    {"norm", "z", .build = pl_norm, .reduces = true},
    {"argmax", "r", .build = pl_argmax, .reduces = true},
    {"argmin", "r", .build = pl_argmin, .reduces = true},
};

static int apply(struct lowering *l, const struct pl_expr *e, const struct function *f)
{
    int args[2] = {PL_NONE, PL_NONE};
    for (int i = 0; i < 2 && f->arguments[i]; i++)
        args[i] = f->arguments[i] == 'r' ? real(l, e->args[i], e) : number(l, e->args[i]);
    l->b.at = e->token.at;
    return f->build ? f->build(&l->b, args[0]) : pl_op2(&l->b, f->op, args[0], args[1]);
}

static int call(struct lowering *l, const struct pl_expr *e)
{
    const struct function *f = functions, *end = f + sizeof functions / sizeof *functions;
    while (f < end && !pl_token_is(e->token, f->name))
        f++;
    if (f == end)
        REJECT(l, e, PL_MALFORMED, "unknown function '%.*s'", TEXT(e));
    size_t count = strlen(f->arguments);
    if (!e->args[count - 1] || e->args[count])
        REJECT(l, e, PL_MALFORMED, "'%s' takes %s", f->name,
               count == 1 ? "1 argument" : "2 arguments");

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
        struct pl_node position = *pl_at(b, lower(l, p));
        position.part = 1;
        return pl_leaf(b, position);
    }
    int x = number(l, left ? p->args[0] : p);
    int y = number(l, left ? p->args[1] : right ? q->args[0] : q);
    int z = left || right ? number(l, left ? q : q->args[1]) : PL_NONE;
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
        args[i] = logical   ? condition(l, e->args[i])
                  : ordered ? real(l, e->args[i], e)
                            : number(l, e->args[i]);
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
    int test = condition(l, e->args[0]);
    int yes = number(l, e->args[1]);
    int no = number(l, e->args[2]);
    l->b.at = e->token.at;
    return pl_choose(&l->b, test, yes, no);
}

static int lower(struct lowering *l, const struct pl_expr *e)
{
    l->b.at = e->token.at;
    switch (e->kind) {
    case EXPR_NUMBER: return pl_constant(&l->b, e->token.number);
    case EXPR_NAME: return name(l, e);
    case EXPR_CALL: return call(l, e);
    case EXPR_BINARY: return binary(l, e);
    case EXPR_CHOICE: return choice(l, e);
    default:
        return pl_token_is(e->token, "-") ? pl_op1(&l->b, PL_NEG, number(l, e->args[0]))
                                          : pl_op1(&l->b, PL_NOT, condition(l, e->args[0]));
    }
}

/* ---- Statements ---- */

static void let(struct lowering *l, const struct pl_statement *s)
{
    if (find_param(l, s->target) != PL_NONE || find_let(l, s->target) != PL_NONE)
        REJECT(l, s->target, PL_MALFORMED, "'%.*s' is declared twice", TEXT(s->target));
    if (l->let_count == PL_MAX_NODES)
        REJECT(l, s->target, PL_MALFORMED, "more than %d operations", PL_MAX_NODES);
    l->lets[l->let_count].value = lower(l, s->value);
    l->lets[l->let_count++].name = s->target->token;
}

static void skip(struct lowering *l, const struct pl_statement *s)
{
    struct pl_ir *ir = l->b.ir;
    int test = condition(l, s->value);
    if (l->b.formula->max_width > 0)
        REJECT(l, s->value, PL_MALFORMED, "a kernel with lists cannot skip");
    if (pl_at(&l->b, test)->phase != PL_PROLOGUE)
        REJECT(l, s->value, PL_MALFORMED, "the condition of 'skip' may use scalars only");
    ir->skip = (int16_t)(ir->skip == PL_NONE ? test : pl_op2(&l->b, PL_OR, ir->skip, test));
}

static void assign(struct lowering *l, const struct pl_statement *s)
{
    struct pl_builder *b = &l->b;
    const struct pl_expr *target = s->target;
    int param = find_param(l, target);
    if (param == PL_NONE && find_let(l, target) != PL_NONE)
        REJECT(l, target, PL_MALFORMED, "'%.*s' is named by 'let', and cannot be assigned again",
               TEXT(target));
    if (param == PL_NONE)
        REJECT(l, target, PL_MALFORMED, "unknown name '%.*s'; 'let' makes a new one", TEXT(target));
    const struct pl_param *p = &b->formula->params[param];
    if (!p->writes)
        REJECT(l, target, PL_MALFORMED,
               "cannot write to '%s', which is an input; declare it 'inout'", p->name);

    int slot = find_slot(l, target, param), type = b->signature->types[param];
    int value = lower(l, s->value), kind = pl_at(b, value)->kind;
    if (kind == PL_CONDITION || (kind == PL_INDEX && type != 0))
        number(l, s->value); /* reports why it is none */
    char hint[100];
    if (kind == PL_COMPLEX && (p->real_only || (type != 0 && !pl_is_complex(type))))
        REJECT(l, target, PL_MISTYPED, "cannot store a complex value in '%s', which is real%s",
               p->name, complex_argument(l, hint));
    b->at = target->token.at;
    if (pl_is_complex(type))
        value = pl_as_complex(b, value);

    if (p->is_vector) {
        b->ir->stores[slot] = (int16_t)pl_in_pass(b, value, l->precision);
    } else if (pl_at(b, value)->phase == PL_PASS) {
        REJECT(l, target, PL_MALFORMED,
               "'%s' is a scalar, but this value differs for each element; reduce it", p->name);
    } else {
        b->ir->results[slot] = (int16_t)value;
    }
}

/* ---- The kernel ---- */

static void declare_slots(struct lowering *l)
{
    const struct pl_formula *f = l->b.formula;
    struct pl_ir *ir = l->b.ir;
    ir->facts.wide = l->b.signature->wide;
    ir->skip = PL_NONE;
    for (int i = 0; i < PL_MAX_SLOTS; i++)
        ir->stores[i] = ir->results[i] = PL_NONE;

    l->precision = PLAIT_F32;
    for (int i = 0; i < f->param_count; i++) {
        const struct pl_param *p = &f->params[i];
        int type = l->b.signature->types[i];
        int *count = p->is_vector ? &ir->facts.vector_count : &ir->facts.scalar_count;
        int entries = p->extent == PL_LIST ? l->b.signature->width : p->extent ? p->extent : 1;
        l->first_slot[i] = *count;
        for (int entry = 0; entry < entries; entry++)
            (p->is_vector ? ir->facts.vectors : ir->facts.scalars)[(*count)++] =
                (struct pl_slot){.param = (uint8_t)i,
                                 .entry = (uint8_t)entry,
                                 .type = (uint8_t)type,
                                 .reads = p->reads && !p->is_vector,
                                 .writes = p->writes};
        if (p->is_vector && pl_precision(type) == PLAIT_F64)
            l->precision = PLAIT_F64;
    }
    l->b.precision = l->precision;
}

/* An `inout` operand that the body leaves alone is only read. */
static void settle_output(struct lowering *l, struct pl_slot *slot, int16_t *value)
{
    const struct pl_param *p = &l->b.formula->params[slot->param];
    l->b.at = l->b.formula->places[slot->param];
    if (*value == PL_NONE && !p->reads)
        PL_REJECT(&l->b, PL_MALFORMED, "the output '%s' is never set", p->name);
    slot->writes = *value != PL_NONE;
    if (slot->writes && p->is_vector)
        *value = (int16_t)pl_in_pass(&l->b, *value, pl_precision(slot->type));
    if (slot->writes)
        slot->kind = pl_at(&l->b, *value)->kind;
}

static bool lower_kernel(struct lowering *l)
{
    if (setjmp(l->b.reporter.escape))
        return false;
    declare_slots(l);
    do {
        l->let_count = 0;
        for (const struct pl_statement *s = l->b.formula->body; s; s = s->next)
            (s->kind == STATEMENT_LET ? let : s->kind == STATEMENT_SKIP ? skip : assign)(l, s);
    } while (++l->member < l->b.signature->width);

    struct pl_ir *ir = l->b.ir;
    for (int v = 0; v < ir->facts.vector_count; v++)
        settle_output(l, &ir->facts.vectors[v], &ir->stores[v]);
    for (int s = 0; s < ir->facts.scalar_count; s++)
        settle_output(l, &ir->facts.scalars[s], &ir->results[s]);
    pl_finish_ir(ir);
    return true;
}

struct pl_ir *pl_lower(const struct pl_formula *formula, const struct pl_signature *signature,
                       struct pl_diagnostic *error)
{
    struct lowering *l = calloc(1, sizeof *l);
    struct pl_ir *draft = calloc(1, sizeof *draft + PL_MAX_NODES * sizeof *draft->nodes),
                 *ir = NULL;
    *error = (struct pl_diagnostic){PL_NO_MEMORY, "out of memory"};
    if (l && draft) {
        l->b.reporter.source = formula->source;
        l->b.reporter.error = error;
        l->b.formula = formula;
        l->b.signature = signature;
        l->b.ir = draft;
        if (lower_kernel(l)) {
            size_t size = sizeof *ir + (size_t)draft->node_count * sizeof *ir->nodes;
            ir = malloc(size);
            if (ir)
                memcpy(ir, draft, size);
        }
    }
    free(draft);
    free(l);
    return ir;
}

bool pl_validate(const struct pl_formula *formula, struct pl_diagnostic *error)
{
    /* Real operands first; if the types are at fault, complex ones; then complex outputs alone. */
    for (int attempt = 0; attempt < 3; attempt++) {
        struct pl_signature signature =
            pl_uniform_signature(formula->params, formula->param_count,
                                 attempt == 0 ? PLAIT_F64 : PLAIT_C64, formula->max_width);
        for (int i = 0; i < formula->param_count && attempt == 2; i++)
            if (!formula->params[i].writes)
                signature.types[i] = PLAIT_F64;
        struct pl_diagnostic found;
        struct pl_ir *ir = pl_lower(formula, &signature, &found);
        free(ir);
        if (ir)
            return true;
        if (attempt == 0 || found.kind != PL_MISTYPED)
            *error = found;
        if (found.kind != PL_MISTYPED)
            break;
    }
    return false;
}
