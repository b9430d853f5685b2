#include "oracle.h"

#include <complex.h>
#include <float.h>
#include <math.h>

struct run {
    const struct tree *tree;
    const struct shape *shape;
    bool fused;
    struct number **values, **got;
    int64_t m, k, j;
    long double gathered, gathered_size; /* the sums of a loop so far */
};

typedef long double _Complex exact;

static int64_t locate(const struct run *r, int symbol, int64_t i)
{
    const struct symbol *s = &r->tree->symbols[symbol];
    int64_t entry = (s->list & J ? r->j : 0) * (s->list & K ? r->shape->k : 1);
    if (s->via)
        i = (int64_t)r->values[s->via - 1][locate(r, s->via - 1, i)].re;
    return place(r->shape, s, r->m, entry + (s->list & K ? r->k : 0), i);
}

/* A double holds enough digits that + - * / and sqrt of floats can be rounded twice. */
static struct number rounded(plait_type precision, double re, double im)
{
    volatile float narrow[] = {(float)re, (float)im}; /* GCC 12 drops a pair of plain casts */
    return precision == PLAIT_F32 ? (struct number){narrow[0], narrow[1]} : (struct number){re, im};
}

static double multiply_add(const struct run *r, plait_type precision, double a, double b, double c)
{
    if (precision == PLAIT_F32)
        return r->fused ? fmaf((float)a, (float)b, (float)c) : (float)a * (float)b + (float)c;
    return r->fused ? fma(a, b, c) : a * b + c;
}

static struct number value_of(const struct run *r, const struct node *e, int64_t i,
                              plait_type precision);

/* `sign` times the product `e`, plus `c` unless it is NULL. The imaginary part of a real value is
 * +0 throughout. */
static struct number product(const struct run *r, const struct node *e, int64_t i, plait_type p,
                             double sign, const struct number *c)
{
    struct number a = value_of(r, e->args[0], i, p), b = value_of(r, e->args[1], i, p);
    bool left = e->args[0]->kind == COMPLEX, right = e->args[1]->kind == COMPLEX;
    a = rounded(p, sign * a.re, sign * a.im);
    b = rounded(p, b.re, b.im);
    double x = left && !right ? a.im : a.re, y = right ? b.im : b.re;
    struct number z =
        c ? (struct number){multiply_add(r, p, a.re, b.re, c->re), multiply_add(r, p, x, y, c->im)}
          : rounded(p, a.re * b.re, x * y);
    if (!left && !right)
        z.im = c ? c->im + 0.0 : 0;
    if (left && right)
        z = (struct number){multiply_add(r, p, -a.im, b.im, z.re),
                            multiply_add(r, p, a.im, b.re, z.im)};
    return z;
}

static struct number negative(const struct node *e, struct number z)
{
    return (struct number){-z.re, e->kind == COMPLEX ? -z.im : 0};
}

static double real_value(enum op op, struct number a, struct number b, plait_type p)
{
    struct number squares = rounded(p, a.re * a.re, a.im * a.im);
    switch (op) {
    case OR: return a.re != 0 || b.re != 0;
    case AND: return a.re != 0 && b.re != 0;
    case NOT: return a.re == 0;
    case EQ: return a.re == b.re && a.im == b.im;
    case NE: return a.re != b.re || a.im != b.im;
    case LT: return a.re < b.re;
    case LE: return a.re <= b.re;
    case GT: return a.re > b.re;
    case GE: return a.re >= b.re;
    case RE: return a.re;
    case IM: return a.im;
    case ABS2: return squares.re + squares.im;
    case SQRT: return sqrt(a.re);
    case FLOOR: return floor(a.re);
    case CEIL: return ceil(a.re);
    case MIN: return a.re < b.re ? a.re : b.re;
    case MAX: return a.re > b.re ? a.re : b.re;
    case LOGB: return logb(a.re);
    default: return fabs(a.re) + fabs(a.im);
    }
}

/* A product of two values that are already known. */
static struct number times(const struct run *r, enum kind kind, plait_type p, struct number a,
                           struct number b)
{
    struct number z = rounded(p, a.re * b.re, kind == COMPLEX ? a.re * b.im : 0);
    if (kind == COMPLEX)
        z = (struct number){multiply_add(r, p, -a.im, b.im, z.re),
                            multiply_add(r, p, a.im, b.re, z.im)};
    return z;
}

static struct number power(const struct run *r, const struct node *e, plait_type p, struct number x)
{
    const struct number square = times(r, e->kind, p, x, x);
    switch ((int)e->constant) {
    case 0: return (struct number){1, 0};
    case 1: return x;
    case 2: return square;
    case 3: return times(r, e->kind, p, square, x);
    default: return times(r, e->kind, p, square, square);
    }
}

