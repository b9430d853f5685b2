/* The checker: a call's arguments against its kernel's table of parameters, and against each other.
 * Every rule of a call is here or in what this calls. */
#ifndef PLAIT_CORE_CHECK_H
#define PLAIT_CORE_CHECK_H

#include "core/job.h"

plait_status pl_check_job(struct pl_job *job);

/* Checks the types of the results against what a plan gives. */
plait_status pl_check_results(const struct pl_job *job, const struct pl_facts *facts);

#endif
