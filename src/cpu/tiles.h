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

/* Some nodes of the prologue and the epilogue, numbered afresh: the constants, then the scalars and
 * states that are read, then the operations. */
struct pl_script {
    int inputs, operations, count; /* where the last two start, and the end */
    struct pl_node *nodes;
    int16_t results[PL_MAX_SLOTS];
};

/* Steps take their arguments from a row of cells, in turn: each is a scalar or an address. Finding
 * these for every tile would cost as much as the steps themselves. */
struct pl_cell_source {
    enum { PL_TO_VECTOR, PL_TO_F32, PL_TO_F64, PL_TO_SPACE } kind;
    int from; /* a vector, a node of the prologue, or an offset in the space */
};

/* Steps run plainly, beyond cache, there with streaming stores, or on a tile of which only some
 * lanes count. */
enum { PL_PLAIN, PL_FAR, PL_STREAMED, PL_PARTIAL, PL_MODES };

enum { PL_USUAL_SPACE = 28672 /* bytes */ };

struct pl_tiles {
    struct pl_program program; /* first, so that a piece's program leads here */
    struct pl_ir *ir;
    struct pl_tile_code code;
    const void **addresses[PL_MODES]; /* of the code of each step, and of the jump back */
    struct pl_cell_source *bindings;
    int cell_count;
    struct pl_script skip, prologue, epilogue;
    struct pl_script usual_epilogue; /* for norms whose squares all were in range */
    int ways;
    int element_bytes;                     /* in a register */
    int64_t tile, stretch, direct_stretch; /* elements; the last if no vector is buffered */
    /* Offsets in a piece's stack space. The cells come first; each numbered tile has a buffer. */
    struct {
        int sums, resident, buffers, buffer_bytes, size;
    } space;
    int anchor;          /* the vector whose accesses are aligned */
    uint32_t norms;      /* a bit for each reduction that is one */
    uint32_t ordered;    /* and for each that is summed as order.h says */
    uint64_t roundabout; /* a bit for each vector that always goes through its buffer */
};

/* What tile_run.c provides for each ISA. */
struct pl_tile_runner {
    int register_bytes;
    bool fuses; /* its multiply-add rounds once */
    /* Sets the addresses, and the program's functions. */
    void (*link)(struct pl_tiles *tiles);
};

/* Takes over `ir`, also on failure. */
plait_status pl_tiles_create(struct pl_ir *ir, struct pl_tiles **out);

/* Accepts NULL. */
void pl_tiles_free(struct pl_tiles *tiles);

#endif