static struct number fold(struct run r, const struct node *e, int64_t i, plait_type p)
{
    struct number z = {e->op == TOTAL ? 0 : e->op == FOLD_MAX ? -INFINITY : INFINITY, 0};
    for (r.k = 0; r.k < r.shape->k; r.k++) {
        struct number x = value_of(&r, e->args[0], i, p);
        x = rounded(p, x.re, x.im);
        if (e->op == TOTAL)
            z = e->args[0]->op == MUL ? product(&r, e->args[0], i, p, 1, &z)
                                      : rounded(p, z.re + x.re, z.im + x.im);
        else if (isnan(x.re) || (e->op == FOLD_MAX ? x.re > z.re : x.re < z.re))
            z = x;
    }
    return z;
}

/* `precision` is that of the elements here; what depends on none has the wide one. */
static struct number value_of(const struct run *r, const struct node *e, int64_t i,
                              plait_type precision)
{
    plait_type p = e->varies ? precision : r->tree->wide;
    if (e->op == SYMBOL)
        return r->values[e->symbol][locate(r, e->symbol, i)];
    if (e->op == MUL)
        return product(r, e, i, p, 1, NULL);
    if (e->op >= TOTAL && e->op <= FOLD_MIN)
        return fold(*r, e, i, p);
    int fused = e->op != ADD && e->op != SUB ? -1
                : e->args[1]->op == MUL      ? 1
                : e->args[0]->op == MUL      ? 0
                                             : -1;
    struct number v[3] = {0};
    for (int a = 0; a < 3 && e->args[a]; a++) {
        if (a != fused)
            v[a] = value_of(r, e->args[a], i, p);
        v[a] = rounded(p, v[a].re, v[a].im);
    }
    if (fused == 0 && e->op == SUB)
        v[1] = negative(e->args[1], v[1]);
    if (fused >= 0)
        return product(r, e->args[fused], i, p, fused && e->op == SUB ? -1 : 1, &v[!fused]);

    struct number a = v[0], b = v[1];
    switch (e->op) {
    case CONSTANT: return rounded(p, e->constant, 0);
    case LENGTH: return rounded(p, (double)r->shape->n, 0);
    case CHOICE: return a.re != 0 ? b : v[2];
    case ADD: return rounded(p, a.re + b.re, a.im + b.im);
    case SUB: return rounded(p, a.re - b.re, a.im - b.im);
    case DIV: return rounded(p, a.re / b.re, e->kind == COMPLEX ? a.im / b.re : 0);
    case POWER: return power(r, e, p, a);
    case CALL:
    case ARGUMENT: return a;
    case NEG: return negative(e, a);
    case CONJ: return (struct number){a.re, -a.im};
    case PAIR: return (struct number){a.re, b.re};
    case LDEXP: return rounded(p, ldexp(a.re, (int)b.re), ldexp(a.im, (int)b.re));
    default: return rounded(p, real_value(e->op, a, b, p), 0);
    }
}

static exact widen(struct number z)
{
    return __builtin_complex((long double)z.re, (long double)z.im);
}

/* The rules promise nothing where a value or a step towards it may leave the range. */
static bool is_huge(plait_type precision, long double size)
{
    return size > (precision == PLAIT_F32 ? FLT_MAX : DBL_MAX) / 4;
}

static struct number accept(struct number got, exact want, long double bound)
{
    bool good = near_real(got.re, creall(want), bound) && near_real(got.im, cimagl(want), bound);
    return good ? got : (struct number){(double)creall(want), (double)cimagl(want)};
}

static struct number bounded(const struct run *r, const struct node *e, int64_t i,
                             struct number got)
{
    plait_type p = r->tree->precision;
    exact z[2] = {0}, want;
    for (int a = 0; a < 2 && e->args[a]; a++) {
        struct number v = value_of(r, e->args[a], i, p);
        z[a] = widen(rounded(p, v.re, v.im));
        if (e->op <= QUOTIENT && !(isfinite(v.re) && isfinite(v.im)))
            return got;
    }
    long double x = creall(z[0]), y = creall(z[1]);
    switch (e->op) {
    case MODULUS: want = cabsl(z[0]); break;
    case QUOTIENT: want = z[0] / z[1]; break;
    case EXP: want = expl(x); break;
    case LOG: want = logl(x); break;
    case SIN: want = sinl(x); break;
    case TANH: want = tanhl(x); break;
    case ATAN2: want = atan2l(x, y); break;
    default: want = powl(x, y);
    }
    long double size = cabsl(want);
    if ((e->op == QUOTIENT && z[1] == 0) || (isfinite(size) && is_huge(p, size)))
        return got;
    int ulps = e->op == MODULUS ? 2 : e->op == QUOTIENT ? 8 : e->op <= LOG ? 3 : 16;
    return accept(got, want, ulps * (type_format(p)->epsilon * size + type_format(p)->least));
}

static long double size_of(const struct run *r, const struct node *e, int64_t i)
{
    struct number z = value_of(r, e, i, r->tree->wide);
    return (isfinite(z.re) ? fabsl(z.re) : 0) + (isfinite(z.im) ? fabsl(z.im) : 0);
}

