/* A checked call as passes for a back end. Lists are taken a tile of members at a time. */
#ifndef PLAIT_CORE_JOB_H
#define PLAIT_CORE_JOB_H

#include "core/bind.h"

/* How the values of k, or of j, are cut into tiles. */
struct pl_axis {
    int64_t count, most, tiles;
};

struct pl_job {
    struct pl_passes passes; /* first, so that it leads here. None if there is nothing to do */
    struct pl_binding binding;
    struct pl_axis k, j;
    struct pl_plan *plans[3][3]; /* for the first, a middle and the last tile of k, and of j */
    int most_states;             /* of one member in one pass */
    struct pl_state *states;     /* if not NULL, the passes stop before their epilogues */
    plait_view shifted[PL_MAX_PARAMS]; /* indexed vectors, from index 0 */
};

/* Checks the call in `binding`, and makes every plan, so that a failure has changed nothing. */
plait_status pl_plan_job(struct pl_job *job);

plait_status pl_run_job(const struct pl_job *job);

/* The bytes of vectors that the call reads and writes, each counted once. */
double pl_job_bytes(const struct pl_job *job);

#endif
