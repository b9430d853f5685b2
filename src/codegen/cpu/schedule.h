/* The schedule: every choice for the CPU that follows from a formula. cpu/tuning.h has those that
 * follow from the machine. The printers, the interpreter and the driver only do what the two say.
 * No choice here changes a result's bits; those that do are in ir/order.c. */
#ifndef PLAIT_CODEGEN_CPU_SCHEDULE_H
#define PLAIT_CODEGEN_CPU_SCHEDULE_H

#include "codegen/cpu/interface.h"
#include "ir/ir.h"

/* How two neighbouring steps gain from being taken together. */
enum pl_pairing {
    PL_UNPAIRED,
    PL_PACK_REALS, /* complex steps keep their real values in one register */
    PL_SPLIT_BF16  /* one takes the even elements of a register of bf16, and one the odd */
};

/* Lengths are in steps, so a schedule serves every ISA. A set of vectors has a bit for each. */
struct pl_schedule {
    bool inlines;  /* else each step is a call, which keeps a long formula quick to compile */
    bool searches; /* the kernel only seeks a position: first the value, and then its place */
    bool unsorted; /* sites stay as they lie in memory: see unsorted.h */
    bool guesses;  /* a step first tries without its rare cases: see guess.h */
    enum pl_pairing pairing;
    int short_steps;  /* the longest member that gets straight-line code; 0 for none */
    int run_steps;    /* in a turn of the main loop */
    int block_steps;  /* of the reductions; without any, of the passes over a list */
    int accumulators; /* the most that a reduction has */
    int aligned;      /* the vector whose accesses are aligned */
    int peel_steps;   /* the shortest piece for which that pays; 0 for never */
    uint64_t prefetched;
    int prefetch_bytes;
    bool has_rows; /* the rows of a grid have a loop of their own */

    /* Far from the core: */
    int distant_streams; /* parts of the vectors that are taken in turn */
    int far_run_steps;
    uint64_t far_prefetched, all_prefetched; /* without PL_PREFETCH, and with it */
    int far_prefetch_bytes;
    uint64_t rows_prefetched; /* in the rows of a grid */
    uint64_t streamed;        /* the vectors whose stores bypass the caches */

    /* At other increments: */
    bool single_elements;  /* a step is one element */
    int strided_run_steps; /* in a turn of the loop */
    bool known_increments; /* -1 and 2 have loops of their own */

    int64_t piece_length; /* elements, without reductions: see struct pl_loops */
    int64_t cost;
};

enum { PL_PREFETCH_BYTES = 512 }; /* how far ahead a loop asks, unless it is far from the core */

struct pl_schedule pl_choose_schedule(const struct pl_ir *ir);
void pl_print_schedule(struct pl_text *text, const struct pl_schedule *schedule);

/* Whether PL_PACK_REALS computes a node once for both steps. */
bool pl_can_pack(const struct pl_ir *ir, int node);

/* Up to this traffic no CPU gains from threads or from the far loops. */
enum { PL_UNTUNED_BYTES = 128 << 10 };

enum { PL_MAX_DISTANT_BLOCKS = 6 };

/* Work in the interpreter, as the `cost` of struct pl_loops counts it. A core does some 4e10 in a
 * second, so a signature is compiled after about 50 ms, and looked for every 5 ms from then on. */
#define PL_WORK_OF_A_CALL 2e3
#define PL_WORK_TO_COMPILE 2e9
#define PL_WORK_TO_POLL 2e8

/* The interpreter's part. An instruction takes a chunk of each vector. */
enum {
    PL_CHUNK_BYTES = 4096,    /* at most: long enough to hide the dispatch, and a few fit L1 */
    PL_CHUNK_PEEL_STEPS = 256 /* from here, aligned accesses pay for two more chunks */
};

/* How it goes through vectors beyond cache. */
struct pl_far_chunks {
    int chunk_bytes, streams;
};

/* `chunk_bytes` is what the work space has room for. */
struct pl_far_chunks pl_choose_far_chunks(const struct pl_facts *facts, const struct pl_schedule *s,
                                          int instructions, int chunk_bytes);

#endif
