/* The complex functions and the quotient. Each holds over the whole range of exponents, by scaling
 * with powers of two, and treats infinities as Annex G of C does. Arguments are chosen before an
 * operation and not results after it, so that ordinary numbers raise no exception.
 *
 * No call has two arguments that make nodes, as C leaves their order open. */
#include "ir/build.h"
#include "ir/state.h"

static int with(struct pl_builder *b, enum pl_op op, int x, double constant)
{
    return pl_op2(b, op, x, pl_constant(b, constant));
}

static int above(struct pl_builder *b, int x, double limit)
{
    return pl_op2(b, PL_LT, pl_constant(b, limit), x);
}

/* condition ? constant : x */
static int unless(struct pl_builder *b, int condition, double constant, int x)
{
    return pl_op3(b, PL_SELECT, condition, pl_constant(b, constant), x);
}

/* condition ? factor : 1 */
static int factor_if(struct pl_builder *b, int condition, double factor)
{
    return unless(b, condition, factor, pl_constant(b, 1));
}

static int times(struct pl_builder *b, int x, int factor)
{
    return pl_op2(b, PL_MUL, x, factor);
}

/* ---- Sizes ---- */

static int part_size(struct pl_builder *b, int z, enum pl_op part)
{
    return pl_op1(b, part, pl_op1(b, PL_ABS, z));
}

static int larger_part(struct pl_builder *b, int z)
{
    if (!pl_complex(b, z))
        return pl_op1(b, PL_ABS, z);
    int re = part_size(b, z, PL_RE), im = part_size(b, z, PL_IM);
    return pl_op3(b, PL_SELECT, pl_op2(b, PL_LT, im, re), re, im);
}

static int is_infinite_part(struct pl_builder *b, int z, enum pl_op part)
{
    return pl_rarely(b, with(b, PL_EQ, part_size(b, z, part), INFINITY));
}

/* One infinite part makes an infinity, even beside a NaN. */
int pl_is_infinite(struct pl_builder *b, int z)
{
    if (!pl_complex(b, z))
        return with(b, PL_EQ, pl_op1(b, PL_ABS, z), INFINITY);
    int re = is_infinite_part(b, z, PL_RE);
    return pl_op2(b, PL_OR, re, is_infinite_part(b, z, PL_IM));
}

int pl_is_nan(struct pl_builder *b, int z)
{
    return pl_op1(b, PL_NOT, pl_equal(b, z, z));
}

int pl_is_finite(struct pl_builder *b, int z)
{
    if (!pl_complex(b, z))
        return with(b, PL_LT, pl_op1(b, PL_ABS, z), INFINITY);
    int re = with(b, PL_LT, part_size(b, z, PL_RE), INFINITY);
    return pl_op2(b, PL_AND, re, with(b, PL_LT, part_size(b, z, PL_IM), INFINITY));
}

/* z, brought to where its squares are in range: times `up` if small, and divided by it if big. */
struct scaled {
    int z, factor, is_small, is_big;
    double up;
};

static struct scaled scale_by(struct pl_builder *b, int z, int size)
{
    const struct pl_norm_range range = pl_norm_range(pl_is_f64(b, size, size));
    int is_small = with(b, PL_LT, size, range.small); /* but zero needs no scale, and is common */
    is_small = pl_rarely(b, pl_op2(b, PL_AND, is_small, above(b, size, 0)));
    int is_big = pl_rarely(b, above(b, size, range.big));
    int factor = unless(b, is_small, range.up, factor_if(b, is_big, 1 / range.up));
    return (struct scaled){times(b, z, factor), factor, is_small, is_big, range.up};
}

static struct scaled scale(struct pl_builder *b, int z)
{
    return scale_by(b, z, larger_part(b, z));
}

/* Undoes the scale, of which `up` is left in x. */
static int unscale(struct pl_builder *b, struct scaled s, int x, double up)
{
    return times(b, x, unless(b, s.is_small, 1 / up, factor_if(b, s.is_big, up)));
}

/* x, or infinity if z is one. */
static int or_infinity(struct pl_builder *b, int z, int x)
{
    return unless(b, pl_is_infinite(b, z), INFINITY, x);
}

int pl_abs(struct pl_builder *b, int x)
{
    if (!pl_complex(b, x))
        return pl_op1(b, PL_ABS, x);
    const struct scaled s = scale(b, x);
    return or_infinity(b, x, unscale(b, s, pl_op1(b, PL_SQRT, pl_abs2(b, s.z)), s.up));
}

