/* The typed IR of one formula for one signature: a list of nodes, each after its arguments.
 * The prologue comes first, then the pass, and then the epilogue. Every back end starts from here.
 *
 * Every value is a pair of lanes. A complex value holds (re, im); a real one holds the same number
 * twice. Arithmetic is lane by lane, so complex products are spelled out with the few operations
 * that cross lanes, and SIMD code keeps complex vectors interleaved. */
#ifndef PLAIT_IR_IR_H
#define PLAIT_IR_IR_H

#include "base/text.h"
#include "ir/functions.h"
#include "ir/pattern.h"
#include "ir/signature.h"
#include "ir/state.h"

enum pl_op {
    PL_CONST,    /* `value`; a condition's is 0 or 1 */
    PL_LENGTH,   /* n */
    PL_SCALAR,   /* scalar slot `index` */
    PL_LOAD,     /* vector slot `index`; of sites, its component `part` */
    PL_ELEMENT,  /* the formula's `position`, in f64 */
    PL_STATE,    /* sum[part] of the merged state of reduction `index` */
    PL_POSITION, /* `part` plus the position in that state, which is -1 if n is 0. If `value`
                  * is not 0, it counts the components of sites of so many, and the state carries
                  * one */
    PL_PUT,      /* a, as component `part` of vector slot `index`; b is the slot's PL_PUT before */
    PL_SPLAT,    /* a value of the prologue, as it enters the pass, rounded to this precision */
    PL_CONVERT,  /* to this precision */
    PL_RE,       /* (a0, a0) */
    PL_IM,       /* (a1, a1) */
    PL_SWAP,     /* (a1, a0) */
    PL_CONJ,     /* (a0, -a1) */
    PL_PAIR,     /* (a0, b1) */
    PL_NEG,
    PL_ABS,
    PL_SQRT,
    PL_FLOOR,
    PL_LOGB,
    PL_MATH, /* function `index` of pl_math, of a or of a and b; they are real */
    PL_ADD,
    PL_SUB,
    PL_MUL,
    PL_DIV,
    PL_MIN, /* a < b ? a : b */
    PL_MAX, /* a > b ? a : b */
    PL_COPYSIGN,
    PL_LDEXP,
    PL_FMA,
    PL_SELECT,
    PL_EQ, /* this and all below give conditions */
    PL_LT, /* unlike PL_MIN and PL_MAX, these raise no exception for a quiet NaN */
    PL_LE,
    PL_AND,
    PL_OR,
    PL_NOT,
    PL_OP_COUNT
};

/* A node of the pass has all its arguments in the pass, unless it is a PL_SPLAT. */
enum pl_phase { PL_PROLOGUE, PL_PASS, PL_EPILOGUE };

enum pl_kind { PL_REAL, PL_COMPLEX, PL_CONDITION, PL_INDEX };

enum { PL_NONE = -1 };

struct pl_node {
    uint8_t op, phase, kind;
    uint8_t precision; /* PLAIT_F32 or PLAIT_F64 */
    int16_t args[3];   /* nodes, or PL_NONE */
    uint8_t index, part;
    double value;
};

/* A reduction, with the order in which SIMD code adds its terms (see order.c). */
struct pl_reduction {
    uint8_t kind;           /* pl_reduce */
    uint8_t first_nan;      /* across ranks: 1 + the reduction that finds its first NaN */
    uint8_t accumulators;   /* 1, 2, 4 or 8 */
    uint16_t block_steps;   /* SIMD registers of terms in a block */
    uint16_t segment_bytes; /* of terms in a segment; 0 if its blocks are not cut */
};

/* What a scalar may say of a grid: the position of its first point, or PL_EXTENT + an axis. */
enum { PL_ORIGIN = 1, PL_EXTENT };

/* One vector or one scalar: arrays and lists have a slot for each entry. An integer vector loads as
 * f64, and what is stored in it is in range and only has to be truncated. An index vector has no
 * PL_LOAD. */
struct pl_slot {
    uint8_t param, entry, row; /* row: the value of j in the pass */
    uint8_t type;              /* as in the signature */
    bool reads, writes;
    uint8_t kind; /* pl_kind of what is written to a scalar */
    /* If not 0, element i of the pass is the vector's element number index[i], where `index` is
     * vector slot via - 1. Indices arrive checked. */
    uint8_t via;
    bool adds; /* with `via`: the stored value is added to the element; f32 or f64 parts only */
    /* If not 0, an element is a site of so many components, and what is stored is a PL_PUT. The
     * sites are interleaved, and an increment of 1 takes one; or else they have the increment of
     * their first component, and the second is the vector slot `companion`. In fixed point they are
     * interleaved, `companion` has their scales, and what is stored only has to be rounded. */
    uint8_t components, companion;
    uint8_t shift;   /* of a neighbour: 1 + its number among the formula's shifts */
    bool trails;     /* it comes to its elements after another neighbour, if axis 0 is innermost */
    uint8_t measure; /* of a scalar that is no argument. Its `param` is then any vector */
};

