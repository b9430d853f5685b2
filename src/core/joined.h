/* The sequences that a context remembers, each with the plan that runs its calls as one pass. */
#ifndef PLAIT_CORE_JOINED_H
#define PLAIT_CORE_JOINED_H

#include "core/sequence.h"

enum { PL_JOINED_SETS = 64, PL_JOINED_WAYS = 8 };

/* Start it zeroed. A sequence's hash chooses a set, which is in order of last use. */
struct pl_joins {
    struct pl_joined *sets[PL_JOINED_SETS][PL_JOINED_WAYS];
};

/* The plan that is to run the sequence now, or NULL if its calls are to run one by one. */
struct pl_plan *pl_find_joined(plait_context *ctx, struct pl_joins *joins,
                               const struct pl_sequence *sequence);

/* Makes all plans, and waits until their engines are final. */
void pl_prepare_joined(plait_context *ctx, struct pl_joins *joins);

/* Forgets the sequences with a kernel, or for NULL all. */
void pl_drop_joined(plait_context *ctx, struct pl_joins *joins, const plait_kernel *kernel);

#endif
