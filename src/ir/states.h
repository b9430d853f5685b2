/* The states of all reductions of one member, ordinary or binned. */
#ifndef PLAIT_IR_STATES_H
#define PLAIT_IR_STATES_H

#include "ir/ir.h"

/* The room, in states, of one reduction. */
static inline int pl_state_stride(const struct pl_facts *facts)
{
    return facts->reproducible ? PL_BINNED_STATES : 1;
}

static inline int pl_state_count(const struct pl_facts *facts)
{
    return facts->reduction_count * pl_state_stride(facts);
}

void pl_init_states(const struct pl_facts *facts, struct pl_state *states);

void pl_merge_bins(struct pl_state *into, const struct pl_state *from);

static inline void pl_merge_states(const struct pl_facts *facts, struct pl_state *into,
                                   const struct pl_state *from)
{
    for (int r = 0, at = 0; r < facts->reduction_count; r++, at += pl_state_stride(facts)) {
        if (pl_is_binned(facts, r))
            pl_merge_bins(into + at, from + at);
        else
            pl_state_merge(facts->reductions[r].kind, into + at, from + at);
    }
}

/* Turns the states of reproducible mode into the ordinary ones that an epilogue takes. */
void pl_unbin_states(const struct pl_facts *facts, const struct pl_state *states,
                     struct pl_state *ordinary);

#endif