/* Whether two vector slots are the same entry of a parameter, whatever their shifts. */
static inline bool pl_is_beside(const struct pl_slot *a, const struct pl_slot *b)
{
    return a->param == b->param && a->entry == b->entry && a->row == b->row;
}

/* All that is needed to call a kernel, derived from its IR. */
struct pl_facts {
    int vector_count, scalar_count, reduction_count;
    struct pl_slot vectors[PL_MAX_SLOTS], scalars[PL_MAX_SLOTS];
    struct pl_reduction reductions[PL_MAX_BLOCK_REDUCTIONS];
    bool can_skip;
    bool reproducible; /* sums and norms are binned (binned.h), and every FMA is a true one */
    bool scatters;     /* a vector is written through an index */
    /* Zeros in the spare lanes of a SIMD step might raise an exception: the pass has arithmetic or
     * scalars; and it has arithmetic in f32, which fills half a register, beside f64. */
    bool pads, pads_f32;
    bool has_position; /* so elements keep their order, and members their ends */
    bool has_rows;     /* as in the signature */
    bool early_length; /* n is needed before the epilogue */
    int wide;          /* the precision of the prologue, the reductions and the epilogue */
    int precision;     /* the widest in the pass */
    int lanes;         /* for each element of the pass: 2 if anything there is complex, else 1 */
    int segment_bytes; /* the least of any reduction or vector that needs segments, or 0 */
    int components;    /* the most that a site has, or 0 */
    bool all_alike;    /* the call has brought the sites, so all components are treated alike */
    int live_values;   /* the most computed values that the pass keeps at once */
    int reads, writes, flops, bytes; /* for each element */
    int work; /* roughly, the SIMD instructions for a register of elements, but loads and stores */
};

struct pl_ir {
    struct pl_facts facts;
    struct pl_pattern pattern;
    int16_t stores[PL_MAX_SLOTS], results[PL_MAX_SLOTS]; /* the node written to each slot */
    int16_t terms[PL_MAX_BLOCK_REDUCTIONS][2];           /* a and b of each reduction */
    int16_t skip;
    int node_count;
    struct pl_node nodes[];
};

/* The IR, to be freed with free(); NULL with a diagnostic if the formula or the types are wrong. */
struct pl_ir *pl_lower(const struct pl_formula *formula, const struct pl_signature *signature,
                       struct pl_diagnostic *error);

/* For each node, how often it is an argument or a term, up to 2. */
void pl_count_uses(const struct pl_ir *ir, uint8_t *uses);

/* If a node is a finished norm, the node of its middling squares; else PL_NONE. */
int pl_squares_of_norm(const struct pl_ir *ir, int node);

/* All of the IR, as text. With a formula, slots are given the names of their parameters. */
void pl_print_ir(struct pl_text *text, const struct pl_ir *ir, const struct pl_formula *formula);

/* A hash of that text, and so of all that decides the code. False if memory ran out. */
bool pl_fingerprint(const struct pl_ir *ir, uint64_t *fingerprint);

/* "fma", "select", ... */
const char *pl_op_name(int op);

/* A number that is not negative as an exact literal of C, whatever the locale. */
struct pl_word pl_literal(double value, int precision);

static inline bool pl_has_reduction(const struct pl_facts *facts, enum pl_reduce kind)
{
    for (int r = 0; r < facts->reduction_count; r++)
        if (facts->reductions[r].kind == kind)
            return true;
    return false;
}

static inline bool pl_uses(const struct pl_ir *ir, enum pl_op op)
{
    for (int i = 0; i < ir->node_count; i++)
        if (ir->nodes[i].op == op)
            return true;
    return false;
}

static inline bool pl_is_slow(const struct pl_node *node)
{
    return node->op == PL_MATH || node->op == PL_DIV || node->op == PL_SQRT;
}

/* A condition that ordinary numbers do not meet. This changes nothing in its meaning. */
static inline bool pl_is_rare(const struct pl_node *node)
{
    return node->kind == PL_CONDITION && node->op >= PL_EQ && node->index;
}

/* Whether the pass has a function that SIMD code borrows from a library. */
static inline bool pl_borrows(const struct pl_ir *ir)
{
    for (const struct pl_node *node = ir->nodes; node < ir->nodes + ir->node_count; node++)
        if (node->op == PL_MATH && node->phase == PL_PASS && pl_is_borrowed(node->index))
            return true;
    return false;
}