/* A sum or a norm, of `terms` terms in all. A gathered sum goes on from the loop's earlier ones. */
static struct number add_up(struct run *r, const struct statement *s, struct number got)
{
    const struct node *e = s->value->args[0];
    plait_type p = r->tree->wide;
    bool gathers = s->kind == GATHER, is_norm = s->value->op == NORM;
    long double re = gathers ? r->gathered : 0, im = 0, size = gathers ? r->gathered_size : 0;
    for (int64_t i = 0; i < r->shape->n; i++) {
        exact z = widen(value_of(r, e, i, p));
        re += is_norm ? creall(z) * creall(z) + cimagl(z) * cimagl(z) : creall(z);
        im += is_norm ? 0 : cimagl(z);
        long double term = e->op == MUL    ? size_of(r, e->args[0], i) * size_of(r, e->args[1], i)
                           : e->op == ABS2 ? powl(size_of(r, e->args[0], i), 2)
                                           : size_of(r, e, i);
        size += isfinite(term) ? term : 0;
    }
    if (is_norm)
        size = re = sqrtl(re);
    if (gathers)
        r->gathered = re, r->gathered_size = size;
    if (isfinite(size) && is_huge(p, size))
        return got;
    int64_t terms = (r->shape->n + 8) * (gathers ? r->shape->k : 1);
    long double bound = (p == PLAIT_F32 ? 0x1p-16L : terms * 0x1p-52L) * size;
    return accept(got, __builtin_complex(re, im), bound + terms * type_format(p)->least);
}

static double extreme(const struct run *r, const struct node *e)
{
    double sign = e->op == LARGEST || e->op == ARGMAX || e->op == ATMAX ? 1 : -1;
    double best = -INFINITY;
    int64_t at = -1;
    for (int64_t i = 0; i < r->shape->n; i++) {
        double x = sign * value_of(r, e->args[0], i, r->tree->wide).re;
        if (i == 0 || x > best || (isnan(x) && e->op <= LEAST))
            best = x, at = i;
    }
    if (e->op <= LEAST)
        return sign * best + 0.0;
    if (e->op <= ARGMIN)
        return (double)at;
    return at < 0 ? 0 : value_of(r, e->args[1], at, r->tree->wide).re;
}

static double tally(const struct run *r, const struct node *e)
{
    int64_t count = 0;
    for (int64_t i = 0; i < r->shape->n; i++)
        count += value_of(r, e->args[0], i, r->tree->wide).re != 0;
    return e->op == ANY ? count > 0 : e->op == ALL ? count == r->shape->n : (double)count;
}

static void execute(struct run *r, const struct statement *s)
{
    const struct node *e = s->value;
    bool varies = r->tree->symbols[s->target].varies;
    plait_type p = varies ? r->tree->precision : r->tree->wide;
    for (int64_t i = 0; i < (varies ? r->shape->n : 1); i++) {
        int64_t at = locate(r, s->target, i);
        struct number z = e->op < MODULUS  ? value_of(r, e, i, p)
                          : e->op < SUM    ? bounded(r, e, i, r->got[s->target][at])
                          : e->op <= NORM  ? add_up(r, s, r->got[s->target][at])
                          : e->op <= ATMIN ? (struct number){extreme(r, e), 0}
                                           : (struct number){tally(r, e), 0};
        r->values[s->target][at] = rounded(p, z.re, z.im);
    }
}

/* Runs the statements from `s` that lie inside the loops `loop`, and gives the one after them. */
static const struct statement *execute_all(struct run *r, const struct statement *s, int loop)
{
    const struct statement *end = r->tree->statements + r->tree->statement_count;
    while (s < end && s->loop >= loop) {
        if (s->loop > loop) {
            int inner = loop ? K | J : K;
            int64_t *index = loop ? &r->j : &r->k;
            for (*index = 0; *index < (loop ? r->shape->j : r->shape->k); ++*index)
                execute_all(r, s, inner);
            while (s < end && s->loop >= inner)
                s++;
        } else if (s->kind != SKIP) {
            execute(r, s++);
        } else if (value_of(r, s++->value, 0, r->tree->wide).re != 0) {
            return end; /* no output is assigned before a skip */
        }
    }
    return s;
}

static struct number stored(plait_type type, struct number z)
{
    if (type < PLAIT_I32)
        return round_number(type, z);
    double limit = type == PLAIT_I32 ? 0x1p31 : 0x1p63;
    double clamped = fmin(fmax(z.re, -limit), nextafter(limit, 0));
    return (struct number){isnan(z.re) ? 0 : trunc(clamped) + 0.0, 0};
}

void evaluate(const struct tree *tree, const struct shape *shape, bool fused, operands values,
              operands got)
{
    for (int64_t m = 0; m < shape->batch; m++)
        execute_all(&(struct run){tree, shape, fused, values, got, .m = m}, tree->statements, 0);
    for (int x = 0; x < tree->symbol_count; x++) {
        const struct symbol *s = &tree->symbols[x];
        for (int64_t i = 0; s->role != LET && i < place(shape, s, shape->batch, 0, 0); i++)
            values[x][i] = stored(storage_type(tree, s), values[x][i]);
    }
}
