/* Reductions: what the pass accumulates, and how the epilogue finishes the merged states. */
#include "ir/build.h"
#include "ir/state.h"

static int reduction(struct pl_builder *b, enum pl_reduce kind, int x, int y)
{
    struct pl_ir *ir = b->ir;
    if (ir->facts.vector_count == 0 && !b->formula->outline.lists)
        PL_REJECT(b, PL_MALFORMED, "a reduction needs a kernel with vectors");
    /* Until a site's last component any number will do, as what is made from it is dropped. */
    if (kind != PL_ARGMAX && pl_reduces_components(b) && !pl_join_terms(b, kind, &x, &y))
        return 0;
    x = pl_in_pass(b, x, b->signature->wide);
    y = y == PL_NONE ? y : pl_in_pass(b, y, b->signature->wide);

    int r = 0;
    for (; r < ir->facts.reduction_count; r++)
        if (ir->facts.reductions[r].kind == kind && ir->terms[r][0] == x && ir->terms[r][1] == y)
            return r;
    const int most = pl_is_block(&b->formula->outline, b->signature) ? PL_MAX_BLOCK_REDUCTIONS
                                                                     : PL_MAX_REDUCTIONS;
    if (r == most)
        PL_REJECT(b, PL_MALFORMED, "more than %d reductions", most);
    ir->facts.reductions[r].kind = (uint8_t)kind;
    ir->terms[r][0] = (int16_t)x;
    ir->terms[r][1] = (int16_t)y;
    return ir->facts.reduction_count++;
}

static int state(struct pl_builder *b, int r, int part)
{
    return pl_leaf(
        b, (struct pl_node){
               .op = PL_STATE, .phase = PL_EPILOGUE, .index = (uint8_t)r, .part = (uint8_t)part});
}

/* Sums each lane of x * y on its own, and combines the two sums with `op`. */
static int sum_lanes(struct pl_builder *b, enum pl_op op, int x, int y)
{
    int r = reduction(b, PL_SUM, x, y), first = state(b, r, 0);
    bool complex = pl_complex(b, x) || (y != PL_NONE && pl_complex(b, y));
    return complex ? pl_op2(b, op, first, state(b, r, 1)) : first;
}

int pl_sum(struct pl_builder *b, int x, int y)
{
    if (y == PL_NONE || !pl_complex(b, x) || !pl_complex(b, y))
        return sum_lanes(b, PL_PAIR, x, y);

    /* A complex product is summed as its four real ones, and a conjugate only changes their signs.
     */
    if (pl_at(b, y)->op == PL_CONJ && pl_at(b, x)->op != PL_CONJ)
        return pl_sum(b, y, x);
    bool conjugate = pl_at(b, x)->op == PL_CONJ;
    if (conjugate)
        x = pl_at(b, x)->args[0];
    int re = sum_lanes(b, conjugate ? PL_ADD : PL_SUB, x, y);
    int im = sum_lanes(b, conjugate ? PL_SUB : PL_ADD, x, pl_op1(b, PL_SWAP, y));
    return pl_op2(b, PL_PAIR, re, im);
}

int pl_sum_abs1(struct pl_builder *b, int x)
{
    return sum_lanes(b, PL_ADD, pl_op1(b, PL_ABS, x), PL_NONE);
}

int pl_sum_abs2(struct pl_builder *b, int x)
{
    return sum_lanes(b, PL_ADD, x, x);
}

static int times(struct pl_builder *b, int x, int scale)
{
    return pl_op2(b, PL_MUL, x, scale);
}

/* The three sums are brought to the scale of the one that matters. Scales are chosen before they
 * are applied, so that ordinary input raises no overflow or underflow. */