/* Whether reduction r is a binned sum (binned.h). */
static inline bool pl_is_binned(const struct pl_facts *facts, int r)
{
    return facts->reproducible && pl_adds(facts->reductions[r].kind);
}

/* Whether the pass reads elements through an index, and assigns to them through it. */
static inline bool pl_is_read_back(const struct pl_slot *slot)
{
    return slot->via && slot->reads && slot->writes && !slot->adds;
}

/* Whether a vector's memory is stored whole and never loaded. */
static inline bool pl_is_write_only(const struct pl_slot *slot)
{
    return slot->writes && !slot->reads && !slot->via;
}

/* The bytes that an element takes in a SIMD register. */
static inline int pl_element_bytes(const struct pl_facts *facts)
{
    return pl_size(facts->precision) * facts->lanes;
}

static inline bool pl_is_interleaved(const struct pl_slot *slot)
{
    return slot->components && (!slot->companion || pl_is_fixed(slot->type));
}

/* The bytes from one element of a vector to the next, at an increment of 1. */
static inline int pl_step_size(const struct pl_slot *slot)
{
    return pl_size(slot->type) * (pl_is_interleaved(slot) ? slot->components : 1);
}

/* Whether a node loads a component of a site. */
static inline bool pl_loads_component(const struct pl_ir *ir, int node)
{
    return ir->nodes[node].op == PL_LOAD && ir->facts.vectors[ir->nodes[node].index].components;
}

/* Whether a vector's elements lie in memory just as they do in a register. */
static inline bool pl_fills_registers(const struct pl_facts *facts, int x)
{
    int type = facts->vectors[x].type;
    return pl_part_type(type) == facts->precision && pl_size(type) == pl_element_bytes(facts) &&
           !facts->vectors[x].components;
}

/* Whether a real vector stands in a complex pass, and so fills both lanes of each element. */
static inline bool pl_is_spread(const struct pl_facts *facts, int x)
{
    return facts->lanes == 2 && !pl_is_complex(facts->vectors[x].type);
}

/* Whether vector x gets the elements of one of its own type, whose bits it then keeps. */
static inline bool pl_is_copy(const struct pl_ir *ir, int x)
{
    const struct pl_node *node = ir->stores[x] == PL_NONE ? NULL : &ir->nodes[ir->stores[x]];
    return node && node->op == PL_LOAD &&
           ir->facts.vectors[node->index].type == ir->facts.vectors[x].type;
}

/* The lanes that differ in reduction r's term: 1 or 2. */
static inline int pl_term_lanes(const struct pl_ir *ir, int r)
{
    int a = ir->terms[r][0], b = ir->terms[r][1];
    return 1 +
           (ir->nodes[a].kind == PL_COMPLEX || (b != PL_NONE && ir->nodes[b].kind == PL_COMPLEX));
}

/* 2 if each value of norm r stands in both lanes of its element. */
static inline int pl_norm_copies(const struct pl_ir *ir, int r)
{
    return ir->facts.lanes / pl_term_lanes(ir, r);
}

/* Whether reductions r and r + 1 sum a * b and a * swap(b), as a complex inner product does. */
static inline bool pl_is_paired(const struct pl_ir *ir, int r)
{
    const struct pl_reduction *kinds = ir->facts.reductions;
    if (r < 0 || r + 1 >= ir->facts.reduction_count || kinds[r].kind != PL_SUM ||
        kinds[r + 1].kind != PL_SUM || ir->terms[r + 1][1] == PL_NONE)
        return false;
    const struct pl_node *swap = &ir->nodes[ir->terms[r + 1][1]];
    return ir->terms[r + 1][0] == ir->terms[r][0] && swap->op == PL_SWAP &&
           swap->args[0] == ir->terms[r][1] && ir->nodes[swap->args[0]].op != PL_SWAP;
}

/* The type that holds a scalar slot with no conversion. */
static inline int pl_own_type(const struct pl_facts *facts, int s)
{
    const struct pl_slot *slot = &facts->scalars[s];
    if (slot->kind == PL_INDEX)
        return PLAIT_I64;
    bool complex = pl_is_complex(slot->type) || slot->kind == PL_COMPLEX;
    return !complex ? facts->wide : facts->wide == PLAIT_F64 ? PLAIT_C64 : PLAIT_C32;
}

static inline bool pl_writes_scalars(const struct pl_facts *facts)
{
    for (int s = 0; s < facts->scalar_count; s++)
        if (facts->scalars[s].writes)
            return true;
    return false;
}

#endif
