#include "oracle.h"

#include <complex.h>
#include <math.h>

/* ---- The definitions ---- */

static void transform(exact *v, exact h11, exact h21, exact h12, exact h22)
{
    exact x = v[0], y = v[1];
    v[0] = h11 * x + h12 * y;
    v[1] = h21 * x + h22 * y;
}

static exact step_length(exact above, exact below)
{
    return below == 0 ? 0 : above / below;
}

void apply_definition(enum kernel_id id, exact *v)
{
    switch (id) {
    case COPY:
    case CONVERT: v[1] = v[0]; break;
    case SWAP: transform(v, 0, 1, 1, 0); break;
    case SCAL: v[1] *= v[0]; break;
    case AXPY: v[2] += v[0] * v[1]; break;
    case AXPBY: v[3] = v[0] * v[1] + v[2] * v[3]; break;
    case ROT: transform(v, v[2], -conjl(v[3]), v[3], v[2]); break;
    case ROTM:
        if (v[2] == -1)
            transform(v, v[3], v[4], v[5], v[6]);
        else if (v[2] == 0)
            transform(v, 1, v[4], v[5], 1);
        else if (v[2] == 1)
            transform(v, v[3], -1, 1, v[6]);
        break;
    case AXPY_ZPBX:
        v[2] += v[0] * v[1];
        v[1] = v[3] + v[4] * v[1];
        break;
    case CG_UPDATE:
        v[4] += step_length(v[0], v[1]) * v[2];
        v[5] -= step_length(v[0], v[1]) * v[3];
        break;
    case CG_DIRECTION: v[3] = v[2] + step_length(v[0], v[1]) * v[3]; break;
    case FIELD_NEG: v[0] = -v[0]; break;
    case FIELD_MUL: v[0] *= v[1]; break;
    case FIELD_MUL_SCALE: v[0] = v[1] * v[2] * v[3]; break;
    case FIELD_ADD_SCALED:
    case FIELD_ADD_MUL: v[0] += v[1] * v[2]; break;
    default: break;
    }
}

/* ---- The rounding rules ---- */

static inline double real_mul(struct arithmetic how, double a, double b)
{
    return how.double_elements ? a * b : (float)a * (float)b;
}

static inline double real_fma(struct arithmetic how, double a, double b, double c)
{
    if (how.double_elements)
        return how.fused ? fma(a, b, c) : a * b + c;
    return how.fused ? fmaf((float)a, (float)b, (float)c) : (float)a * (float)b + (float)c;
}

static inline struct rounded mul(struct arithmetic how, struct rounded a, struct rounded b)
{
    struct rounded p = {{real_mul(how, a.z.re, b.z.re), 0}, a.is_complex || b.is_complex};
    if (p.is_complex)
        p.z.im = b.is_complex ? real_mul(how, a.z.re, b.z.im) : real_mul(how, a.z.im, b.z.re);
    if (a.is_complex && b.is_complex) {
        p.z.re = real_fma(how, -a.z.im, b.z.im, p.z.re);
        p.z.im = real_fma(how, a.z.im, b.z.re, p.z.im);
    }
    return p;
}

/* c + a * b */
static inline struct rounded add_mul(struct arithmetic how, struct rounded c, struct rounded a,
                                     struct rounded b)
{
    c.z.re = real_fma(how, a.z.re, b.z.re, c.z.re);
    if (a.is_complex && b.is_complex)
        c.z.re = real_fma(how, -a.z.im, b.z.im, c.z.re);
    if (b.is_complex)
        c.z.im = real_fma(how, a.z.re, b.z.im, c.z.im);
    if (a.is_complex)
        c.z.im = real_fma(how, a.z.im, b.z.re, c.z.im);
    return c;
}

static struct rounded negative(struct rounded a)
{
    return (struct rounded){{-a.z.re, -a.z.im}, a.is_complex};
}

static struct rounded conjugate(struct rounded a)
{
    return (struct rounded){{a.z.re, -a.z.im}, a.is_complex};
}

static bool equals(struct rounded a, double value)
{
    return a.z.re == value && a.z.im == 0;
}

static struct rounded zero_if(bool condition, struct rounded a)
{
    return condition ? (struct rounded){{0, 0}, a.is_complex} : a;
}

