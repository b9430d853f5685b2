/* What docs/reference/language.md and docs/reference/numerics.md say that a call of a tree
 * gives. */
#ifndef ORACLE_H
#define ORACLE_H

#include "tree.h"

/* The values of every symbol. */
typedef struct number *operands[MOST_SYMBOLS];

struct shape {
    int64_t n, batch, k, j;
    int64_t step;  /* between the elements of a vector */
    int64_t reach; /* the length of a vector that is reached through an index */
};

static inline int64_t entry_count(const struct shape *shape, const struct symbol *s)
{
    return (s->list & K ? shape->k : 1) * (s->list & J ? shape->j : 1);
}

static inline int64_t length_of(const struct shape *shape, const struct symbol *s)
{
    return s->via ? shape->reach : s->varies ? shape->n : 1;
}

/* Where element i of an entry of member m lies; member `batch` starts at the end. */
static inline int64_t place(const struct shape *shape, const struct symbol *s, int64_t m,
                            int64_t entry, int64_t i)
{
    int64_t first = m * entry_count(shape, s) + entry;
    return s->varies ? (first * length_of(shape, s) + i) * shape->step : first;
}

static inline plait_type storage_type(const struct tree *tree, const struct symbol *s)
{
    return s->type ? s->type : s->kind == COMPLEX ? complex_type(tree->wide) : tree->wide;
}

/* Turns the operands before the call into those after it. Where the rules give a bound and not
 * the bits, it takes the value in `got` if that is within the bound. */
void evaluate(const struct tree *tree, const struct shape *shape, bool fused, operands values,
              operands got);

#endif
