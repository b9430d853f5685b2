/* Real and complex arithmetic in terms of lane operations. This file decides every rounding. */
#include "ir/build.h"
#include "ir/state.h"

int pl_as_complex(struct pl_builder *b, int x)
{
    return pl_complex(b, x) ? x : pl_op2(b, PL_PAIR, x, pl_constant(b, 0));
}

int pl_re(struct pl_builder *b, int x)
{
    return pl_complex(b, x) ? pl_op1(b, PL_RE, x) : x;
}

int pl_im(struct pl_builder *b, int x)
{
    return pl_complex(b, x) ? pl_op1(b, PL_IM, x) : pl_constant(b, 0);
}

int pl_conj(struct pl_builder *b, int x)
{
    return pl_complex(b, x) ? pl_op1(b, PL_CONJ, x) : x;
}

/* The sum of the two lanes, which is real. */
static int add_lanes(struct pl_builder *b, int x)
{
    return pl_complex(b, x) ? pl_op1(b, PL_RE, pl_op2(b, PL_ADD, x, pl_op1(b, PL_SWAP, x))) : x;
}

int pl_abs1(struct pl_builder *b, int x)
{
    return add_lanes(b, pl_op1(b, PL_ABS, x));
}

int pl_abs2(struct pl_builder *b, int x)
{
    return add_lanes(b, pl_op2(b, PL_MUL, x, x));
}

static int larger_part(struct pl_builder *b, int z)
{
    int size = pl_op1(b, PL_ABS, z);
    int re = pl_re(b, size);
    return pl_op2(b, PL_MAX, re, pl_im(b, size));
}

int pl_abs(struct pl_builder *b, int x)
{
    if (!pl_complex(b, x))
        return pl_op1(b, PL_ABS, x);
    /* A power of two keeps the squares in range. */
    bool in_pass = pl_at(b, x)->phase == PL_PASS;
    int precision = in_pass ? b->precision : b->signature->wide;
    struct pl_norm_range range = pl_norm_range(precision == PLAIT_F64);
    int size = larger_part(b, x);
    int small = pl_op2(b, PL_LT, size, pl_constant(b, range.small));
    int big = pl_op2(b, PL_LT, pl_constant(b, range.big), size);
    int up = pl_constant(b, range.up), down = pl_constant(b, 1 / range.up);
    int scale = pl_op3(b, PL_SELECT, big, down, pl_constant(b, 1));
    scale = pl_op3(b, PL_SELECT, small, up, scale);
    int root = pl_op1(b, PL_SQRT, pl_abs2(b, pl_op2(b, PL_MUL, x, scale)));
    int unscale = pl_op3(b, PL_SELECT, big, up, pl_constant(b, 1));
    return pl_op2(b, PL_MUL, root, pl_op3(b, PL_SELECT, small, down, unscale));
}

/* Makes a real value complex if the other is. */
static void match(struct pl_builder *b, int *x, int *y)
{
    if (pl_complex(b, *x) || pl_complex(b, *y)) {
        *x = pl_as_complex(b, *x);
        *y = pl_as_complex(b, *y);
    }
}

int pl_add(struct pl_builder *b, enum pl_op op, int x, int y)
{
    match(b, &x, &y);
    return pl_op2(b, op, x, y);
}

int pl_multiply(struct pl_builder *b, int x, int y, int addend)
{
    bool complex = pl_complex(b, x) || pl_complex(b, y);
    if (addend != PL_NONE && !complex && pl_complex(b, addend)) {
        int re = pl_op3(b, PL_FMA, x, y, pl_re(b, addend));
        int im = pl_im(b, addend);
        return pl_op2(b, PL_PAIR, re, pl_op2(b, PL_ADD, im, pl_constant(b, 0)));
    }
    bool both = pl_complex(b, x) && pl_complex(b, y);
    int first = both ? pl_re(b, x) : x;
    int sum = addend == PL_NONE
                  ? pl_op2(b, PL_MUL, first, y)
                  : pl_op3(b, PL_FMA, first, y, complex ? pl_as_complex(b, addend) : addend);
    if (!both)
        return sum;
    int cross = pl_op1(b, PL_NEG, pl_op1(b, PL_CONJ, pl_im(b, x))); /* (-x.im, x.im) */
    return pl_op3(b, PL_FMA, cross, pl_op1(b, PL_SWAP, y), sum);
}

int pl_divide(struct pl_builder *b, int x, int y)
{
    if (!pl_complex(b, y))
        return pl_op2(b, PL_DIV, x, y);
    int size = larger_part(b, y);
    int unit = pl_op2(b, PL_DIV, y, size);
    int inverse = pl_conj(b, unit);
    inverse = pl_op2(b, PL_DIV, inverse, pl_abs2(b, unit));
    return pl_multiply(b, inverse, pl_op2(b, PL_DIV, x, size), PL_NONE);
}

int pl_equal(struct pl_builder *b, int x, int y)
{
    int part = pl_re(b, x);
    int same = pl_op2(b, PL_EQ, part, pl_re(b, y));
    if (!pl_complex(b, x) && !pl_complex(b, y))
        return same;
    part = pl_im(b, x);
    return pl_op2(b, PL_AND, same, pl_op2(b, PL_EQ, part, pl_im(b, y)));
}

int pl_choose(struct pl_builder *b, int condition, int x, int y)
{
    if (pl_at(b, condition)->op != PL_CONST)
        match(b, &x, &y);
    return pl_op3(b, PL_SELECT, condition, x, y);
}

int pl_exponential(struct pl_builder *b, int x)
{
    int size = pl_function(b, PL_MATH_exp, pl_re(b, x), PL_NONE);
    if (!pl_complex(b, x))
        return size;
    /* On the real axis the imaginary part stays zero, even if the size is infinite. */
    int angle = pl_im(b, x), on_axis = pl_op2(b, PL_EQ, angle, pl_constant(b, 0));
    int re = pl_op2(b, PL_MUL, size, pl_function(b, PL_MATH_cos, angle, PL_NONE));
    int im = pl_op2(b, PL_MUL, size, pl_function(b, PL_MATH_sin, angle, PL_NONE));
    return pl_op2(b, PL_PAIR, re, pl_op3(b, PL_SELECT, on_axis, angle, im));
}

int pl_logarithm(struct pl_builder *b, int x)
{
    if (!pl_complex(b, x))
        return pl_function(b, PL_MATH_log, x, PL_NONE);
    int re = pl_re(b, x), angle = pl_function(b, PL_MATH_atan2, pl_im(b, x), re);
    return pl_op2(b, PL_PAIR, pl_function(b, PL_MATH_log, pl_abs(b, x), PL_NONE), angle);
}

int pl_clamp_to_integer(struct pl_builder *b, int x, int type)
{
    int most = pl_constant(b, type == PLAIT_I32 ? 0x1p31 - 1 : 0x1p63 - 1024);
    int least = pl_op1(b, PL_NEG, pl_constant(b, type == PLAIT_I32 ? 0x1p31 : 0x1p63));
    int is_number = pl_op2(b, PL_EQ, x, x);
    x = pl_op3(b, PL_SELECT, is_number, x, pl_constant(b, 0));
    return pl_op2(b, PL_MIN, pl_op2(b, PL_MAX, x, least), most);
}
