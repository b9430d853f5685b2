/* Building IR nodes, private to this module. A value is the number of its node. */
#ifndef PLAIT_IR_BUILD_H
#define PLAIT_IR_BUILD_H

#include "ir/ir.h"
#include "lang/tree.h"

/* Where the lowering is among the components of a site (sites.c). */
struct pl_site {
    int component, count; /* of this statement or fold; the count is 0 until it is known */
    bool varies;          /* the value at this point differs from component to component */
    int reductions;       /* so far, of those that take a term from each */
};

struct pl_builder {
    struct pl_reporter reporter;
    const struct pl_formula *formula;
    const struct pl_signature *signature;
    struct pl_ir *ir; /* with room for PL_MAX_NODES */
    const char *at;   /* the place that an error points to */
    int precision;    /* of the pass's arithmetic at this point */
    struct pl_site site;
    int16_t site_terms[2 * PL_MAX_REDUCTIONS][2][PL_MAX_COMPONENTS];
    int16_t table[2 * PL_MAX_NODES]; /* nodes by hash, plus one, so that equal nodes are shared */
};

#define PL_REJECT(b, kind, ...) pl_reject(&(b)->reporter, kind, (b)->at, __VA_ARGS__)

static inline const struct pl_node *pl_at(const struct pl_builder *b, int value)
{
    return &b->ir->nodes[value];
}

static inline bool pl_complex(const struct pl_builder *b, int value)
{
    return pl_at(b, value)->kind == PL_COMPLEX;
}

/* Whether an operation on x and y is done in f64. */
static inline bool pl_is_f64(const struct pl_builder *b, int x, int y)
{
    bool in_pass = pl_at(b, x)->phase == PL_PASS || pl_at(b, y)->phase == PL_PASS;
    return (in_pass ? b->precision : b->signature->wide) == PLAIT_F64;
}

/* Starts again with nothing stored and no skip. */
static inline void pl_clear_outputs(struct pl_ir *ir)
{
    ir->skip = PL_NONE;
    for (int i = 0; i < PL_MAX_SLOTS; i++)
        ir->stores[i] = ir->results[i] = PL_NONE;
}

/* The node that loads vector slot x. */
static inline struct pl_node pl_load_of(const struct pl_ir *ir, int x)
{
    const int type = ir->facts.vectors[x].type;
    return (struct pl_node){.op = PL_LOAD,
                            .phase = PL_PASS,
                            .kind = pl_is_complex(type) ? PL_COMPLEX : PL_REAL,
                            .precision = (uint8_t)pl_precision(type),
                            .args = {PL_NONE, PL_NONE, PL_NONE},
                            .index = (uint8_t)x};
}

/* ---- build.c: single nodes ---- */

/* A node with no arguments. */
int pl_leaf(struct pl_builder *b, struct pl_node node);
int pl_constant(struct pl_builder *b, double value);
int pl_truth(struct pl_builder *b, bool value);

/* The value as a node of the pass in `precision`. */
int pl_in_pass(struct pl_builder *b, int value, int precision);

/* A lane-by-lane operation. Its arguments are brought to one phase and precision. */
int pl_op3(struct pl_builder *b, enum pl_op op, int x, int y, int z);

/* A PL_PUT. */
int pl_put_component(struct pl_builder *b, int slot, int component, int value, int before);

/* The same condition, marked for pl_is_rare. */
int pl_rarely(struct pl_builder *b, int condition);

/* A real function of x, or of x and y. */
int pl_function(struct pl_builder *b, enum pl_math function, int x, int y);

static inline int pl_op2(struct pl_builder *b, enum pl_op op, int x, int y)
{
    return pl_op3(b, op, x, y, PL_NONE);
}

static inline int pl_op1(struct pl_builder *b, enum pl_op op, int x)
{
    return pl_op3(b, op, x, PL_NONE, PL_NONE);
}

/* ---- arithmetic.c: real and complex arithmetic, as docs/reference/numerics.md defines it ---- */

