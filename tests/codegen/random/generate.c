/* Grows a valid kernel from a seed. An operation whose bits the rules leave open stands alone on
 * the right of an output that is assigned once, so that the oracle can see its value and go on
 * exactly.
 */
#include "tree.h"

#include <assert.h>
#include <string.h>

/* What an expression may depend on, beside scalars. */
enum reach { SCALARS, ELEMENTS, RESULTS };

static struct tree *t;
static uint64_t state;
static int loop;
static bool ahead;

static int below(int limit)
{
    return (int)random_below(&state, limit);
}

#define ONE_OF(...) ((const int[]){__VA_ARGS__}[below(COUNT(((const int[]){__VA_ARGS__})))])

static struct node *node(enum op op, enum kind kind, const struct node *a, const struct node *b,
                         const struct node *c)
{
    assert(t->node_count < MOST_NODES);
    struct node *e = &t->nodes[t->node_count++];
    *e = (struct node){.op = op, .kind = kind, .spelling = below(12), .args = {a, b, c}};
    e->varies = op < SUM && ((a && a->varies) || (b && b->varies) || (c && c->varies));
    return e;
}

static const struct node *constant(double value)
{
    struct node *e = node(CONSTANT, REAL, NULL, NULL, NULL);
    e->constant = value;
    return e;
}

static const struct node *use(int symbol)
{
    struct node *e = node(SYMBOL, t->symbols[symbol].kind, NULL, NULL, NULL);
    e->symbol = symbol;
    e->varies = t->symbols[symbol].varies;
    return e;
}

static const struct node *leaf(enum kind kind, enum reach reach)
{
    for (int attempt = below(8) ? 0 : 30; attempt < 30; attempt++) {
        int i = below(t->symbol_count);
        const struct symbol *s = &t->symbols[i];
        if (s->readable && s->kind == kind && !(s->list & ~loop) &&
            (!s->varies || reach == ELEMENTS) && (!s->reduced || reach == RESULTS))
            return use(i);
    }
    if (kind != REAL) {
        const struct node *first = leaf(REAL, reach);
        return node(kind == COMPLEX ? PAIR : LT, kind, first, leaf(REAL, reach), NULL);
    }
    static const double constants[] = {0, 1, 2, 0.5, 0.1, 3, 1e-3, 1.7, 1.0 / 3};
    return below(12) ? constant(constants[below(COUNT(constants))])
                     : node(LENGTH, REAL, NULL, NULL, NULL);
}

static enum kind any_number(void)
{
    return below(type_is_complex(t->type) ? 2 : 12) ? REAL : COMPLEX;
}

/* The same operation as a function of the file's. */
static const struct node *as_call(const struct node *e)
{
    const struct node *args[3] = {0};
    for (int i = 0; i < 3 && e->args[i]; i++)
        args[i] = node(ARGUMENT, e->args[i]->kind, e->args[i], NULL, NULL);
    return node(CALL, e->kind, node(e->op, e->kind, args[0], args[1], args[2]), NULL, NULL);
}

