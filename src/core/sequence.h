/* A sequence: neighbouring calls that could be one pass, with their operands in common slots. It
 * holds the rules of which calls may join, and runs nothing. */
#ifndef PLAIT_CORE_SEQUENCE_H
#define PLAIT_CORE_SEQUENCE_H

#include "core/job.h"
#include "core/overlap.h"

enum { PL_MOST_CALLS = 32, PL_MOST_VECTORS = 16, PL_MOST_SCALARS = PL_MAX_PARAMS };

/* One call, or one pass over a list. Compared as bytes. */
struct pl_link {
    const plait_kernel *kernel;
    struct pl_plan *plan;
    uint8_t vectors[PL_MOST_VECTORS]; /* the sequence's slot for each of its own; then zeros */
};

/* Start it zeroed. */
struct pl_sequence {
    int most_vectors; /* of several calls, if not 0 */
    int count, vector_count, scalar_count;
    int shape;       /* of its steps */
    int work, bytes; /* the sums of the calls' facts */
    uint64_t hash;   /* of the links */
    /* A bit for each vector slot: it is written; and it overlaps another, so it may not be. */
    uint32_t written, tangled;
    uint32_t in_memory; /* a bit for each scalar slot that is no immediate */
    struct pl_link links[PL_MOST_CALLS];
    plait_view views[PL_MOST_VECTORS];
    struct pl_range ranges[PL_MOST_VECTORS];
    struct pl_call call; /* of the whole. Its scalars are those of one call after another's */
};

/* Whether a job's passes could each be a link, as far as the job alone shows. */
bool pl_has_links(const struct pl_job *job);

/* Whether a pass could be a link of any sequence. */
bool pl_is_link(const struct pl_facts *facts, const struct pl_call *call);

/* Whether the sequence writes the memory of a scalar that the call reads. */
bool pl_holds_scalars(const struct pl_sequence *sequence, const struct pl_facts *facts,
                      const struct pl_call *call);

/* Adds a call for which the last two hold and do not hold. It copies the views, and the values of
 * scalars in host memory. False if the call cannot join: the sequence then has to end. It also has
 * to after a call that writes a scalar. */
bool pl_append(struct pl_sequence *sequence, const plait_kernel *kernel, struct pl_plan *plan,
               const struct pl_call *call);

/* Sets `call` to link `number` as it was added. */
void pl_get_link(const struct pl_sequence *sequence, int number, struct pl_call *call);

/* Sets all of a call on plain vectors but its operands. */
static inline void pl_start_call(struct pl_call *call, int64_t n, int64_t batch,
                                 const int64_t *origin)
{
    call->n = n;
    call->batch = batch;
    call->origin = origin;
    call->stage = PL_WHOLE;
    call->is_distinct = false;
    call->states = NULL;
    call->rows.length = 0;
}

static inline void pl_clear_sequence(struct pl_sequence *s)
{
    s->count = s->vector_count = s->scalar_count = s->work = s->bytes = 0;
    s->hash = s->written = s->tangled = s->in_memory = 0;
}

#endif