int pl_as_complex(struct pl_builder *b, int x);
int pl_re(struct pl_builder *b, int x);
int pl_im(struct pl_builder *b, int x);
int pl_conj(struct pl_builder *b, int x);
/* The sum of the two lanes of a complex value, or a real value itself. */
int pl_add_lanes(struct pl_builder *b, int x);
int pl_abs1(struct pl_builder *b, int x);
int pl_abs2(struct pl_builder *b, int x);
/* PL_ADD or PL_SUB. */
int pl_add(struct pl_builder *b, enum pl_op op, int x, int y);
/* x * y + addend, fused; or the plain product if the addend is PL_NONE. */
int pl_multiply(struct pl_builder *b, int x, int y, int addend);
int pl_equal(struct pl_builder *b, int x, int y);
int pl_choose(struct pl_builder *b, int condition, int x, int y);
/* The nearest value that truncates to an i32 or i64; 0 for NaN. */
int pl_clamp_to_integer(struct pl_builder *b, int x, int type);

/* ---- complex.c: what needs care with complex numbers. Each also takes real ones. ---- */

int pl_is_nan(struct pl_builder *b, int z);
int pl_is_infinite(struct pl_builder *b, int z);
int pl_is_finite(struct pl_builder *b, int z);
int pl_abs(struct pl_builder *b, int x);
int pl_hypot(struct pl_builder *b, int x, int y); /* of real numbers only */
int pl_argument(struct pl_builder *b, int x);
int pl_divide(struct pl_builder *b, int x, int y);
int pl_exponential(struct pl_builder *b, int x);
int pl_logarithm(struct pl_builder *b, int x);
int pl_square_root(struct pl_builder *b, int x);
/* Of any exponent: none is multiplied out. */
int pl_general_power(struct pl_builder *b, int x, int y);

/* ---- rounding.c: exact functions of real numbers, from floor, fmod and signs ---- */

int pl_sign(struct pl_builder *b, int x);
int pl_ceiling(struct pl_builder *b, int x);
int pl_truncate(struct pl_builder *b, int x);
/* Halves go away from zero. */
int pl_round(struct pl_builder *b, int x);
/* The remainder with the sign of y. */
int pl_modulo(struct pl_builder *b, int x, int y);

/* ---- reduce.c: reductions, and how their states are finished ---- */

/* The sum of x, or of x * y if y is not PL_NONE. */
int pl_sum(struct pl_builder *b, int x, int y);
int pl_sum_abs1(struct pl_builder *b, int x);
int pl_sum_abs2(struct pl_builder *b, int x);
int pl_norm(struct pl_builder *b, int x);
int pl_maximum(struct pl_builder *b, int x);
int pl_minimum(struct pl_builder *b, int x);
/* The position of the extreme; or, if `carried` is not PL_NONE, that value there. */
int pl_argmax(struct pl_builder *b, int x, int carried);
int pl_argmin(struct pl_builder *b, int x, int carried);

/* ---- Sites ---- */

/* sites.c: the value of a component, as it was before the pass. */
int pl_load_component(struct pl_builder *b, int slot, int component);

/* Whether a reduction at this point takes a term from each component. */
static inline bool pl_reduces_components(const struct pl_builder *b)
{
    return b->site.varies || b->signature->components;
}

/* site_terms.c: takes this component's terms. After the last it is true, and sets the site's. */
bool pl_join_terms(struct pl_builder *b, enum pl_reduce kind, int *x, int *y);

/* fixed.c: the value of a slot's integer; and the reverse, for a whole site, with its scale. A
 * value of PL_NONE is the one that was there. */
int pl_from_fixed(struct pl_builder *b, int slot, int integer);
void pl_to_fixed(struct pl_builder *b, int slot, int *values);

/* ---- The last steps, in this order ---- */

/* sort.c: copies what the outputs need to `sorted`, in an order that keeps few values at once. */
void pl_sort_ir(const struct pl_ir *ir, struct pl_ir *sorted);

/* facts.c: derives the facts from the nodes. */
void pl_find_facts(struct pl_ir *ir);

/* order.c: fixes the order of each reduction's terms. */
void pl_fix_order(struct pl_ir *ir);

/* ---- find_pattern.c ---- */

void pl_find_pattern(const struct pl_formula *formula, const struct pl_signature *signature,
                     struct pl_ir *ir);

#endif
