/* Lowers `shift` and `position(d)`, which lang/axes.c has checked. A neighbour is one more vector,
 * and a coordinate is worked out from the element's number and some more scalars. The planner
 * supplies both (core/rows.c). */
#include "ir/lower.h"

static bool is_behind(const struct pl_axes *axes, const struct pl_slot *a, const struct pl_slot *b)
{
    for (int d = PL_MAX_AXES - 1; d >= 0 && pl_is_beside(a, b); d--) {
        const int own = a->shift ? axes->shifts[a->shift - 1].by[d] : 0;
        const int other = b->shift ? axes->shifts[b->shift - 1].by[d] : 0;
        if (own != other)
            return own < other;
    }
    return false;
}

void pl_declare_axes(struct lowering *l)
{
    const struct pl_axes *axes = &l->b.formula->axes;
    struct pl_facts *facts = &l->b.ir->facts;
    for (int i = 0, own = facts->vector_count; i < axes->shift_count; i++) {
        for (int x = 0; x < own; x++) {
            if (facts->vectors[x].param != axes->shifts[i].param)
                continue;
            facts->vectors[facts->vector_count] = facts->vectors[x];
            facts->vectors[facts->vector_count++].shift = (uint8_t)(1 + i);
        }
    }
    for (int x = 0; x < facts->vector_count && axes->shift_count; x++)
        for (int other = 0; other < facts->vector_count; other++)
            facts->vectors[x].trails |= is_behind(axes, &facts->vectors[x], &facts->vectors[other]);
    int vector = 0;
    while (vector + 1 < l->b.formula->param_count && !l->b.formula->params[vector].is_vector)
        vector++;
    for (int d = 0; d <= axes->coordinates && axes->coordinates; d++)
        facts->scalars[facts->scalar_count++] =
            (struct pl_slot){.param = (uint8_t)vector,
                             .type = PLAIT_F64,
                             .measure = (uint8_t)(d == 0 ? PL_ORIGIN : PL_EXTENT + d - 1)};
}

static int whole_number(struct lowering *l, const struct pl_expr *e)
{
    const struct pl_node *node = pl_at(&l->b, pl_lower_number(l, e));
    int sign = 1;
    for (; node->op == PL_NEG; sign = -sign)
        node = pl_at(&l->b, node->args[0]);
    return sign * (int)node->value;
}

static int neighbour(struct lowering *l, const struct pl_expr *e)
{
    const struct pl_facts *facts = &l->b.ir->facts;
    struct pl_node load = *pl_at(&l->b, pl_lower_number(l, e->args[0]));
    const struct pl_slot *centre = &facts->vectors[load.index];
    struct pl_shift shift = {.param = centre->param};
    for (int d = 0; d + 1 < e->count; d++)
        shift.by[d] = whole_number(l, e->args[d + 1]);
    const int number = pl_find_shift(&l->b.formula->axes, &shift);
    while (!pl_is_beside(&facts->vectors[load.index], centre) ||
           facts->vectors[load.index].shift != number)
        load.index++;
    return pl_leaf(&l->b, load);
}

static int measure(struct pl_builder *b, int which)
{
    int s = 0;
    while (b->ir->facts.scalars[s].measure != which)
        s++;
    return pl_leaf(b,
                   (struct pl_node){.op = PL_SCALAR, .precision = PLAIT_F64, .index = (uint8_t)s});
}

/* A quotient of whole numbers below 2^53 never rounds up to the next one, so all this is exact. */
static int coordinate(struct lowering *l, const struct pl_expr *e)
{
    struct pl_builder *b = &l->b;
    const int axis = whole_number(l, e->args[0]);
    int number = pl_lower_word(l, e);
    number = pl_op2(b, PL_SUB, number, measure(b, PL_ORIGIN));
    for (int d = 0;; d++) {
        const int extent = measure(b, PL_EXTENT + d);
        const int rest = pl_op1(b, PL_FLOOR, pl_op2(b, PL_DIV, number, extent));
        if (d == axis)
            return pl_op2(b, PL_SUB, number, pl_op2(b, PL_MUL, rest, extent));
        number = rest;
    }
}

int pl_lower_along_axes(struct lowering *l, const struct pl_expr *e)
{
    return pl_token_is(e->token, "shift") ? neighbour(l, e) : coordinate(l, e);
}
