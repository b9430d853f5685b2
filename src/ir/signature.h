/* Signatures: what a call adds to a formula, so that it can be lowered. */
#ifndef PLAIT_IR_SIGNATURE_H
#define PLAIT_IR_SIGNATURE_H

#include "base/types.h"
#include "lang/formula.h"

/* What a call decides about a kernel's code. Compared and hashed as bytes. */
struct pl_signature {
    /* A vector's storage type; PLAIT_F64 or PLAIT_C64 for a scalar that is read; 0 for a result. */
    uint8_t types[PL_MAX_PARAMS];
    uint8_t wide;        /* PLAIT_F32 or PLAIT_F64: the precision of scalars and reductions */
    uint8_t width, rows; /* the values of k and of j in this pass */
    uint8_t omit;        /* the statements around the loops that belong to other passes */
    /* For a part of a list that is folded: the round, from 1. The one after the outline's stores
     * the outputs. The last vector slots are then the carries, which are of no parameter. */
    uint8_t round;
    uint8_t components;        /* of the sites that a call brings, if the kernel declares none */
    bool apart[PL_MAX_PARAMS]; /* its sites are not interleaved */
    bool reproducible;
    bool has_rows; /* the vectors are grids whose axes do not merge into one */
    bool across;   /* a position is sought across ranks, so the first element may not be first */
};

/* The signature with vectors and scalars of `type`, but for those that must be real or are i32,
 * and with the longest lists of a narrow pass. */
struct pl_signature pl_uniform_signature(const struct pl_formula *formula, int type);

/* Reads a spelling such as "f32", "c64_r", "f32_f64" or "f64_k3" (see kernels/manifest). */
bool pl_parse_signature(const struct pl_formula *formula, const char *spelling,
                        struct pl_signature *signature);

/* The same for a GPU, whose lists are by default those of its largest pass. */
bool pl_parse_gpu_signature(const struct pl_formula *formula, const char *spelling,
                            struct pl_signature *signature);

/* The largest pass that a GPU takes with these types. */
static inline enum pl_pass_size pl_gpu_pass_size(const struct pl_signature *signature,
                                                 int param_count)
{
    for (int i = 0; i < param_count; i++)
        if (pl_is_complex(signature->types[i]))
            return PL_WIDE;
    return PL_BLOCK;
}

/* Whether the pass is larger than a wide one, so that only a GPU can run it. */
static inline bool pl_is_block(const struct pl_outline *outline,
                               const struct pl_signature *signature)
{
    return outline->lists & PL_J &&
           (signature->width > outline->width[PL_WIDE] || signature->rows > outline->rows[PL_WIDE]);
}

/* The statements that a pass over lists leaves to others, if there are passes over earlier or later
 * values of k, and of j. */
static inline uint8_t pl_omitted(const struct pl_outline *outline, bool earlier_k, bool later_k,
                                 bool earlier_j, bool later_j)
{
    return outline->around &
           ((earlier_k || earlier_j ? PL_BEFORE_K : 0) | (later_k || later_j ? PL_AFTER_K : 0) |
            (earlier_j ? PL_BEFORE_J : 0) | (later_j ? PL_AFTER_J : 0));
}

#endif
