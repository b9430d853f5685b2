/* The instruction set of the tile evaluator's machine, which tile_plan.c writes and tile_machine.h
 * runs. */
#ifndef PLAIT_CPU_TILE_CODE_H
#define PLAIT_CPU_TILE_CODE_H

#include "ir/ir.h"

enum { PL_TILE = 8 /* registers */, PL_MOST_TEMPORARIES = 512 };

/* Where a step finds an argument:
 *   A  the accumulator     V  its lanes swapped
 *   M  a tile in memory    W  its lanes swapped    R  its (re, re)    X  its (-im, im)
 *   S  a scalar            N  there is none */
enum { PL_FROM_N, PL_FROM_A, PL_FROM_V, PL_FROM_S, PL_FROM_M, PL_FROM_W, PL_FROM_R, PL_FROM_X };

/* The machine's own operations, beside those of the IR. */
enum {
    PL_SPREAD = PL_OP_COUNT, /* the low lanes, each twice */
    PL_PACK,                 /* and back */
    PL_DECODE_F16,
    PL_DECODE_BF16,
    PL_ENCODE_F16,
    PL_ENCODE_BF16,
    PL_COMPLEX_FMA, /* acc + a * b + c * swap(b), as two FMAs */
    PL_COMPLEX_MUL  /* a * acc + c * swap(acc), as a product and an FMA */
};

/* clang-format off */
#define PL_UNARY(F, op) F(op, A, N, N)
#define PL_COMMUTING(F, op) F(op, A, M, N) F(op, A, S, N)
#define PL_ORDERED(F, op) PL_COMMUTING(F, op) F(op, M, A, N) F(op, S, A, N)

/* The forms of `acc = op(a, b, c)`. Each exists in f32 and f64, and with a load before it. */
#define PL_FORMS(F)                                                                                \
    PL_UNARY(F, CONVERT) PL_UNARY(F, RE) PL_UNARY(F, IM) PL_UNARY(F, SWAP) PL_UNARY(F, CONJ)       \
    PL_UNARY(F, NEG) PL_UNARY(F, ABS) PL_UNARY(F, SQRT) PL_UNARY(F, FLOOR) PL_UNARY(F, NOT)                           \
    PL_UNARY(F, SPREAD) PL_UNARY(F, PACK) PL_UNARY(F, DECODE_F16) PL_UNARY(F, DECODE_BF16)         \
    PL_UNARY(F, ENCODE_F16) PL_UNARY(F, ENCODE_BF16)                                               \
    PL_COMMUTING(F, ADD) PL_COMMUTING(F, MUL) PL_COMMUTING(F, EQ) PL_COMMUTING(F, AND)             \
    PL_COMMUTING(F, OR) PL_ORDERED(F, SUB) PL_ORDERED(F, DIV) PL_ORDERED(F, MIN)                   \
    PL_ORDERED(F, MAX) PL_ORDERED(F, LT) PL_ORDERED(F, LE) PL_ORDERED(F, PAIR)                     \
    F(ADD, A, V, N) F(MUL, A, A, N) F(MUL, R, A, N)                                                \
    F(FMA, S, M, A) F(FMA, M, M, A) F(FMA, S, W, A) F(FMA, R, M, A) F(FMA, X, W, A)                \
    F(FMA, A, S, M) F(FMA, A, M, M) F(FMA, A, S, S) F(FMA, A, M, S) F(FMA, A, A, M)                \
    F(SELECT, A, M, M) F(SELECT, A, S, M) F(SELECT, A, M, S) F(SELECT, A, S, S)                    \
    F(SELECT, S, A, M) F(SELECT, S, M, A) F(SELECT, S, A, S) F(SELECT, S, S, A)                    \
    F(COMPLEX_FMA, S, M, S) F(COMPLEX_MUL, S, A, S)

/* The forms of `sum += a` and `sum += a * b`, and the largest value, which is kept like a sum. */
#define PL_SUM_FORMS(F) F(ADD, A, N, N) F(FMA, A, A, N) F(FMA, A, M, N) F(FMA, V, M, N) F(MAX, A, N, N)
/* clang-format on */

#define PL_FORM_NAME(op, a, b, c) PL_FORM_##op##_##a##b##c,
enum { PL_FORMS(PL_FORM_NAME) PL_FORM_COUNT };
enum {
    PL_SUM_ALONE,
    PL_SUM_SQUARE,
    PL_SUM_PRODUCT,
    PL_SUM_SWAPPED,
    PL_SUM_LARGEST,
    PL_SUM_FORM_COUNT,
    /* Only loops have the rest. */
    PL_SUM_ABSOLUTE = PL_SUM_FORM_COUNT, /* |a|, which may also be the term of an extreme */
    PL_SUM_SCALED,                       /* the squares of a norm that left its range */
    PL_SUM_PAIRED,                       /* a * b, and a * swap(b) into the next reduction */
    PL_LOOP_FORM_COUNT
};

enum pl_action {
    PL_STEP_LOAD,  /* `form` times, the bytes of a register are halved in memory */
    PL_STEP_STORE, /* likewise */
    PL_STEP_SPLAT,
    PL_STEP_COMPUTE,
    PL_STEP_LOAD_COMPUTE,
    PL_STEP_CALL, /* `node`, which has no form, on arguments in memory */
    PL_STEP_SUM   /* into reduction `node` */
};

/* Tiles in memory are numbered: the vectors, then the temporaries. A scalar has the number of its
 * PL_SPLAT, and a sum that of its reduction. */
struct pl_place {
    enum { PL_UNUSED, PL_IN_TILES, PL_IN_SCALARS, PL_IN_SUMS } kind : 8;
    int16_t number;
};

struct pl_step {
    struct pl_place loaded, args[3];
    int16_t node;
    uint8_t action, form, precision;
    bool streams; /* a store that may bypass the caches */
};

/* A reduction that runs as a loop after the machine, over terms in memory. */
struct pl_loop {
    uint8_t reduction, form;
    bool summed;  /* a norm whose plain squares the machine adds, which leaves only the check */
    int16_t a, b; /* tiles; b may be PL_NONE */
};

struct pl_tile_code {
    struct pl_step *steps;
    int step_count, loop_count, temporary_count;
    int resident;           /* the sum that stays in registers, or PL_NONE */
    uint32_t largests;      /* a bit for each PL_LARGEST that the machine keeps */
    uint64_t loads, stores; /* a bit for each vector */
    uint64_t streams;       /* those that are stored and never read */
    uint64_t late_loads;    /* those still read after a store, which may be to the same memory */
    /* How often a register's bytes are halved in each vector. At 0 it is as the machine has it. */
    uint8_t halvings[PL_MAX_SLOTS];
    struct pl_loop loops[PL_MAX_REDUCTIONS];
};

/* Fills `code`, whose steps are then to be freed.
 * Without `fuses`, an FMA of reproducible mode becomes a call. False if memory ran out. */
bool pl_plan_tiles(const struct pl_ir *ir, bool fuses, struct pl_tile_code *code);

/* Takes the lowest bit out of a set that is not empty, and gives its number. */
static inline int pl_take_bit(uint64_t *set)
{
    int bit = __builtin_ctzll(*set);
    *set &= *set - 1;
    return bit;
}

#endif
