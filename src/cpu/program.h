/* What the driver runs: one IR on one ISA, as compiled loops or through the interpreter. */
#ifndef PLAIT_CPU_PROGRAM_H
#define PLAIT_CPU_PROGRAM_H

#include "codegen/cpu/interface.h"
#include "ir/states.h"

/* The most states that the spans of a single pass have. It decides how a long sum is merged. */
enum { PL_PASS_STATES = 1024 };

struct pl_program {
    struct pl_runtime runtime; /* first, so that operands lead here */
    const struct pl_facts *facts;
    const struct pl_loops *loops;
    struct pl_state *room; /* PL_PASS_STATES, for the spans of a pass on the calling thread */
    const struct pl_interpreter *interpreter; /* what the interpreter's loops run */
};

static inline const struct pl_program *pl_program_of(const struct pl_operands *operands)
{
    return (const struct pl_program *)operands->runtime;
}

#endif