static const struct node *expression(enum kind kind, enum reach reach, int depth)
{
    if (depth == 0 || below(7) == 0)
        return leaf(kind, reach);
    if (kind != CONDITION && below(12) == 0) {
        struct node *power = node(POWER, kind, expression(kind, reach, depth - 1), NULL, NULL);
        power->constant = below(5);
        power->varies &= power->constant > 0;
        return power;
    }
    enum op op = kind == CONDITION ? ONE_OF(OR, AND, NOT, EQ, NE, LT, LE, GT, GE)
                 : below(5) < 3    ? ONE_OF(ADD, ADD, SUB, SUB, MUL, MUL, MUL, DIV, NEG, CHOICE)
                 : kind == COMPLEX
                     ? ONE_OF(CONJ, CONJ, PAIR, MUL, LDEXP)
                     : ONE_OF(RE, IM, ABS, ABS1, ABS2, SQRT, FLOOR, CEIL, MIN, MAX, LOGB, LDEXP);
    enum kind kinds[3] = {kind, kind, kind};
    int count = 1, other = below(2);
    if (op == ADD || op == SUB || op == MUL || op == CHOICE) {
        count = op == CHOICE ? 3 : 2;
        kinds[count - 1 - other] = kind == COMPLEX && below(3) ? COMPLEX : REAL;
        kinds[0] = op == CHOICE ? CONDITION : kinds[0];
    } else if (op == OR || op == AND || op == DIV || op == MIN || op == MAX) {
        count = 2;
        kinds[1] = op == DIV ? REAL : kind;
    } else if ((op >= EQ && op <= GE) || op == PAIR) {
        count = 2;
        for (int i = 0; i < 2; i++)
            kinds[i] = op == EQ || op == NE ? any_number() : REAL;
    } else if (op == RE || op == IM || op == ABS1 || op == ABS2) {
        kinds[0] = op == IM ? COMPLEX : any_number();
    }
    const struct node *args[3] = {0};
    for (int i = 0; i < count; i++)
        args[i] = expression(kinds[i], reach, depth - 1);
    if (op == SQRT && below(8))
        args[0] = node(ABS, REAL, args[0], NULL, NULL);
    if (op == LDEXP)
        args[1] = node(other ? NEG : FLOOR, REAL, constant(below(9)), NULL, NULL);
    const struct node *e = node(op, kind, args[0], args[1], args[2]);
    return below(8) ? e : as_call(e);
}

static int declare(struct symbol s)
{
    assert(t->symbol_count < MOST_SYMBOLS);
    s.readable = s.role != OUT && s.role != RESULT && s.role != INDEX;
    s.varies |= is_vector(&s);
    t->symbols[t->symbol_count] = s;
    return t->symbol_count++;
}

static int declare_operand(enum role role, int list, bool real)
{
    real |= !type_is_complex(t->type);
    return declare((struct symbol){.role = role,
                                   .kind = real ? REAL : COMPLEX,
                                   .type = role > INDEX ? 0
                                           : real       ? real_type(t->type)
                                                        : t->type,
                                   .qualifier = real && type_is_complex(t->type) ? "real " : "",
                                   .list = list});
}

static void add_statement(int kind, int target, const struct node *value)
{
    assert(t->statement_count < MOST_STATEMENTS);
    t->statements[t->statement_count++] = (struct statement){kind, target, loop, value};
    t->symbols[target].readable |= kind != SKIP;
}

/* An expression of elements. In a loop it uses a list, so that the statement belongs to the loop.
 */
static const struct node *element(enum kind kind)
{
    const struct node *e = expression(kind, ELEMENTS, 1 + below(3));
    if (!loop)
        return e;
    int i = 0;
    do
        i = below(t->symbol_count);
    while (!t->symbols[i].readable || !(t->symbols[i].list & (loop & J ? J : K)) ||
           t->symbols[i].list & ~loop);
    const struct node *member = use(i);
    if (member->kind != kind && kind == REAL)
        member = node(IM, REAL, member, NULL, NULL);
    return node(ONE_OF(ADD, SUB, MUL), kind, e, member, NULL);
}

static void assign(int target)
{
    const struct symbol *s = &t->symbols[target];
    const struct node *e = element(s->kind == COMPLEX && below(6) ? COMPLEX : REAL);
    if (!s->readable || below(3) == 0) {
        add_statement(ASSIGN, target, e);
        return;
    }
    enum op op = ONE_OF(ADD, ADD, SUB, MUL, e->kind == REAL ? DIV : SUB);
    add_statement(COMPOUND, target, node(op, s->kind, use(target), e, NULL));
}

static void assign_any(void)
{
    for (int attempt = 0; attempt < 50; attempt++) {
        int i = below(t->symbol_count);
        const struct symbol *s = &t->symbols[i];
        if ((s->role == OUT || s->role == INOUT) && !s->frozen && !(s->list & ~loop) &&
            (s->list || !loop || t->lists == K)) {
            assign(i);
            return;
        }
    }
}

static void name(const struct node *e)
{
    add_statement(NAME, declare((struct symbol){.role = LET, .kind = e->kind, .varies = e->varies}),
                  e);
}

