/* What the driver runs: one kernel and signature on one ISA, compiled ahead or evaluated by tiles.
 */
#ifndef PLAIT_CPU_PROGRAM_H
#define PLAIT_CPU_PROGRAM_H

#include "core/device.h"
#include "base/inline.h"
#include "ir/state.h"

/* Elements [first, first + n) of one batch member. */
struct pl_piece {
    const struct pl_program *program;
    const double *scalars; /* (re, im) of each slot */
    int64_t total;         /* the member's length */
    int64_t first, n;
    bool in_strands; /* it is well beyond L2: see pl_strands */
    bool beyond_cache;
    char *data[PL_MAX_SLOTS]; /* the address of element `first` of each vector */
    int64_t inc[PL_MAX_SLOTS];
};

struct pl_program {
    const struct pl_facts *facts;
    int64_t block_length, piece_length; /* see ir/order.h, and PL_PIECE_LENGTH */
    bool (*skip)(const struct pl_piece *piece);
    /* The pass over one block, which sets a state for each reduction. Without reductions a piece
     * may be of any length. `strided` is NULL where it was not built. */
    void (*contiguous)(const struct pl_piece *piece, struct pl_state *states);
    void (*strided)(const struct pl_piece *piece, struct pl_state *states);
    /* May be NULL. The same over pl_strands whole blocks, which are contiguous, at equal distances
     * and not the first of their member. `states` has those of one block after another's. */
    void (*strands)(const struct pl_piece *pieces, struct pl_state *states);
    /* The epilogue: sets (re, im) of each scalar slot that is written; im only if it is complex. */
    void (*finish)(const struct pl_piece *piece, const struct pl_state *states, double *out);
    /* May be NULL. Runs members from `m` whole: of one block, contiguous, with shared scalars and
     * results of the flat entry's types, without tables. Returns `end`, or the first member that it
     * has left undone. */
    int64_t (*members)(const struct pl_call *call, const double *scalars, int64_t m, int64_t end);
};

/* The pass over a whole member: blocks, threads and the merge. */
void pl_run_pass(struct pl_piece *member, struct pl_state *states);

/* Several passes over one member, a piece of each in turn. `states` has those of one pass after
 * another's, and `room` holds PL_ROOM_STATES. */
enum { PL_ROOM_STATES = 16384 };
void pl_run_pieces(struct pl_piece *members, int count, struct pl_state *states,
                   struct pl_state *room);

/* The steps of a call for member m. pl_begin_member loads `scalars` and sets up the piece, and is
 * false if the member is skipped. pl_end_member does what the call's stage asks with the states. */
bool pl_begin_member(const struct pl_program *program, const struct pl_call *call, int64_t m,
                     double *scalars, struct pl_piece *member);
void pl_end_member(const struct pl_call *call, int64_t m, const struct pl_piece *member,
                   const struct pl_state *states);

/* Runs a call on `program`, which has the loop for its increments. */
void pl_run_call(const struct pl_program *program, const struct pl_call *call);

/* ---- For generated code ---- */

enum {
    PL_PEEL_STEPS = 16,       /* from this length, aligning a loop pays */
    PL_DIRECT_BYTES = 131072, /* up to this, no CPU gains from threads */
    PL_FIRST = 1,             /* modes of a step: it holds the member's first element; */
    PL_HOLD = 2,              /* it leaves its stores to the next step, */
    PL_RELEASE = 4,           /* which has this mode; */
    PL_STREAM = 8,            /* it streams those of write-only vectors; */
    PL_SCAN = 16,             /* its search keeps the largest value and no position; */
    PL_BACKWARDS = 32,        /* every increment is -1, */
    PL_ALTERNATE = 64,        /* or 2; */
    PL_EVEN = 128, /* it takes the even elements of two steps of bf16, and stores none; */
    PL_ODD = 256   /* it takes the odd ones, and stores all */
};

/* The longest member that goes to its loop whole, from the facts of these names. */
#define PL_PIECE_LENGTH(reduction_count, block_length, bytes) \
    ((reduction_count) > 0 ? (block_length) : PL_DIRECT_BYTES / ((bytes) + !(bytes)))

/* The pass over a member of contiguous vectors, whose increments need not be set for compiled
 * loops. Returns false if it is skipped. */
PL_INLINE bool pl_run_whole(const struct pl_facts *facts, struct pl_piece *member,
                            struct pl_state *states)
{
    const struct pl_program *program = member->program;
    if (facts->can_skip && program->skip(member))
        return false;
    if (PL_LIKELY(member->n <= program->piece_length)) {
        program->contiguous(member, states);
        return true;
    }
    for (int x = 0; x < facts->vector_count; x++)
        member->inc[x] = 1;
    pl_run_pass(member, states);
    return true;
}

/* The elements in each of `strands` parts of n: whole runs, of at most 256 bytes each. Parts that
 * started at the same place in a page would crowd a few cache sets, and streaming stores would
 * then take three times as long. */
static inline int64_t pl_strand_length(int64_t n, int strands, int run, int size)
{
    enum { PAGE = 4096, APART = 1280 };
    int64_t bytes = n / strands * size;
    if (strands == 1 || bytes < APART)
        return n / strands & -(int64_t)run;
    return (((bytes - APART) & -PAGE) + APART) / size;
}

static inline int pl_known_increment(int mode)
{
    return mode & PL_BACKWARDS ? -1 : mode & PL_ALTERNATE ? 2 : 0;
}

static inline int pl_mode(const struct pl_piece *piece, int64_t i)
{
    return piece->first + i == 0 ? PL_FIRST : 0;
}

static inline void pl_whole_piece(struct pl_piece *piece, const struct pl_program *program,
                                  const double *scalars, int64_t n)
{
    piece->program = program;
    piece->scalars = scalars;
    piece->total = piece->n = n;
    piece->first = 0;
    piece->in_strands = piece->beyond_cache = false;
}

/* The sum that each norm belongs in, from the states of a pass with plain squares. */
static inline void pl_choose_bins(const struct pl_facts *facts, const struct pl_state *states,
                                  int *bins)
{
    for (int r = 0; r < facts->reduction_count; r++)
        bins[r] = pl_norm_bin(facts->wide, states[r].sum[0]);
}

/* Whether an increment is not 0, and too small for the size of a block to overflow. */
static inline bool pl_is_modest(int64_t inc)
{
    return inc != 0 && inc == (int32_t)inc;
}

struct pl_flat_argument {
    const char *name;
    const void *data;
    int64_t inc;
    int size; /* of a vector's element; 0 for a scalar */
    bool writes;
};

/* Whether a flat entry's arguments are good. If not, sets the message. */
bool pl_check_flat(const char *entry, int64_t n, const struct pl_flat_argument *arguments,
                   int count);

#endif
