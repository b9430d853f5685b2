/* The interface between generated C and the library: this file and the three that it includes.
 * Users' programs hold loops that were compiled against it, so a change to any of the four, or to
 * the bits that the SIMD primitives give, needs a new PL_INTERFACE. The library then leaves older
 * loops alone and compiles their formulas again. */
#ifndef PLAIT_CODEGEN_CPU_INTERFACE_H
#define PLAIT_CODEGEN_CPU_INTERFACE_H

#include "ir/functions.h"
#include "ir/operands.h"
#include "ir/state.h"

enum { PL_INTERFACE = 3 };

/* Where a member's vectors are thought to lie, and what pays there, as bits. It changes no result.
 */
enum {
    PL_BEYOND_CACHE = 1,
    PL_DISTANT = 2,  /* several distant parts of them are taken in turn */
    PL_PREFETCH = 4, /* even a light loop asks ahead */
    PL_STREAMING = 8 /* stores may bypass the caches; the caller has the fence */
};

/* The parts that a far loop takes in turn, of the `most` that it can. */
static inline int pl_parts(int place, int most)
{
    return place & PL_DISTANT ? most : 1;
}

/* The pass over elements [first, first + n) of a member, which sets the states of its reductions.
 * That is at most one block; without reductions it may be any number but 0. */
typedef void pl_loop(const struct pl_operands *operands, int64_t first, int64_t n, int place,
                     struct pl_state *states);

/* Rows of a grid that follow each other, from where the operands point. */
struct pl_slab {
    int64_t length;              /* of a row: at most a block */
    int64_t count;               /* rows in all, */
    int64_t plane, to_plane_end; /* in a plane, and in what is left of the first */
    /* For each vector, the bytes from row to row, and those that the end of a plane adds. */
    int64_t pitches[PL_MAX_OPERANDS], jumps[PL_MAX_OPERANDS];
};

/* One IR as code for one ISA. */
struct pl_loops {
    uint64_t fingerprint; /* of the IR */
    int64_t block_length; /* see ir/order.c */
    int64_t piece_length; /* the longest member that goes to its loop whole */
    int64_t cost;         /* an element's time in cache, as the bytes that could be moved in it */
    int distant_streams;

    bool (*skip)(const struct pl_operands *operands);
    pl_loop *contiguous;
    /* The epilogue. It takes ordinary states in either mode. */
    void (*finish)(const struct pl_operands *operands, const struct pl_state *states);

    /* The rest may be NULL. */
    pl_loop *strided;
    pl_entry_point *whole;
    pl_array_entry *on_array;
    pl_function_entry *on_views;
    /* `contiguous` over pl_parts whole blocks, `distance` elements apart and not the first
     * of their member. `states` has those of one block after another's. */
    void (*blocks)(const struct pl_operands *operands, int64_t first, int64_t distance, int place,
                   struct pl_state *states);
    /* Runs members from m whole: contiguous, of one piece, not skipped, and with the input scalars
     * of `shared`. The results are in the precision of the scalars, and have no tables. Returns
     * `end`, or the first member that it has left undone. */
    int64_t (*members)(const struct pl_operands *shared, const struct pl_cursor *cursors, int64_t m,
                       int64_t end);
    /* `contiguous` over the rows of a slab, whose states it merges into `sums` in turn. Returns
     * their count, or the first that it has left undone. */
    int64_t (*rows)(const struct pl_operands *operands, const struct pl_slab *slab, int place,
                    struct pl_state *sums);
};

/* From worst to best. */
enum pl_isa { PL_BASELINE, PL_NEON, PL_AVX2, PL_AVX512, PL_ISA_COUNT };

/* A signature that was compiled ahead. A kernel's array of them ends with a zeroed one. */
struct pl_ahead {
    uint64_t fingerprint;
    const struct pl_loops *loops[PL_ISA_COUNT]; /* NULL where it was not built */
};

/* Terms of a reduction that lie in memory, as in a run of SIMD registers. */
struct pl_terms {
    const char *a, *b; /* b is NULL, or a factor */
    int lanes;
    int element_lanes; /* of a sum, 1 or 2. Of a norm, 2 if each value stands in both */
    int accumulators;
    bool is_f64;
};

