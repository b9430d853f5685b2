/* Signs, whole parts and remainders. They keep the sign of a zero, and raise no exception but for a
 * remainder that has no value. */
#include "ir/build.h"

int pl_sign(struct pl_builder *b, int x)
{
    int zero = pl_constant(b, 0), has_sign = pl_op2(b, PL_LT, zero, pl_op1(b, PL_ABS, x));
    return pl_op3(b, PL_SELECT, has_sign, pl_op2(b, PL_COPYSIGN, pl_constant(b, 1), x), x);
}

int pl_ceiling(struct pl_builder *b, int x)
{
    return pl_op1(b, PL_NEG, pl_op1(b, PL_FLOOR, pl_op1(b, PL_NEG, x)));
}

int pl_truncate(struct pl_builder *b, int x)
{
    return pl_op2(b, PL_COPYSIGN, pl_op1(b, PL_FLOOR, pl_op1(b, PL_ABS, x)), x);
}

/* Adding a whole half would round the number just below one half up to 1. */
int pl_round(struct pl_builder *b, int x)
{
    int almost_half = pl_constant(b, 0.5 - (pl_is_f64(b, x, x) ? 0x1p-54 : 0x1p-25));
    int raised = pl_op2(b, PL_ADD, pl_op1(b, PL_ABS, x), almost_half);
    return pl_op2(b, PL_COPYSIGN, pl_op1(b, PL_FLOOR, raised), x);
}

int pl_modulo(struct pl_builder *b, int x, int y)
{
    int rest = pl_function(b, PL_MATH_fmod, x, y);
    int is_right = pl_op2(b, PL_EQ, pl_op2(b, PL_COPYSIGN, rest, y), rest);
    int step = pl_op3(b, PL_SELECT, is_right, pl_constant(b, 0), y);
    return pl_op2(b, PL_COPYSIGN, pl_op2(b, PL_ADD, rest, step), y);
}
