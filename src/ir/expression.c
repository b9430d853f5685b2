/* Expressions to IR: types are checked, and names and operators become nodes. */
#include "ir/lower.h"
#include "lang/advice.h"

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

int pl_lower_real(struct lowering *l, const struct pl_expr *e, const struct pl_expr *user)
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
    } else if (index && !p->components) {
        REJECT(l, e, PL_MALFORMED, "'%s' is not an array or a list%s", p->name,
               pl_index_advice(l->b.formula, e).s);
    }
    return l->first_slot[e->param] + (int)pl_entry(p, l->b.signature->width, k, l->j);
}

static int read_param(struct lowering *l, const struct pl_expr *e)
{
    const struct pl_param *p = &l->b.formula->params[e->param];
    if (p->is_index)
        REJECT(l, e, PL_MALFORMED, "'%s' is an index vector, not a number; write x[%s]", p->name,
               p->name);
    if (p->components)
        return pl_read_site(l, e);
    int slot = pl_find_slot(l, e), type = l->b.signature->types[e->param];
    int written = (p->is_vector ? l->b.ir->stores : l->b.ir->results)[slot];
    if (written != PL_NONE)
        return written;
    /* In a later pass over a list, an output holds what the earlier ones have left there. */
    bool is_left = l->b.signature->omit & (PL_BEFORE_K | PL_BEFORE_J) && !l->b.signature->round;
    if (!p->reads && !is_left)
        REJECT(l, e, PL_MALFORMED, "the output '%s' is read before it is set", p->name);
    if (p->is_vector && l->b.signature->components)
        return pl_load_component(&l->b, slot, l->b.site.component);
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
    int value = e->let ? pl_read_let(l, e) : pl_lower_word(l, e);
    if (e->args[0])
        REJECT(l, e, PL_MALFORMED, "'%.*s' is not an array or a list", TEXT(e));
    return value;
}

/* ---- Operators ---- */

/* In p + q and p - q, a q that is written as a product fuses; failing that, such a p does. */
static int add(struct lowering *l, const struct pl_expr *e)
{
    struct pl_builder *b = &l->b;
    const struct pl_expr *p = e->args[0], *q = e->args[1];
    bool minus = pl_token_is(e->token, "-"), right = pl_is_product(q),
         left = !right && pl_is_product(p);
    if ((pl_is_call(p, "argmax") || pl_is_call(p, "argmin")) && !minus &&
        pl_token_is(q->token, "1")) {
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

static bool compares(const struct pl_expr *e)
{
    return e->kind == EXPR_BINARY && strchr("=!<>", *e->token.at);
}

static int binary(struct lowering *l, const struct pl_expr *e)
{
    struct pl_builder *b = &l->b;
    char op = *e->token.at;
    if (op == '+' || op == '-')
        return add(l, e);

    if (compares(e) && compares(e->args[0])) {
        pl_lower_value(l, e->args[0]); /* its own errors come first */
        REJECT(l, e, PL_MALFORMED,
               "a condition is not a number, so comparisons do not chain; write 'a < b and b < c'");
    }
    bool logical = strchr("ao&|", op), ordered = op == '<' || op == '>';
    int args[2];
    for (int i = 0; i < 2; i++)
        args[i] = logical   ? pl_lower_condition(l, e->args[i])
                  : ordered ? pl_lower_real(l, e->args[i], e)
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
    default: return pl_op2(b, op == 'a' || op == '&' ? PL_AND : PL_OR, args[0], args[1]);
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
    case EXPR_CALL:
    case EXPR_POWER: return pl_lower_call(l, e);
    case EXPR_DEFINED: return pl_lower_defined(l, e);
    case EXPR_FOLD:
        return (l->b.formula->outline.has_sites ? pl_lower_site_fold : pl_lower_fold)(l, e);
    case EXPR_BINARY: return binary(l, e);
    case EXPR_CHOICE: return choice(l, e);
    default:
        return pl_token_is(e->token, "-")
                   ? pl_op1(&l->b, PL_NEG, pl_lower_number(l, e->args[0]))
                   : pl_op1(&l->b, PL_NOT, pl_lower_condition(l, e->args[0]));
    }
}