/* No rule fixes the bits of a complex quotient, so trials choose operands that make it exact. */
static struct rounded quotient(struct arithmetic how, struct rounded a, struct rounded b)
{
    if (equals(b, 0))
        return zero_if(true, a);
    if (b.is_complex) {
        double _Complex q = to_exact(a.z) / to_exact(b.z);
        a.z = (struct number){creal(q), cimag(q)};
    } else {
        a.z.re = how.double_scalars ? a.z.re / b.z.re : (float)a.z.re / (float)b.z.re;
    }
    return a;
}

static void rotm_rules(struct arithmetic how, struct rounded *v)
{
    struct rounded x = v[0], y = v[1], one = {{1, 0}, false};
    double flag = v[2].z.re;
    if (flag == -2)
        return;
    v[0] = add_mul(how, mul(how, flag == 0 ? one : v[3], x), flag > 0 ? one : v[5], y);
    v[1] = add_mul(how, mul(how, flag > 0 ? negative(one) : v[4], x), flag == 0 ? one : v[6], y);
}

void apply_rules(enum kernel_id id, struct arithmetic how, struct rounded *v)
{
    struct rounded first = v[0];
    switch (id) {
    case COPY:
    case CONVERT: v[1] = first; break;
    case SWAP:
        v[0] = v[1];
        v[1] = first;
        break;
    case SCAL: v[1] = equals(first, 1) ? v[1] : mul(how, first, v[1]); break;
    case AXPY: v[2] = equals(first, 0) ? v[2] : add_mul(how, v[2], first, v[1]); break;
    case AXPBY:
        if (!equals(first, 0) || !equals(v[2], 1))
            v[3] = add_mul(how, mul(how, v[2], zero_if(equals(v[2], 0), v[3])), first,
                           zero_if(equals(first, 0), v[1]));
        break;
    case ROT:
        v[0] = add_mul(how, mul(how, v[2], first), v[3], v[1]);
        v[1] = add_mul(how, mul(how, v[2], v[1]), negative(conjugate(v[3])), first);
        break;
    case ROTM: rotm_rules(how, v); break;
    case AXPY_ZPBX:
        v[2] = add_mul(how, v[2], first, v[1]);
        v[1] = add_mul(how, v[3], v[4], v[1]);
        break;
    case CG_UPDATE:
        first = quotient(how, first, v[1]);
        v[4] = add_mul(how, v[4], first, v[2]);
        v[5] = add_mul(how, v[5], negative(first), v[3]);
        break;
    case CG_DIRECTION: v[3] = add_mul(how, v[2], quotient(how, first, v[1]), v[3]); break;
    case FIELD_NEG: v[0] = negative(first); break;
    case FIELD_MUL: v[0] = mul(how, first, v[1]); break;
    case FIELD_MUL_SCALE: v[0] = mul(how, v[3], mul(how, v[1], v[2])); break;
    case FIELD_ADD_SCALED: v[0] = add_mul(how, first, v[2], v[1]); break;
    case FIELD_ADD_MUL: v[0] = add_mul(how, first, v[1], v[2]); break;
    default: break;
    }
}

/* ---- The reductions ---- */

static long double squared(struct number z)
{
    return (long double)z.re * z.re + (long double)z.im * z.im;
}

/* Spelled out, since C's complex product recovers infinities. */
static void tally_product(struct rounded a, struct rounded b, struct tally *tally)
{
    long double re = a.z.re, im = a.z.im;
    exact term = re * b.z.re;
    if (a.is_complex)
        term = __builtin_complex(re * b.z.re - im * b.z.im, re * b.z.im + im * b.z.re);
    tally->sum += term;
    tally->size += a.is_complex ? sqrtl(squared(a.z) * squared(b.z)) : fabsl(creall(term));
}

static void tally_size(long double term, struct tally *tally)
{
    tally->sum += term;
    tally->size += term;
}

void tally_element(enum kernel_id id, struct arithmetic how, const struct rounded *v,
                   struct tally *tally)
{
    double re = fabs(v[0].z.re), im = fabs(v[0].z.im);
    double size = how.double_scalars ? re + im : (float)re + (float)im;
    switch (id) {
    case DOT:
    case MDOT: tally_product(conjugate(v[0]), v[1], tally); break;
    case DOTU: tally_product(v[0], v[1], tally); break;
    case NRM2: tally_size(squared(v[0].z), tally); break;
    case ASUM: tally_size((long double)re + im, tally); break;
    case CG_UPDATE: tally_size(squared(v[5].z), tally); break;
    default:
        if (tally->count == 0 || (id == IAMAX ? size > tally->best : size < tally->best)) {
            tally->best = size;
            tally->position = tally->count;
        }
    }
    tally->count++;
}