static void approximate(void)
{
    bool complex = type_is_complex(t->type);
    enum op op = complex && below(4) ? ONE_OF(MODULUS, QUOTIENT) : EXP + below(POW - EXP + 1);
    const struct node *a = element(op <= QUOTIENT ? COMPLEX : REAL);
    const struct node *b = op == QUOTIENT || op >= ATAN2 ? element(a->kind) : NULL;
    if (!a->varies)
        return;
    int target = declare_operand(OUT, 0, op != QUOTIENT);
    t->symbols[target].frozen = true;
    t->has_maths |= op >= EXP;
    add_statement(ASSIGN, target, node(op, t->symbols[target].kind, a, b, NULL));
}

static enum op any_reduction(void)
{
    return below(3) ? SUM + below(ALL - SUM + 1) : SUM;
}

static void reduce(enum op op)
{
    enum kind kind = op <= NORM ? any_number() : REAL;
    const struct node *a = element(kind), *b = op == ATMAX || op == ATMIN ? element(REAL) : NULL;
    if (op >= HOW_MANY)
        a = node(ONE_OF(LT, GE, NE), CONDITION, a, leaf(REAL, ELEMENTS), NULL);
    bool position = op == ARGMAX || op == ARGMIN;
    kind = op == SUM ? kind : REAL;
    int target = declare((struct symbol){.role = RESULT,
                                         .kind = kind,
                                         .type = position ? PLAIT_I64 : 0,
                                         .list = loop,
                                         .reduced = true});
    add_statement(ASSIGN, target, node(op, kind, a, b, NULL));
    t->symbols[target].readable = !position && !loop;
}

static void straight_statements(int count, bool exact_storage)
{
    while (count-- > 0) {
        int what = below(8);
        if (what < 2)
            name(expression(below(4) ? any_number() : CONDITION, ELEMENTS, 2));
        else if (what < 4)
            reduce(any_reduction());
        else if (what == 4 && exact_storage)
            approximate();
        else
            assign_any();
    }
}

static bool reads_output(const struct node *e)
{
    if (!e || e->op != SYMBOL)
        return e &&
               (reads_output(e->args[0]) || reads_output(e->args[1]) || reads_output(e->args[2]));
    return t->symbols[e->symbol].role == OUT || t->symbols[e->symbol].role == INOUT;
}

static void loops(void)
{
    int total =
        t->lists == K && below(2)
            ? declare((struct symbol){.role = RESULT, .qualifier = "real ", .reduced = true})
            : -1;
    if (total >= 0)
        add_statement(ASSIGN, total, constant(0));
    int outer = t->symbol_count;
    loop = K;
    const struct node *named = element(any_number());
    if (below(2) && !(t->lists & J && reads_output(named)))
        name(named);
    int output = declare_operand(ONE_OF(OUT, INOUT), K, false);
    assign(output);
    if (t->lists & J) {
        loop = K | J;
        assign(output);
        loop = K;
    }
    for (int count = below(3); count > 0; count--)
        assign_any();
    if (below(2))
        reduce(any_reduction());
    if (total >= 0)
        add_statement(GATHER, total, node(SUM, REAL, element(REAL), NULL, NULL));
    for (int i = outer; i < t->symbol_count; i++)
        t->symbols[i].readable = false;
    loop = 0;
}

static const struct node *fold(void)
{
    enum op op = ONE_OF(TOTAL, TOTAL, FOLD_MAX, FOLD_MIN);
    enum kind kind = op == TOTAL ? any_number() : REAL;
    loop = K;
    struct node *e = node(op, kind, element(kind), NULL, NULL);
    e->varies = true;
    loop = 0;
    return e;
}

/* Each loop follows a fold, and assigns either to one vector or only to lists. */
static void folds(void)
{
    t->folds = true;
    for (int count = 1 + below(ahead ? 1 : 3); count > 0; count--) {
        name(fold());
        const int what = below(4);
        loop = what < 3 ? K : 0;
        if (what == 0) {
            assign(declare_operand(INOUT, 0, false));
        } else if (what < 3) {
            assign(declare_operand(ONE_OF(OUT, INOUT), K, false));
            if (what == 2)
                reduce(any_reduction());
        }
        loop = 0;
    }
    const struct node *folded = fold();
    const struct node *e = node(ADD, folded->kind, element(REAL), folded, NULL);
    if (e->kind == REAL || type_is_complex(t->type))
        add_statement(ASSIGN, declare_operand(OUT, 0, false), e);
    else
        assign(declare_operand(OUT, 0, false));
}