enum pl_settlement {
    PL_BIN_SUM,
    PL_BIN_PAIRED, /* a * b, and a * swap(b) for the next reduction */
    PL_BIN_SQUARES,
    PL_SMALL_SQUARES, /* of a segment of a norm, which have left their range */
    PL_BIG_SQUARES
};

/* The borrowed functions for one ISA, in f32 and in f64, or NULL where one is missing. Cast one to
 * take and give registers. */
struct pl_routines {
    void (*of[PL_MATH_COUNT][2])(void);
};

/* What the library does for generated code. */
struct pl_runtime {
    /* `whole` for any length: blocks, threads and the merge. */
    pl_entry_point *drive;
    /* Adds the terms of a segment to a state. */
    void (*settle)(enum pl_settlement how, const struct pl_terms *terms, struct pl_state *state);
    const struct pl_routines *routines; /* set if the pass has a borrowed function */
    const int64_t *origin;              /* the position of a member's first element */
};

/* ---- The order of a sum: see ir/order.c. A step has `step` elements. ---- */

enum { PL_TILE_STEPS = 8, PL_MAX_ACCUMULATORS = 8, PL_UPDATE_BLOCK_STEPS = 2048 };

/* Binned sums have no order, and their states are slow to merge. */
#define PL_BLOCK_LENGTH(block_steps, step, reproducible) \
    ((reproducible) ? 16384 : (block_steps) * (step))

#define PL_SEGMENT_STEPS(segment_bytes, register_bytes)                                      \
    ((segment_bytes) > PL_TILE_STEPS * (register_bytes) ? (segment_bytes) / (register_bytes) \
                                                        : PL_TILE_STEPS)

/* Where the segment of `length` elements that starts at `start` ends, in a block of n. Segments are
 * whole tiles, and what is left after the last tile is one of its own. */
static inline int64_t pl_segment_end(int64_t start, int64_t n, int64_t length, int step)
{
    const int64_t tiles = n & -(int64_t)(PL_TILE_STEPS * step);
    return start + length < tiles ? start + length : start < tiles ? tiles : n;
}

/* The elements in each of `parts` distant streams through n: whole runs, of at most 256 bytes each.
 * Parts that started at the same place in a page would crowd a few cache sets, and streaming stores
 * would then take three times as long. */
static inline int64_t pl_distant_length(int64_t n, int parts, int run, int size)
{
    enum { PAGE = 4096, APART = 1280 };
    int64_t bytes = n / parts * size;
    if (parts == 1 || bytes < APART)
        return n / parts & -(int64_t)run;
    return (((bytes - APART) & -PAGE) + APART) / size;
}

/* An entry of a table by ISA, which is NULL where the build leaves the ISA out. */
#ifdef PL_BUILD_NEON
#define PL_IF_NEON(x) x
#else
#define PL_IF_NEON(x) NULL
#endif
#ifdef PL_BUILD_AVX2
#define PL_IF_AVX2(x) x
#else
#define PL_IF_AVX2(x) NULL
#endif
#ifdef PL_BUILD_AVX512
#define PL_IF_AVX512(x) x
#else
#define PL_IF_AVX512(x) NULL
#endif

/* Declares name_baseline, name_avx2, ... with the type of `like`; and lists their addresses. */
#define PL_DECLARE_ISAS(like, name) \
    extern __typeof__(like) name##_baseline, name##_neon, name##_avx2, name##_avx512
#define PL_BETTER_ISAS(name) \
    PL_IF_NEON(&name##_neon), PL_IF_AVX2(&name##_avx2), PL_IF_AVX512(&name##_avx512)
#define PL_EACH_ISA(name) &name##_baseline, PL_BETTER_ISAS(name)

/* The same for loops that have no flat entry, which a build may leave out of the baseline. */
#ifdef PL_FLAT_ONLY
#define PL_EACH_FULL_ISA(name) NULL, PL_BETTER_ISAS(name)
#else
#define PL_EACH_FULL_ISA PL_EACH_ISA
#endif

#endif
