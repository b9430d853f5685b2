/* The bits that docs/reference/reproducible.md promises, worked out with no bins: every term is
 * rounded to the quantum that the largest sets, and the exact sum of those is rounded once. */
#ifndef MODEL_H
#define MODEL_H

#include "number.h"

long double model_quantum(bool f64, long double largest);

/* Each works in f64 or in f32, on n elements. */
struct number model_sum(bool f64, int64_t n, const struct number *x);
struct number model_dot(bool f64, int64_t n, const struct number *x, const struct number *y);
struct number model_asum(bool f64, int64_t n, const struct number *x);
struct number model_norm(bool f64, int64_t n, const struct number *x);

#endif
