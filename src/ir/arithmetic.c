/* Real and complex arithmetic in terms of lane operations. With complex.c, this file decides every
 * rounding. */
#include "ir/build.h"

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

int pl_add_lanes(struct pl_builder *b, int x)
{
    return pl_complex(b, x) ? pl_op1(b, PL_RE, pl_op2(b, PL_ADD, x, pl_op1(b, PL_SWAP, x))) : x;
}

int pl_abs1(struct pl_builder *b, int x)
{
    return pl_add_lanes(b, pl_op1(b, PL_ABS, x));
}

int pl_abs2(struct pl_builder *b, int x)
{
    return pl_add_lanes(b, pl_op2(b, PL_MUL, x, x));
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

int pl_clamp_to_integer(struct pl_builder *b, int x, int type)
{
    int most = pl_constant(b, type == PLAIT_I32 ? 0x1p31 - 1 : 0x1p63 - 1024);
    int least = pl_op1(b, PL_NEG, pl_constant(b, type == PLAIT_I32 ? 0x1p31 : 0x1p63));
    int is_number = pl_op2(b, PL_EQ, x, x);
    x = pl_op3(b, PL_SELECT, is_number, x, pl_constant(b, 0));
    return pl_op2(b, PL_MIN, pl_op2(b, PL_MAX, x, least), most);
}
