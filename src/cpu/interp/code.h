/* The interpreter's instructions, which assemble.c makes from the pass of an IR. */
#ifndef PLAIT_CPU_INTERP_CODE_H
#define PLAIT_CPU_INTERP_CODE_H

#include "base/inline.h"
#include "ir/ir.h"

/* The operations beside those of the IR. */
enum {
    PL_MOVE = PL_OP_COUNT,
    PL_FROM_F16,
    PL_FROM_BF16,
    PL_FROM_I32,
    PL_FROM_I64,
    PL_FROM_Q16,
    PL_FROM_Q8,
    PL_TO_F16,
    PL_TO_BF16,
    PL_TO_I32,
    PL_TO_I64,
    PL_TO_Q16,
    PL_TO_Q8,
    PL_SPREAD, /* the low lanes, each twice */
    PL_PACK,   /* and back */
    PL_TWICE,  /* the low half, twice */
    PL_EXACT_FMA,

    /* Two multiply-adds in one trip through memory. The second of each pair also adds e. */
    PL_PRODUCTS_OF_TWO, /* a * b + c * d */
    PL_PRODUCTS_OF_TWO_ADD,
    PL_COMPLEX_SCALE, /* a * swap(d) + c * d */
    PL_COMPLEX_SCALE_ADD,
    PL_COMPLEX_PRODUCT, /* of a and d */
    PL_COMPLEX_PRODUCT_ADD,

    /* These take terms into reduction `index`, and have no result. */
    PL_ADD_TERMS,
    PL_ADD_PRODUCTS,
    PL_ADD_PAIRED, /* a * b, and a * swap(b) into the next reduction */
    PL_ADD_SQUARES,
    PL_ADD_SCALED_SQUARES, /* what a norm's PL_ADD_SQUARES becomes when it is run again */
    PL_KEEP_LARGEST,
    PL_FIND_LARGEST,
    PL_SETTLE_NORM,
    PL_DEPOSIT
};

enum { PL_MAX_ARGUMENTS = 5 };

/* A bit for each of a, b, c, d and e that an operation with a result takes. */
PL_INLINE int pl_arguments_of(int op)
{
    if (op >= PL_PRODUCTS_OF_TWO)
        return (op >= PL_COMPLEX_PRODUCT ? 9
                : op >= PL_COMPLEX_SCALE ? 13
                                         : 15) |
               (op - PL_PRODUCTS_OF_TWO) % 2 << 4;
    if (op == PL_FMA || op == PL_EXACT_FMA || op == PL_SELECT)
        return 7;
    return op == PL_PAIR || (op >= PL_MATH && op < PL_NOT) ? 3 : 1;
}

/* Where a chunk's values lie: in a vector, or in the work space, which has a register for each
 * PL_SPLAT and a chunk for each temporary. */
struct pl_place {
    enum { PL_NO_PLACE, PL_IN_VECTOR, PL_IN_SPLAT, PL_IN_TEMPORARY } kind : 8;
    uint8_t base;   /* the vector, or PL_MAX_SLOTS for the work space */
    int16_t number; /* of the vector, the splat or the temporary */
    uint32_t offset;
};

struct pl_instruction {
    uint8_t op, index;
    uint8_t component; /* of vector `index`, which PL_LOAD and PL_PUT move (components.h) */
    bool is_f64;
    bool absolute;      /* the terms are |a| */
    uint8_t splats;     /* a bit for each argument that is one */
    uint8_t narrow_in;  /* how often the bytes of a register are halved in the first argument, */
    uint8_t narrow_out; /* and in the result */
    struct pl_place to, args[PL_MAX_ARGUMENTS];
};

struct pl_code {
    struct pl_instruction *instructions; /* to be freed */
    int count, splat_count, temporary_count;
    /* A bit for each vector: */
    uint64_t loaded, stored;
    uint64_t loaded_late; /* an input that is read after a store, which may be to the same memory */
};

/* Splats are numbered in the order of the IR. Leaves the offsets unset. False if memory ran out. */
bool pl_assemble(const struct pl_ir *ir, bool has_fma, struct pl_code *code);

/* Takes the lowest bit out of a set that is not empty, and gives its number. */
static inline int pl_take_bit(uint64_t *set)
{
    int bit = __builtin_ctzll(*set);
    *set &= *set - 1;
    return bit;
}

#endif
