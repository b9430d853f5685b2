/* What the built-ins should give, for one element. `v` holds the parameters' values in order. */
#ifndef ORACLE_H
#define ORACLE_H

#include "catalog.h"

typedef long double _Complex exact;

static inline exact to_exact(struct number z)
{
    return __builtin_complex((long double)z.re, (long double)z.im);
}

/* A value as the rules of docs/reference/numerics.md compute it. */
struct rounded {
    struct number z;
    bool is_complex;
};

struct arithmetic {
    bool double_elements, double_scalars, fused;
};

/* The mathematical definition, in long double. */
void apply_definition(enum kernel_id id, exact *v);

/* The same step, with each rounding that docs/reference/numerics.md prescribes. */
void apply_rules(enum kernel_id id, struct arithmetic how, struct rounded *v);

/* A reduction in long double. It starts zeroed. */
struct tally {
    exact sum;
    long double size; /* the sum of the terms' sizes */
    double best;
    int64_t position, count;
};

/* Takes in one element, as apply_rules left it. */
void tally_element(enum kernel_id id, struct arithmetic how, const struct rounded *v,
                   struct tally *tally);

#endif
