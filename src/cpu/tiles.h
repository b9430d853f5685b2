/* The tile evaluator runs any IR with no compiler: each operation is a precompiled SIMD loop over
 * a tile of about 128 elements, which stays in L1. So memory is still crossed once. */
#ifndef PLAIT_CPU_TILES_H
#define PLAIT_CPU_TILES_H

#include "cpu/program.h"

enum {
    PL_TILE_SPACE = 32768, /* bytes of stack for the tiles of all live values */
    PL_TILE_MOST_BYTES = 1024,
    PL_TILE_LEAST_LANES = 16 /* a whole register of f32 on every ISA */
};

struct pl_tiles {
    struct pl_program program; /* first, so that a piece's program leads here */
    struct pl_ir *ir;
    int tile_lanes, tile_bytes;
    int step_count;
    int16_t *steps;     /* the nodes that each tile computes */
    int16_t *registers; /* the tile of each node of the pass */
    int16_t storage[];
};

/* What tile_run.c provides for each ISA. */
struct pl_tile_runner {
    int register_bytes;
    bool (*skip)(const struct pl_piece *piece);
    void (*pass)(const struct pl_piece *piece, struct pl_state *states);
    void (*finish)(const struct pl_piece *piece, const struct pl_state *states, double *out);
};

/* Takes over `ir`, also on failure. */
plait_status pl_tiles_create(struct pl_ir *ir, struct pl_tiles **out);

/* Accepts NULL. */
void pl_tiles_free(struct pl_tiles *tiles);

#endif
