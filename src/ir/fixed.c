/* Block fixed point, as a formula around the formula: a site's integers are scaled as they are
 * loaded, and get a new scale before they are stored. docs/reference/sites.md defines each
 * rounding. All of it is in f32 and fuses nothing, so it has the same bits on every device. */
#include "ir/build.h"

#include <float.h>
#include <math.h>

static int load_scale(struct pl_builder *b, int slot)
{
    return pl_leaf(b, (struct pl_node){.op = PL_LOAD,
                                       .phase = PL_PASS,
                                       .precision = PLAIT_F32,
                                       .index = b->ir->facts.vectors[slot].companion});
}

int pl_from_fixed(struct pl_builder *b, int slot, int integer)
{
    const int outer = b->precision;
    b->precision = PLAIT_F32;
    const int value = pl_op2(b, PL_MUL, integer, load_scale(b, slot));
    b->precision = outer;
    return value;
}

/* The slot of the same type whose site the values are, unchanged; or PL_NONE. */
static int find_original(struct pl_builder *b, int slot, const int *values)
{
    const struct pl_slot *slots = b->ir->facts.vectors;
    const struct pl_node *first = pl_at(b, values[0]);
    if (first->op != PL_MUL || pl_at(b, first->args[0])->op != PL_LOAD)
        return PL_NONE;
    const int from = pl_at(b, first->args[0])->index;
    bool is_same =
        slots[from].type == slots[slot].type && slots[from].components == slots[slot].components;
    for (int c = 0; c < slots[slot].components && is_same; c++)
        is_same = values[c] == pl_load_component(b, from, c);
    return is_same ? from : PL_NONE;
}

/* Joins the sizes of all parts with `op`, in a tree, as a chain would keep a core waiting. */
static int join_sizes(struct pl_builder *b, enum pl_op op, const int *values, int count)
{
    if (count == 1)
        return pl_op1(b, PL_ABS, *values);
    const int first = join_sizes(b, op, values, count / 2);
    return pl_op2(b, op, first, join_sizes(b, op, values + count / 2, count - count / 2));
}

/* Gives the scale, and turns the values into what only has to be rounded. */
static int quantize(struct pl_builder *b, int *values, int count, int most)
{
    const int zero = pl_constant(b, 0), one = pl_constant(b, 1);
    int largest = join_sizes(b, PL_MAX, values, count);
    if (pl_complex(b, largest))
        largest = pl_re(b, pl_op2(b, PL_MAX, largest, pl_op1(b, PL_SWAP, largest)));
    /* A maximum may pass over a NaN, but a sum keeps it. */
    const int sum = pl_add_lanes(b, join_sizes(b, PL_ADD, values, count));
    const int is_number = pl_op2(b, PL_EQ, sum, sum);
    const int is_finite =
        pl_op2(b, PL_AND, is_number, pl_op2(b, PL_LT, largest, pl_constant(b, INFINITY)));
    const int scale = pl_op2(b, PL_DIV, largest, pl_constant(b, most));
    const int is_usable =
        pl_op2(b, PL_AND, is_finite, pl_op2(b, PL_LE, pl_constant(b, FLT_MIN), scale));
    const int factor = pl_op2(b, PL_DIV, one, pl_op3(b, PL_SELECT, is_usable, scale, one));
    const int zero_or_nan = pl_op2(b, PL_MUL, pl_op3(b, PL_SELECT, is_finite, zero, sum), zero);
    const int stored = pl_op3(b, PL_SELECT, is_usable, scale, zero_or_nan);
    for (int c = 0; c < count; c++)
        values[c] = pl_op2(b, PL_MUL, pl_op3(b, PL_SELECT, is_usable, values[c], zero), factor);
    return stored;
}

void pl_to_fixed(struct pl_builder *b, int slot, int *values)
{
    const struct pl_slot *own = &b->ir->facts.vectors[slot];
    const int outer = b->precision, count = own->components;
    b->precision = PLAIT_F32;
    for (int c = 0; c < count; c++)
        values[c] = values[c] == PL_NONE ? pl_load_component(b, slot, c)
                                         : pl_in_pass(b, values[c], PLAIT_F32);
    const int original = find_original(b, slot, values);
    for (int c = 0; c < count && original != PL_NONE; c++)
        values[c] = pl_at(b, values[c])->args[0];
    const int most = pl_part_type(own->type) == PLAIT_Q16 ? INT16_MAX : INT8_MAX;
    b->ir->stores[own->companion] =
        (int16_t)(original != PL_NONE ? load_scale(b, original) : quantize(b, values, count, most));
    b->ir->facts.vectors[own->companion].writes = true;
    b->precision = outer;
}
