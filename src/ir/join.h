/* Joins the IRs of neighbouring calls into one that gives the same bits. */
#ifndef PLAIT_IR_JOIN_H
#define PLAIT_IR_JOIN_H

#include "ir/ir.h"

struct pl_part {
    const struct pl_ir *ir;
    const uint8_t *vectors; /* the joined slot of each of its own */
    bool may_skip;          /* false if it is known not to */
};

/* The parts agree in their precisions and lanes, and only the last writes scalars. None reads a
 * 16-bit vector that an earlier one writes. The joined scalar slots are those of one part after
 * another's. Gives an IR for free(), or NULL if there is too much of it or no memory. */
struct pl_ir *pl_join(const struct pl_part *parts, int count);

/* Whether a pass stores, and yet sums a block's norm again if that leaves its range. Only a joined
 * one does. All that its terms are made from is then in its vectors. */
static inline bool pl_sums_from_stores(const struct pl_facts *facts)
{
    return facts->writes > 0 && pl_has_reduction(facts, PL_NORM) && !facts->segment_bytes;
}

/* Leaves such a pass only its terms, made from its vectors after the stores. Nodes keep their
 * numbers: those that are no longer needed become constants of the prologue. */
void pl_load_stores(struct pl_ir *ir);

#endif