/* The modulus again, with no complex value, which would halve the elements of a SIMD register. */
int pl_hypot(struct pl_builder *b, int x, int y)
{
    x = pl_op1(b, PL_ABS, x);
    y = pl_op1(b, PL_ABS, y);
    const struct scaled s = scale_by(b, x, pl_op3(b, PL_SELECT, pl_op2(b, PL_LT, y, x), x, y));
    int other = times(b, y, s.factor), square = pl_op3(b, PL_FMA, s.z, s.z, times(b, other, other));
    return or_infinity(b, x, or_infinity(b, y, unscale(b, s, pl_op1(b, PL_SQRT, square), s.up)));
}

int pl_argument(struct pl_builder *b, int x)
{
    int re = pl_re(b, x);
    return pl_function(b, PL_MATH_atan2, pl_im(b, x), re);
}

/* ---- The quotient ---- */

/* z; or if it is an infinity, its direction, with parts of 0 and 1. */
static int finite_form(struct pl_builder *b, int z)
{
    if (!pl_complex(b, z))
        return z;
    int zero = pl_constant(b, 0), re = unless(b, is_infinite_part(b, z, PL_RE), 1, zero);
    int direction = pl_op2(b, PL_PAIR, re, unless(b, is_infinite_part(b, z, PL_IM), 1, zero));
    direction = pl_op2(b, PL_COPYSIGN, direction, z);
    return pl_op3(b, PL_SELECT, pl_is_infinite(b, z), direction, z);
}

/* (x / size) / (y / size), where size is the larger part of y. */
int pl_divide(struct pl_builder *b, int x, int y)
{
    if (!pl_complex(b, y))
        return pl_op2(b, PL_DIV, x, y);
    int top = finite_form(b, x), bottom = finite_form(b, y);
    int size = larger_part(b, bottom), re = part_size(b, bottom, PL_RE);
    size = pl_op3(b, PL_SELECT, pl_op2(b, PL_EQ, re, re), size, re); /* either NaN is the size */
    int is_zero = pl_rarely(b, with(b, PL_EQ, size, 0)), unit = pl_op2(b, PL_DIV, bottom, size),
        inverse = pl_conj(b, unit);
    inverse = pl_op2(b, PL_DIV, inverse, pl_abs2(b, unit));

    /* Where x / size might overflow, two factors wait until the end. */
    const double high = pl_is_f64(b, x, y) ? 0x1p1019 : 0x1p123,
                 low = pl_is_f64(b, x, y) ? 0x1p100 : 0x1p40;
    int can_overflow = with(b, PL_LT, size, 16);
    int raised = times(b, size, factor_if(b, can_overflow, high));
    can_overflow = pl_op2(b, PL_AND, can_overflow, pl_op1(b, PL_NOT, is_zero));
    int is_big = pl_op2(b, PL_AND, can_overflow, pl_op2(b, PL_LT, raised, larger_part(b, top)));
    is_big = pl_rarely(b, is_big);
    int divisor = or_infinity(b, y, pl_op3(b, PL_SELECT, is_big, raised, size));
    int ratio = pl_op2(b, PL_DIV, times(b, top, factor_if(b, is_big, 1 / low)), divisor);

    int quotient = pl_multiply(b, inverse, ratio, PL_NONE), last = factor_if(b, is_big, high);
    last = pl_complex(b, x) ? or_infinity(b, x, last) : last;
    quotient = times(b, times(b, quotient, factor_if(b, is_big, low)), last);
    return pl_choose(b, is_zero, ratio, quotient);
}

/* ---- Functions ---- */

int pl_exponential(struct pl_builder *b, int x)
{
    if (!pl_complex(b, x))
        return pl_function(b, PL_MATH_exp, x, PL_NONE);
    int re = pl_re(b, x), angle = pl_im(b, x), cosine = pl_function(b, PL_MATH_cos, angle, PL_NONE);
    int sine = pl_function(b, PL_MATH_sin, angle, PL_NONE);

    /* An infinite real part gives zero or an infinity, even with no angle to speak of. */
    int is_lost = pl_op1(b, PL_NOT, with(b, PL_LT, part_size(b, x, PL_IM), INFINITY));
    is_lost = pl_op2(b, PL_AND, is_lost, is_infinite_part(b, x, PL_RE));
    cosine = unless(b, is_lost, 1, cosine);
    sine = unless(b, pl_op2(b, PL_AND, is_lost, with(b, PL_LT, re, 0)), 0, sine);

    /* A small sine can bring three times the range of exp back into range. */
    const double most = pl_is_f64(b, x, x) ? 709 : 88;
    const double exp_of_most = pl_is_f64(b, x, x) ? 0x1.d422d2be5dc9bp1022 : 0x1.f1056ep126;
    int value = pl_op2(b, PL_PAIR, cosine, sine);
    for (int turn = 0; turn < 2; turn++) {
        int is_big = above(b, re, most);
        value = times(b, value, factor_if(b, is_big, exp_of_most));
        re = pl_op2(b, PL_SUB, re, unless(b, is_big, most, pl_constant(b, 0)));
    }
    value = times(b, value, pl_function(b, PL_MATH_exp, re, PL_NONE));
    /* On the real axis the imaginary part stays zero, even if the size is infinite. */
    int on_axis = with(b, PL_EQ, angle, 0);
    return pl_op3(b, PL_SELECT, on_axis, pl_op2(b, PL_PAIR, value, x), value);
}

