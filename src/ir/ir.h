/* The typed IR of one formula for one signature: a list of nodes, each after its arguments.
 *
 * Every value is a pair of lanes. A complex value holds (re, im); a real one holds the same number
 * twice. Arithmetic is lane by lane, so complex products are spelled out with the few operations
 * that cross lanes, and SIMD code keeps complex vectors interleaved. */
#ifndef PLAIT_FORMULA_IR_H
#define PLAIT_FORMULA_IR_H

#include "lang/formula.h"

enum pl_op {
    PL_CONST,    /* `value`; a condition's is 0 or 1 */
    PL_LENGTH,   /* n */
    PL_SCALAR,   /* scalar slot `index` */
    PL_LOAD,     /* vector slot `index` */
    PL_STATE,    /* sum[part] of the merged state of reduction `index` */
    PL_POSITION, /* `part` plus the position in that state, which is -1 if n is 0 */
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
    PL_LDEXP,
    PL_FMA,
    PL_SELECT,
    PL_EQ, /* this and all below give conditions */
    PL_LT,
    PL_LE,
    PL_AND,
    PL_OR,
    PL_NOT,
    PL_OP_COUNT
};

/* Functions that C, OpenCL and CUDA all have under these names. Those from atan2 take two. */
/* clang-format off */
#define PL_MATH_FUNCTIONS(F)                                                                   \
    F(exp) F(log) F(sin) F(cos) F(tan) F(asin) F(acos) F(atan) F(sinh) F(cosh) F(tanh) F(log2) \
    F(log10) F(log1p) F(expm1) F(erf) F(atan2) F(pow)
/* clang-format on */
#define PL_MATH_ENUMERATOR(name) PL_MATH_##name,
enum pl_math { PL_MATH_FUNCTIONS(PL_MATH_ENUMERATOR) PL_MATH_COUNT };

static inline const char *pl_math_name(int function)
{
#define PL_MATH_NAME(name) #name,
    static const char *const names[] = {PL_MATH_FUNCTIONS(PL_MATH_NAME)};
    return names[function];
}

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

/* What a reduction leaves in its state (see state.h). */
enum pl_reduce {
    PL_SUM,  /* sum[0] and sum[1]: of each lane of a, or of a * b */
    PL_NORM, /* sum[0..2]: of the squares of the middling, the small and the big lanes of a */
    /* sum[0] and `at`: the largest a and its first position. If there is a b, sum[1] is b there,
     * even where every a is -inf. */
    PL_ARGMAX,
    PL_LARGEST /* sum[0]: the largest a, a zero of either sign; or NaN if any a is */
};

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
};

/* All that is needed to call a kernel, derived from its IR. */
struct pl_facts {
    int vector_count, scalar_count, reduction_count;
    struct pl_slot vectors[PL_MAX_SLOTS], scalars[PL_MAX_SLOTS];
    uint8_t reductions[PL_MAX_REDUCTIONS]; /* pl_reduce */
    uint8_t first_nan[PL_MAX_REDUCTIONS];  /* across ranks: 1 + the reduction that finds its NaN */
    bool can_skip;
    bool reproducible; /* sums and norms are binned (binned.h), and every FMA is a true one */
    bool scatters;     /* a vector is written through an index */
    bool early_length; /* n is needed before the epilogue */
    int wide;          /* the precision of the prologue, the reductions and the epilogue */
    int precision;     /* the widest in the pass */
    int lanes;         /* for each element of the pass: 2 if anything there is complex, else 1 */
    int reads, writes, flops, bytes; /* for each element */
    int work; /* roughly, the SIMD instructions for a register of elements, but loads and stores */
};

struct pl_ir {
    struct pl_facts facts;
    int16_t stores[PL_MAX_SLOTS], results[PL_MAX_SLOTS]; /* the node written to each slot */
    int16_t terms[PL_MAX_REDUCTIONS][2];                 /* a and b of each reduction */
    int16_t skip;
    int node_count;
    struct pl_node nodes[];
};

/* The IR, to be freed with free(); NULL with a diagnostic if the formula or the types are wrong. */
struct pl_ir *pl_lower(const struct pl_formula *formula, const struct pl_signature *signature,
                       struct pl_diagnostic *error);

/* Whether a call can skip the full checks: it is one pass, without indices, and each argument has
 * one type that needs no conversion. */
bool pl_can_be_plain(const struct pl_param *params, int count, const struct pl_signature *signature,
                     const struct pl_facts *facts);

static inline bool pl_has_reduction(const struct pl_facts *facts, enum pl_reduce kind)
{
    for (int r = 0; r < facts->reduction_count; r++)
        if (facts->reductions[r] == kind)
            return true;
    return false;
}

static inline bool pl_is_slow(const struct pl_node *node)
{
    return node->op == PL_MATH || node->op == PL_DIV || node->op == PL_SQRT;
}

/* Whether a reduction adds its terms, or chooses one. */
static inline bool pl_adds(int kind)
{
    return kind == PL_SUM || kind == PL_NORM;
}

/* The type that holds a scalar slot with no conversion. */
static inline int pl_own_type(const struct pl_facts *facts, int s)
{
    const struct pl_slot *slot = &facts->scalars[s];
    if (slot->kind == PL_INDEX)
        return PLAIT_I64;
    bool complex = pl_is_complex(slot->type) || slot->kind == PL_COMPLEX;
    return complex ? facts->wide + (PLAIT_C16 - PLAIT_F16) : facts->wide;
}

static inline bool pl_writes_scalars(const struct pl_facts *facts)
{
    for (int s = 0; s < facts->scalar_count; s++)
        if (facts->scalars[s].writes)
            return true;
    return false;
}

#endif