/* Between the passes of a loop an output is rounded, so with lists it must lose nothing by that. */
static void declare_vectors(void)
{
    declare_operand(IN, t->lists ? K : 0, false);
    for (int count = 1 + below(3); count > 0; count--) {
        struct symbol *s = &t->symbols[declare_operand(ONE_OF(IN, INOUT, INOUT), 0, !below(4))];
        if (ahead || t->lists || below(3))
            continue;
        s->type = PLAIT_F16 + below(PLAIT_I64);
        s->kind = type_is_complex(s->type) ? COMPLEX : REAL;
        s->qualifier = s->type >= PLAIT_I32 ? "integer " : "any ";
        if (type_is_double(s->type) || s->type >= PLAIT_I32)
            t->precision = PLAIT_F64;
    }
    if (t->lists & J) {
        declare_operand(IN, J, false);
        declare_operand(SCALAR, K | J, false);
    } else if (t->lists) {
        declare_operand(SCALAR, K, false);
    } else if (!ahead && below(6) == 0) {
        int via = 1 + declare((struct symbol){
                          .role = INDEX, .type = ONE_OF(PLAIT_I32, PLAIT_I64), .qualifier = ""});
        t->symbols[declare_operand(IN, 0, false)].via = via;
    }
}

void generate(struct tree *tree, uint64_t seed, bool for_ahead)
{
    t = memset(tree, 0, sizeof *tree);
    t->seed = state = seed;
    ahead = for_ahead;
    /* CMakeLists.txt has the spellings of these signatures, in this order. */
    static const struct {
        plait_type type;
        bool widen;
    } signatures[] = {{PLAIT_F32, false}, {PLAIT_F64, false}, {PLAIT_C32, false},
                      {PLAIT_C64, false}, {PLAIT_F32, true},  {PLAIT_C32, true},
                      {PLAIT_F64, false}, {PLAIT_C64, false}, {PLAIT_F16, false},
                      {PLAIT_CBF16, true}};
    bool widen = signatures[seed % COUNT(signatures)].widen;
    t->type = signatures[seed % COUNT(signatures)].type;
    if (real_type(t->type) >= PLAIT_F32)
        t->lists = ONE_OF(0, 0, 0, 0, K, K, K | J);
    else if (!ahead)
        t->type = ONE_OF(PLAIT_F16, PLAIT_BF16, PLAIT_C16, PLAIT_CBF16);
    t->precision = type_is_double(t->type) ? PLAIT_F64 : PLAIT_F32;
    declare_vectors();
    for (int count = below(3); count > 0; count--)
        declare_operand(SCALAR, 0, !below(3));
    if (below(2))
        name(expression(any_number(), SCALARS, 3));
    if (below(4) == 0) {
        int factor = declare_operand(SCALAR, 0, true);
        add_statement(SKIP, 0,
                      node(LT, CONDITION, use(factor), expression(REAL, SCALARS, 1), NULL));
    }

    bool exact_storage = real_type(t->type) == t->precision;
    if (t->lists) {
        if (below(2))
            assign_any();
        if (below(3) == 0)
            reduce(any_reduction());
        if (t->lists == K && below(2))
            folds();
        else
            loops();
        straight_statements(below(3), false);
    } else {
        straight_statements(below(5), exact_storage);
        assign(declare_operand(ONE_OF(OUT, INOUT), 0, false));
        straight_statements(below(5), exact_storage);
    }
    /* It takes a result to widen the reductions. */
    t->wide = widen ? PLAIT_F64 : t->precision;
    if (widen)
        reduce(SUM);
    if (!t->lists && below(2)) {
        enum kind kind = any_number();
        const struct node *e = expression(kind, RESULTS, 3);
        add_statement(ASSIGN,
                      kind == REAL && below(2)
                          ? declare_operand(INOUT_SCALAR, 0, true)
                          : declare((struct symbol){.role = RESULT, .kind = kind}),
                      e);
    }
}
