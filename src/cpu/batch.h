/* A call on the CPU: the members of its batch, each through prologue, pass and epilogue. */
#ifndef PLAIT_CPU_BATCH_H
#define PLAIT_CPU_BATCH_H

#include "core/device.h"
#include "cpu/program.h"

/* One member of a call. Its scalars may have any type, so the operands point to copies. */
struct pl_member {
    struct pl_operands operands;
    union {
        double parts[2];
        int64_t position;
    } scalars[PL_MAX_SLOTS];
};

/* A vector's increment; 1 where it makes no difference. */
static inline int64_t pl_increment(const struct pl_facts *facts, const struct pl_call *call, int x)
{
    if (pl_is_interleaved(&facts->vectors[x]))
        return 1;
    return call->stage != PL_FINISH && call->n > !facts->vectors[x].via ? call->vectors[x]->inc : 1;
}

/* Sets up member m, and is false if it is skipped. */
bool pl_begin_member(const struct pl_program *program, const struct pl_call *call, int64_t m,
                     struct pl_member *member);

/* Does with the member's states what the call's stage asks. */
void pl_end_member(const struct pl_call *call, int64_t m, const struct pl_member *member,
                   const struct pl_state *states);

/* Runs a call on `program`, which has the loop for its increments. */
void pl_run_call(const struct pl_program *program, const struct pl_call *call);

#endif