int pl_logarithm(struct pl_builder *b, int x)
{
    if (!pl_complex(b, x))
        return pl_function(b, PL_MATH_log, x, PL_NONE);
    const struct scaled s = scale(b, x);
    int re = part_size(b, s.z, PL_RE), im = part_size(b, s.z, PL_IM), size = larger_part(b, x);

    /* Near the unit circle, what 1 + (|x|^2 - 1) loses by rounding is added to its logarithm. */
    int is_near = above(b, size, 0.5), zero = pl_constant(b, 0), one = pl_constant(b, 1);
    is_near = pl_op2(b, PL_AND, is_near, with(b, PL_LT, size, 2));
    int excess = pl_op2(b, PL_SUB, re, one);
    excess = times(b, excess, pl_op2(b, PL_ADD, re, one));
    excess = pl_op3(b, PL_SELECT, is_near, pl_op3(b, PL_FMA, im, im, excess), zero);
    int near = pl_op2(b, PL_ADD, excess, one);
    int lost = pl_op2(b, PL_DIV, pl_op2(b, PL_SUB, excess, pl_op2(b, PL_SUB, near, one)), near);
    int square = pl_op3(b, PL_SELECT, is_near, near, pl_abs2(b, s.z));
    int twice = pl_op2(b, PL_ADD, pl_function(b, PL_MATH_log, square, PL_NONE), lost);

    int shift = pl_constant(b, ilogb(s.up) * M_LN2);
    int big_shift = pl_op3(b, PL_SELECT, s.is_big, shift, zero);
    shift = pl_op3(b, PL_SELECT, s.is_small, pl_op1(b, PL_NEG, shift), big_shift);
    int value = or_infinity(b, x, pl_op2(b, PL_ADD, with(b, PL_MUL, twice, 0.5), shift));
    return pl_op2(b, PL_PAIR, value, pl_argument(b, x));
}

/* The larger part of the root is sqrt((|re| + |x|) / 2), and the parts multiply to |im| / 2. */
int pl_square_root(struct pl_builder *b, int x)
{
    if (!pl_complex(b, x))
        return pl_op1(b, PL_SQRT, x);
    const struct scaled s = scale(b, x);
    int modulus = pl_op1(b, PL_SQRT, pl_abs2(b, s.z));
    int mean = with(b, PL_MUL, pl_op2(b, PL_ADD, modulus, part_size(b, s.z, PL_RE)), 0.5);
    int larger = or_infinity(b, x, unscale(b, s, pl_op1(b, PL_SQRT, mean), sqrt(s.up)));
    int is_plain = with(b, PL_EQ, larger, 0);
    is_plain = pl_op2(b, PL_OR, is_plain, is_infinite_part(b, x, PL_IM));
    int divisor = unless(b, is_plain, 1, pl_op2(b, PL_ADD, larger, larger));
    int smaller = pl_op2(b, PL_DIV, part_size(b, x, PL_IM), divisor);
    int root = pl_op2(b, PL_PAIR, larger, smaller), is_left = with(b, PL_LT, pl_re(b, x), 0);
    root = pl_op3(b, PL_SELECT, is_left, pl_op1(b, PL_SWAP, root), root);
    return pl_op2(b, PL_PAIR, root, pl_op2(b, PL_COPYSIGN, root, x));
}

int pl_general_power(struct pl_builder *b, int x, int y)
{
    if (!pl_complex(b, x) && !pl_complex(b, y))
        return pl_function(b, PL_MATH_pow, x, y);
    int is_zero = pl_equal(b, y, pl_constant(b, 0)), one = pl_constant(b, 1);
    int logarithm = pl_logarithm(b, pl_choose(b, is_zero, one, pl_as_complex(b, x)));
    return pl_exponential(b, pl_multiply(b, y, logarithm, PL_NONE));
}