int pl_norm(struct pl_builder *b, int x)
{
    int r = reduction(b, PL_NORM, x, PL_NONE);
    struct pl_norm_range range = pl_norm_range(b->signature->wide == PLAIT_F64);
    int middle = state(b, r, PL_NORM_MIDDLE), small = state(b, r, PL_NORM_SMALL);
    int big = state(b, r, PL_NORM_BIG), zero = pl_constant(b, 0), one = pl_constant(b, 1);
    int up = pl_constant(b, range.up), down = pl_constant(b, 1 / range.up);

    int is_big = pl_op2(b, PL_LT, zero, big), is_small = pl_op2(b, PL_LT, zero, small);
    int raisable = pl_op2(b, PL_LE, middle, pl_constant(b, range.small));
    is_small = pl_op2(b, PL_AND, is_small, raisable);
    int scale = pl_choose(b, is_big, down, pl_choose(b, is_small, up, one));
    int unscale = pl_choose(b, is_big, up, pl_choose(b, is_small, down, one));
    int lowered = times(b, times(b, small, down), down);
    int rest = pl_choose(b, is_big, big, pl_choose(b, is_small, small, lowered));
    int total = pl_op2(b, PL_ADD, times(b, times(b, middle, scale), scale), rest);
    return times(b, pl_op1(b, PL_SQRT, total), unscale);
}

int pl_squares_of_norm(const struct pl_ir *ir, int node)
{
    static const uint8_t path[] = {PL_MUL, PL_SQRT, PL_ADD, PL_MUL, PL_MUL};
    for (size_t i = 0; i < sizeof path; node = ir->nodes[node].args[0], i++)
        if (ir->nodes[node].op != path[i])
            return PL_NONE;
    const struct pl_node *end = &ir->nodes[node];
    return end->op == PL_STATE && ir->facts.reductions[end->index].kind == PL_NORM ? node : PL_NONE;
}

/* Adding zero gives every zero one sign, whichever came first. */
int pl_maximum(struct pl_builder *b, int x)
{
    int largest = state(b, reduction(b, PL_LARGEST, x, PL_NONE), 0);
    return pl_op2(b, PL_ADD, largest, pl_constant(b, 0));
}

int pl_minimum(struct pl_builder *b, int x)
{
    int largest = state(b, reduction(b, PL_LARGEST, pl_op1(b, PL_NEG, x), PL_NONE), 0);
    return pl_op2(b, PL_SUB, pl_constant(b, 0), largest);
}

/* A NaN wins in the first place of the whole vector, and a rank cannot know if that is its own. So
 * it seeks the largest number and the first NaN apart, and the merge of all ranks decides. */
static int argmax_across(struct pl_builder *b, int x, int carried)
{
    int is_number = pl_op2(b, PL_EQ, x, x), zero = pl_constant(b, 0), one = pl_constant(b, 1);
    int lowest = pl_op1(b, PL_NEG, pl_constant(b, INFINITY));
    int r = reduction(b, PL_ARGMAX, pl_op3(b, PL_SELECT, is_number, x, lowest), carried);
    int nan = reduction(b, PL_ARGMAX, pl_op3(b, PL_SELECT, is_number, zero, one), carried);
    b->ir->facts.reductions[r].first_nan = (uint8_t)(1 + nan);
    return r;
}

int pl_argmax(struct pl_builder *b, int x, int carried)
{
    const bool seeks_position = carried == PL_NONE;
    const int components = pl_reduces_components(b) ? b->site.count : 0;
    const int r = components && !pl_join_terms(b, PL_ARGMAX, &x, &carried) ? 0
                  : b->signature->across ? argmax_across(b, x, carried)
                                         : reduction(b, PL_ARGMAX, x, carried);
    if (!seeks_position)
        return state(b, r, 1);
    return pl_leaf(b, (struct pl_node){.op = PL_POSITION,
                                       .phase = PL_EPILOGUE,
                                       .kind = PL_INDEX,
                                       .index = (uint8_t)r,
                                       .value = components});
}

int pl_argmin(struct pl_builder *b, int x, int carried)
{
    return pl_argmax(b, pl_op1(b, PL_NEG, x), carried);
}
