/* The interpreter's prologue and epilogue: scalar nodes, one at a time. */
#ifndef PLAIT_CPU_INTERP_SCRIPT_H
#define PLAIT_CPU_INTERP_SCRIPT_H

#include "ir/ir.h"
#include "ir/operands.h"

/* The two lanes of a value in either precision. A condition is a mask. */
typedef double pl_lanes __attribute__((vector_size(16)));

/* The nodes that some roots need, numbered afresh. Free `nodes`. */
struct pl_script {
    struct pl_node *nodes;
    int count;
    int first_scalar; /* among the operands */
    bool fuses;       /* a multiply-add rounds once */
};

enum {
    PL_FUSES = 1,      /* the ISA has a multiply-add */
    PL_PLAIN_NORMS = 2 /* no square has left its range, so a norm is one root and not 25 nodes */
};

/* Gives each root that is not PL_NONE its new number. False if memory ran out. */
bool pl_make_script(const struct pl_ir *ir, int options, int16_t *roots, int root_count,
                    struct pl_script *script);

/* Sets a value for each node. Only an epilogue needs states. */
void pl_run_script(const struct pl_script *script, const struct pl_operands *operands,
                   const struct pl_state *states, pl_lanes *values);

#endif
