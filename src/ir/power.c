/* Powers. One with a small constant exponent is multiplied out. */
#include "ir/lower.h"

#include <math.h>

/* The value of a short calculation on numbers, such as `gamma - 1`; else NaN. */
static double known_value(const struct pl_builder *b, int value, int depth)
{
    const struct pl_node *node = pl_at(b, value);
    double x[3] = {0}, result;
    if (node->phase != PL_PROLOGUE || node->kind != PL_REAL || depth == 0)
        return NAN;
    for (int i = 0; i < 3 && node->args[i] != PL_NONE; i++)
        if (isnan(x[i] = known_value(b, node->args[i], depth - 1)))
            return NAN;
    switch (node->op) {
    case PL_CONST: result = node->value; break;
    case PL_NEG: result = -x[0]; break;
    case PL_ADD: result = x[0] + x[1]; break;
    case PL_SUB: result = x[0] - x[1]; break;
    case PL_MUL: result = x[0] * x[1]; break;
    case PL_DIV: result = x[1] != 0 ? x[0] / x[1] : NAN; break;
    case PL_FMA: result = fma(x[0], x[1], x[2]); break;
    default: return NAN;
    }
    /* Larger numbers could overflow here, and raise a flag in the user's program. */
    if (isnan(result) || fabs(result) > 0x1p30 || (result != 0 && fabs(result) < 0x1p-30))
        return NAN;
    return node->precision == PLAIT_F64 ? result : (float)result;
}

int pl_power(struct pl_builder *b, int x, int y)
{
    const double exponent = known_value(b, y, 6);
    if (exponent == 0)
        return pl_complex(b, x) ? pl_as_complex(b, pl_constant(b, 1)) : pl_constant(b, 1);
    if (exponent == 1)
        return x;
    if (exponent != 2 && exponent != 3 && exponent != 4)
        return pl_general_power(b, x, y);
    const int square = pl_multiply(b, x, x, PL_NONE);
    return exponent == 2 ? square : pl_multiply(b, square, exponent == 3 ? x : square, PL_NONE);
}
