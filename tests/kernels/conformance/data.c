/* What the operands of a trial hold. */
#include "trial.h"

#include <math.h>

plait_type choose_scalar_type(const struct trial *t, int p, uint64_t *seed)
{
    plait_type plain = param_type(t->sig, p), other = PLAIT_F16 + random_below(seed, 4);
    bool is_input = t->sig->kernel->params[p] & IN, vary = random_below(seed, 2);
    if (plain == PLAIT_I64)
        return vary ? PLAIT_I32 : PLAIT_I64;
    if (!vary || (other == PLAIT_F64 && !device.info->has_f64))
        return plain;
    /* A result's type must keep the signature's precision, and hold the value. */
    if (!is_input &&
        (t->sig->wide || other > real_type(plain) || t->shape.n > 200 || t->shape.data >= SCALED))
        return plain;
    bool make_complex = type_is_complex(plain) || (!is_input && random_below(seed, 4) == 0);
    return make_complex ? complex_type(other) : other;
}

static double special_value(plait_type type, uint64_t *seed)
{
    const double specials[] = {0, 0, 3 * type_format(type)->least, INFINITY, NAN};
    double value = specials[random_below(seed, COUNT(specials))];
    return random_below(seed, 2) ? value : -value;
}

static double spread_value(const struct shape *shape, plait_type type, int64_t i, double plain)
{
    uint64_t run = shape->data_seed + (uint64_t)(i / (shape->n / 7 + 1));
    int64_t range = shape->exponent - ilogb(type_format(type)->least) + 1;
    int exponent = shape->exponent - (int)random_below(&run, range);
    return random_below(&run, 3) ? ldexp(plain, exponent) : 0;
}

static double part_of_element(const struct shape *shape, plait_type type, int64_t i, uint64_t *seed)
{
    double plain = random_real(seed);
    switch (shape->data) {
    case PLAIN: return plain;
    case SPECIALS: return random_below(seed, 4) ? plain : special_value(type, seed);
    case RARE: return random_below(seed, shape->n) ? plain : special_value(type, seed);
    case NANS: return random_below(seed, 2) ? plain : NAN;
    case TIES: return copysign(random_below(seed, shape->n) >= 8 ? 1 : plain > 0 ? 2 : 0.5, plain);
    case ZEROS: return copysign(0, plain);
    case CONSTANT: return 0.1;
    case SCALED: return ldexp(plain, shape->exponent);
    default: return spread_value(shape, type, i, plain);
    }
}

/* The numerator and divisor of a CG step. Complex ones have an exact quotient with no zero part. */
static struct number step_scalar(const struct shape *shape, int p, struct number plain,
                                 bool is_complex, uint64_t *seed)
{
    static const struct number divisors[] = {{0, 2}, {1, 1}, {-0.5, 0.5}, {-2, 0}};
    if (p == 1 && shape->shortcuts && random_below(seed, 3) == 0)
        return (struct number){0, 0};
    if (!is_complex)
        return plain;
    if (p == 1)
        return divisors[random_below(seed, COUNT(divisors))];
    return (struct number){floor(plain.re * 8) / 8 + 0.0625, floor(plain.im * 8) / 8};
}

static struct number coefficient(const struct trial *t, int p, int64_t entry, uint64_t *seed)
{
    double re = random_real(seed), im = random_real(seed);
    struct number plain = {re * 0.75 + copysign(0.5, re), im * 0.75 + copysign(0.5, im)};
    enum kernel_id id = t->sig->id;
    if (id == CG_UPDATE || id == CG_DIRECTION)
        return step_scalar(&t->shape, p, plain, type_is_complex(param_type(t->sig, p)), seed);
    if (id == ROTM && entry == 0)
        return (struct number){1 - (double)random_below(seed, 3 + t->shape.shortcuts), 0};
    if (t->shape.shortcuts && random_below(seed, 3))
        return (struct number){(double)random_below(seed, 2), random_below(seed, 4) ? 0 : plain.im};
    return plain;
}

void fill_operand(const struct trial *t, int p, const struct operand *o, uint64_t seed)
{
    int flags = t->sig->kernel->params[p];
    bool is_complex = type_is_complex(o->type);
    if (!(flags & IN) && (flags & SCALAR || !t->shape.aliased))
        return; /* it keeps the canaries, which no right answer resembles */
    for (int64_t m = 0; m < o->count; m++) {
        int64_t first = operand_index(o, m, 0);
        for (int64_t i = 0; i < o->length; i++) {
            struct number z;
            if (flags & SCALAR) {
                z = coefficient(t, p, o->flat_step ? i % o->flat_step : i, &seed);
            } else {
                z.re = part_of_element(&t->shape, o->type, i, &seed);
                z.im = is_complex ? part_of_element(&t->shape, o->type, i, &seed) : 0;
            }
            store_number(o->type, o->block->data, first + i * o->inc, z);
        }
    }
}
