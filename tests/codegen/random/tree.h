/* A random kernel, as a tree that shares nothing with Plait's own. */
#ifndef TREE_H
#define TREE_H

#include "number.h"
#include "text.h"

enum { MOST_SYMBOLS = 48, MOST_NODES = 2048, MOST_STATEMENTS = 48 };
enum { K = 1, J = 2 }; /* list indices, as bits */

enum kind { REAL, COMPLEX, CONDITION };

/* Grouped by what the rules promise of their value. */
// clang-format off
enum op {
    SYMBOL, CONSTANT, LENGTH, CHOICE, OR, AND, NOT, EQ, NE, LT, LE, GT, GE, ADD, SUB, MUL, DIV, NEG,
    RE, IM, CONJ, PAIR, ABS, ABS1, ABS2, SQRT, FLOOR, CEIL, MIN, MAX, LOGB, LDEXP,
    POWER, CALL, ARGUMENT, TOTAL, FOLD_MAX, FOLD_MIN,
    MODULUS, QUOTIENT,                                    /* a bound, and the same bits everywhere */
    EXP, LOG, SIN, TANH, ATAN2, POW,                      /* a bound */
    SUM, NORM, LARGEST, LEAST, ARGMAX, ARGMIN, ATMAX, ATMIN, /* reductions */
    HOW_MANY, ANY, ALL
};
// clang-format on

/* A CALL's one argument is the function's body: an operation on ARGUMENTs, which hold what the call
 * passes. A POWER's exponent is its constant. */
struct node {
    enum op op;
    enum kind kind;
    bool varies; /* from element to element */
    int symbol;
    int spelling; /* picks one of those that mean the same */
    double constant;
    const struct node *args[3];
};

enum role { IN, OUT, INOUT, INDEX, SCALAR, INOUT_SCALAR, RESULT, LET };

struct symbol {
    enum role role;
    enum kind kind;
    plait_type type; /* of a vector or a position; other scalars have the wide precision */
    const char *qualifier;
    int list;      /* K, J, both or 0 */
    int via;       /* 1 + the index vector, or 0 */
    bool varies;   /* from element to element */
    bool reduced;  /* it comes from a reduction */
    bool readable; /* at this point of the generation */
    bool frozen;   /* it is assigned no more */
};

/* A compound assignment has the whole of `y + e` as its value. */
struct statement {
    enum { NAME, ASSIGN, COMPOUND, GATHER, SKIP } kind;
    int target;
    int loop; /* the list indices that it runs over */
    const struct node *value;
};

struct tree {
    uint64_t seed;
    plait_type type;
    plait_type precision, wide; /* of elements; of scalars and reductions */
    int lists;
    bool has_maths, folds;
    int symbol_count, node_count, statement_count;
    struct symbol symbols[MOST_SYMBOLS];
    struct node nodes[MOST_NODES];
    struct statement statements[MOST_STATEMENTS];
};

/* A kernel `for_ahead` has a signature that plaitc can spell, and that the seed alone decides. */
void generate(struct tree *tree, uint64_t seed, bool for_ahead);

/* The kernel is called random_SEED, and its functions and constants have the seed in their names.
 * It takes the symbols in order, but for results, which come
 * last, and those named by `let`. */
void print_tree(struct text *text, const struct tree *tree);

static inline bool is_vector(const struct symbol *s)
{
    return s->role <= INDEX;
}

#endif
