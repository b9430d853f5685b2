/* The tile evaluator runs any IR with no compiler, and crosses memory once.
 *
 * It is an accumulator machine. The accumulator is a tile of eight SIMD registers, and a step is a
 * precompiled piece of code such as `acc += scalar * memory` (tile_code.h). The steps of a formula
 * run on one tile after another, straight on the operands. Around the machine, a stretch of tiles
 * at a time, vectors that it cannot address go through buffers, and loops of their own take the
 * reductions that it lacks. */
#ifndef PLAIT_CPU_TILES_H
#define PLAIT_CPU_TILES_H

#include "cpu/program.h"
#include "cpu/tile_code.h"

/* Some nodes of the prologue and the epilogue, numbered afresh. */
struct pl_script {
    int count;
    struct pl_node *nodes;
    int16_t results[PL_MAX_SLOTS];
};

struct pl_tiles {
    struct pl_program program; /* first, so that a piece's program leads here */
    struct pl_ir *ir;
    struct pl_tile_code code;
    struct pl_script skip, prologue, epilogue;
    struct pl_script usual_epilogue; /* for norms whose squares all were in range */
    int ways;
    int step;                        /* the elements in a register */
    int element_bytes;               /* in a register */
    int stretch_bytes;               /* of each buffer */
    int64_t stretch, direct_stretch; /* the most elements, with and without buffered vectors */
    struct {
        size_t sums, resident, scalars, places, buffers, size;
    } space;    /* offsets in a piece's stack space, which starts with a tile and the temporaries */
    int anchor; /* the vector whose accesses are aligned */
    uint32_t norms;      /* a bit for each reduction that is one */
    uint32_t ordered;    /* and for each that is summed as order.h says */
    uint64_t roundabout; /* a bit for each vector that always goes through its buffer */
};

/* What tile_run.c provides for each ISA. */
struct pl_tile_runner {
    int register_bytes;
    bool fuses; /* its multiply-add rounds once */
    void (*link)(struct pl_tile_code *code, int ways);
    bool (*skip)(const struct pl_piece *piece);
    void (*contiguous)(const struct pl_piece *piece, struct pl_state *states);
    void (*strided)(const struct pl_piece *piece, struct pl_state *states);
    void (*finish)(const struct pl_piece *piece, const struct pl_state *states, double *out);
};

/* Takes over `ir`, also on failure. */
plait_status pl_tiles_create(struct pl_ir *ir, struct pl_tiles **out);

/* Accepts NULL. */
void pl_tiles_free(struct pl_tiles *tiles);

#endif
