/* The pass over one member: blocks, threads, and a merge whose order depends on the length alone.
 */
#ifndef PLAIT_CPU_PASS_H
#define PLAIT_CPU_PASS_H

#include "cpu/program.h"

struct pl_pass {
    const struct pl_operands *operands;
    pl_loop *loop;
    int place;        /* as the caller knows it; a long member may lie further out */
    bool is_distinct; /* no element is written twice through indices */
};

/* The bits of a place that serve a loop which gets a short piece at a time. */
enum { PL_IN_PIECES = PL_BEYOND_CACHE | PL_STREAMING };

/* Makes a thread's streaming stores visible to others. It is too slow for every block. */
static inline void pl_fence(int place)
{
#if defined(__x86_64__)
    if (place & PL_STREAMING)
        __builtin_ia32_sfence();
#else
    (void)place;
#endif
}

/* The loop for the increments of these operands. */
pl_loop *pl_loop_for(const struct pl_operands *operands);

/* The same, once what runs backwards has been turned round where that changes nothing. The pass
 * will have n elements. */
pl_loop *pl_face_forwards(struct pl_operands *operands, int64_t n);

/* `room` holds PL_PASS_STATES. Without it, a pass that reduces has one thread. */
void pl_run_pass(struct pl_pass *pass, int64_t n, struct pl_state *states, struct pl_state *room);

/* Several passes over one member, a block of each in turn. `states` has those of one pass after
 * another's, and `room` holds PL_BLOCKED_STATES. With `revisits`, one may read what another wrote.
 */
enum { PL_BLOCKED_LENGTH = 2048, PL_BLOCKED_STATES = 16384 };
void pl_run_together(struct pl_pass *passes, int count, bool revisits, struct pl_state *states,
                     struct pl_state *room);

/* The epilogue, on the states of a pass in either mode. */
void pl_finish(const struct pl_operands *operands, const struct pl_state *states);

/* Prologue, pass and epilogue of a member. */
void pl_run_member(const struct pl_operands *operands, pl_loop *loop);

/* The runtime for the ISA in use. */
struct pl_runtime pl_runtime(void);

#endif
