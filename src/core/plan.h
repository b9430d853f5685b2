/* A checked call as passes for a back end. Lists are taken a few members at a time. */
#ifndef PLAIT_CORE_PLAN_H
#define PLAIT_CORE_PLAN_H

#include "core/job.h"

/* Checks the call and makes every plan, so that a failure has changed nothing. */
plait_status pl_plan_job(struct pl_job *job);

/* Gives the passes to the back end. */
plait_status pl_run_passes(struct pl_job *job);

/* The bytes of vectors that the call reads and writes, each counted once. */
double pl_job_bytes(const struct pl_job *job);

/* What runs its first pass, as plait_bound_engine names it. */
const char *pl_job_engine(const struct pl_job *job);

#endif
