#include "model.h"

#include "device.h"

#include <math.h>
#include <stdlib.h>

/* A long double holds every term exactly, the squares that a double cannot among them. */
typedef long double exact;

static double rounded(bool f64, exact value)
{
    return f64 ? (double)value : (float)value;
}

/* high * 2^75 + low, rounded once. */
static exact round_pair(bool f64, __int128 high, __int128 low)
{
    const __int128 base = (__int128)1 << 75;
    high += low >> 75;
    low &= base - 1;
    int exponent = 75;
    for (; exponent > 0 && high < base && high > -base; exponent--)
        high = 2 * high + (low >> (exponent - 1) & 1);
    high |= (low & (((__int128)1 << exponent) - 1)) != 0; /* far below the last place */
    return ldexpl(f64 ? (double)high : (float)high, exponent);
}

long double model_quantum(bool f64, long double largest)
{
    int width = f64 ? 50 : 22, limit = 10 - 60 * width;
    while (largest > 0 && ilogbl(largest) >= limit)
        limit += width;
    return ldexpl(1, limit + 1 - 3 * width);
}

/* Frees the terms. */
static exact total(bool f64, int64_t n, exact *terms)
{
    exact largest = 0, special = 0;
    for (int64_t i = 0; i < n; i++) {
        if (!isfinite(terms[i]))
            special += terms[i];
        else if (fabsl(terms[i]) > largest)
            largest = fabsl(terms[i]);
    }
    const exact quantum = model_quantum(f64, largest), inverse = 1 / quantum;
    __int128 high = 0, low = 0;
    for (int64_t i = 0; i < n && special == 0; i++) {
        exact whole = rintl(terms[i] * inverse), upper = rintl(whole * 0x1p-75L);
        high += (__int128)upper;
        low += (__int128)(whole - upper * 0x1p75L);
    }
    free(terms);
    return special == 0 ? round_pair(f64, high, low) * quantum : special;
}

static double part_of(struct number z, int part)
{
    return part ? z.im : z.re;
}

enum { RE, IM };

/* The sum of one part of x times one part of y; or, without y, times its own sign if `sizes`. */
static double sum_parts(bool f64, int64_t n, const struct number *x, int x_part,
                        const struct number *y, int y_part, bool sizes)
{
    exact *terms = require_memory(n * sizeof *terms);
    for (int64_t i = 0; i < n; i++) {
        double a = part_of(x[i], x_part), b = y ? part_of(y[i], y_part) : 1;
        terms[i] = sizes ? fabs(a) : f64 ? a * b : (float)a * (float)b;
    }
    return rounded(f64, total(f64, n, terms));
}

static double add(bool f64, double a, double b)
{
    return f64 ? a + b : (float)a + (float)b;
}

struct number model_sum(bool f64, int64_t n, const struct number *x)
{
    return (struct number){sum_parts(f64, n, x, RE, NULL, 0, false),
                           sum_parts(f64, n, x, IM, NULL, 0, false)};
}

struct number model_dot(bool f64, int64_t n, const struct number *x, const struct number *y)
{
    double re = sum_parts(f64, n, x, RE, y, RE, false), im = sum_parts(f64, n, x, RE, y, IM, false);
    return (struct number){add(f64, re, sum_parts(f64, n, x, IM, y, IM, false)),
                           add(f64, im, -sum_parts(f64, n, x, IM, y, RE, false))};
}

struct number model_asum(bool f64, int64_t n, const struct number *x)
{
    double re = sum_parts(f64, n, x, RE, NULL, 0, true);
    return (struct number){add(f64, re, sum_parts(f64, n, x, IM, NULL, 0, true)), 0};
}

struct number model_norm(bool f64, int64_t n, const struct number *x)
{
    exact *terms = require_memory(2 * n * sizeof *terms);
    int exponent = 0;
    for (int64_t i = 0; i < 2 * n; i++) {
        double fraction = frexp(part_of(x[i / 2], (int)(i % 2)), &exponent);
        terms[i] = ldexpl(rounded(f64, fraction * fraction), 2 * exponent);
    }
    exact sum = total(f64, 2 * n, terms);
    exponent = isnormal(sum) ? ilogbl(sum) / 2 : 0;
    double root = rounded(f64, sqrt((double)ldexpl(sum, -2 * exponent)));
    return (struct number){rounded(f64, ldexpl(root, exponent)), 0};
}
