/* The statements of a kernel that folds a list, for one pass (see lang/folds.c).
 *
 * A pass over a part of a long list lowers all statements too, for its own members. A carry that an
 * earlier round has found is loaded from a vector of the library's, and one that this round finds
 * is kept there. Outputs are stored only in the last round, so each pass sees the inputs unchanged,
 * and an element's bits do not depend on how the list is cut. What a pass does not need is dropped.
 */
#include "ir/lower.h"

#include <math.h>

static int slot_of(const struct lowering *l, int carry)
{
    return l->b.ir->facts.vector_count - l->b.formula->outline.carries + carry;
}

static bool is_found(const struct lowering *l, int carry)
{
    return l->b.formula->rounds[carry] < l->b.signature->round;
}

static bool is_sought(const struct lowering *l, int carry)
{
    return l->b.formula->rounds[carry] == l->b.signature->round;
}

/* Whether earlier passes have left something in its vector. */
static bool is_begun(const struct lowering *l, int carry)
{
    return is_found(l, carry) || (is_sought(l, carry) && l->b.signature->omit & PL_BEFORE_K);
}

/* The value in a carry's vector, which is of the same kind and precision as `model`. */
static int load(struct lowering *l, int carry, int model)
{
    const struct pl_node *node = pl_at(&l->b, model);
    return pl_leaf(&l->b, (struct pl_node){.op = PL_LOAD,
                                           .phase = PL_PASS,
                                           .kind = node->kind,
                                           .precision = node->precision,
                                           .index = (uint8_t)slot_of(l, carry)});
}

static void keep(struct lowering *l, int carry, int value)
{
    l->carries[carry] = (int16_t)(value + 1);
    if (!l->b.signature->round)
        return;
    const struct pl_node *node = pl_at(&l->b, value);
    struct pl_slot *slot = &l->b.ir->facts.vectors[slot_of(l, carry)];
    slot->type = node->kind != PL_COMPLEX       ? node->precision
                 : node->precision == PLAIT_F64 ? PLAIT_C64
                                                : PLAIT_C32;
    slot->writes = is_sought(l, carry);
    slot->kind = slot->writes ? node->kind : 0;
    l->b.ir->stores[slot_of(l, carry)] = (int16_t)(slot->writes ? value : PL_NONE);
}

/* ---- Folds ---- */

static int in_pass(struct lowering *l, const struct pl_expr *fold, int value)
{
    if (pl_at(&l->b, value)->phase == PL_EPILOGUE)
        REJECT(l, fold, PL_MALFORMED,
               "'%.*s' has a value for each element, so a reduction stands outside it, as in "
               "sum(total(v[k]))",
               TEXT(fold));
    l->b.at = fold->token.at;
    return value;
}

int pl_start_fold(struct lowering *l, const struct pl_expr *fold)
{
    struct pl_builder *b = &l->b;
    const int value = pl_constant(b, *fold->token.at == 't' ? 0 : INFINITY);
    return pl_in_pass(b, *fold->token.at == 'l' ? pl_op1(b, PL_NEG, value) : value, b->precision);
}

/* A product fuses, as in `+=`; and a NaN wins, as in max(x). */
int pl_fold_step(struct lowering *l, const struct pl_expr *fold, int value)
{
    struct pl_builder *b = &l->b;
    const struct pl_expr *e = fold->args[0];
    const bool adds = *fold->token.at == 't';
    if (adds && pl_is_product(e)) {
        int x = in_pass(l, fold, pl_lower_number(l, e->args[0]));
        return pl_multiply(b, x, in_pass(l, fold, pl_lower_number(l, e->args[1])), value);
    }
    int x = in_pass(l, fold, adds ? pl_lower_number(l, e) : pl_lower_real(l, e, fold));
    if (adds)
        return pl_add(b, PL_ADD, value, x);
    int extreme = pl_op2(b, *fold->token.at == 'l' ? PL_MAX : PL_MIN, x, value);
    return pl_op3(b, PL_SELECT, pl_op2(b, PL_EQ, x, x), extreme, x);
}

/* In a statement that uses a list, the fold is met for each member, and worked out for the first.
 */
int pl_lower_fold(struct lowering *l, const struct pl_expr *e)
{
    struct pl_builder *b = &l->b;
    if (l->carries[e->carry])
        return l->carries[e->carry] - 1;
    const int outer = l->k;
    int value = pl_start_fold(l, e);
    l->k = 0;
    if (is_begun(l, e->carry))
        value = load(l, e->carry, pl_fold_step(l, e, value));
    for (; l->k < b->signature->width && !is_found(l, e->carry); l->k++)
        value = pl_fold_step(l, e, value);
    l->k = outer;
    keep(l, e->carry, value);
    return value;
}

/* ---- Statements ---- */

static void build_up(struct lowering *l, const struct pl_statement *s)
{
    const int carry = s->carry - 1;
    int16_t *value = &l->b.ir->stores[l->first_slot[s->target->param]];
    if (is_begun(l, carry)) {
        pl_lower_statement(l, s);
        *value = (int16_t)load(l, carry, *value);
    }
    for (; l->k < l->b.signature->width && !is_found(l, carry); l->k++)
        pl_lower_statement(l, s);
    keep(l, carry, *value);
}

/* A list's members are stored in their own pass of the last round, and all else in its last. */
static void drop_stores(struct lowering *l, const struct pl_slot *slots, int16_t *values, int count)
{
    const struct pl_signature *signature = l->b.signature;
    for (int i = 0; i < count; i++)
        if (signature->round <= l->b.formula->outline.rounds ||
            (signature->omit & PL_AFTER_K && !l->b.formula->params[slots[i].param].list))
            values[i] = PL_NONE;
}

void pl_lower_with_folds(struct lowering *l)
{
    struct pl_ir *ir = l->b.ir;
    const int own_vectors = ir->facts.vector_count;
    if (l->b.signature->round)
        ir->facts.vector_count += l->b.formula->outline.carries;
    for (const struct pl_statement *s = l->b.formula->body; s; s = s->next) {
        l->k = 0;
        if (s->carry)
            build_up(l, s);
        else
            for (; l->k < (s->lists ? l->b.signature->width : 1); l->k++)
                pl_lower_statement(l, s);
    }
    if (l->b.signature->round) {
        drop_stores(l, ir->facts.vectors, ir->stores, own_vectors);
        drop_stores(l, ir->facts.scalars, ir->results, ir->facts.scalar_count);
    }
}
