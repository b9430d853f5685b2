/* Vectors of sites, for the checker and the planner. A back end gets the view of a first component,
 * and beside it that of the second or of the scales (struct pl_slot). */
#ifndef PLAIT_CORE_SITES_H
#define PLAIT_CORE_SITES_H

#include "core/job.h"

/* pl_check_view, for a vector that is from <plait/sites.h>. */
plait_status pl_check_sites(plait_context *ctx, struct pl_operand operand, int needs);

/* Checks that all vectors have the same sites, and sets the job's length and their part of its
 * signature. */
plait_status pl_match_sites(struct pl_job *job);

/* The components of a parameter's sites in this call, or 0. */
static inline int pl_components_of(const struct pl_job *job, int param)
{
    const struct pl_param *p = &job->kernel->params[param];
    return p->components ? p->components : p->is_vector ? job->signature.components : 0;
}

/* An operand's memory is that of so many plain views, its *pieces*: one, or its integers and its
 * scales, or each of its components. Those of a list are numbered member by member. */
static inline int pl_pieces_of(const struct pl_job *job, int param)
{
    return !job->has_sites                            ? 1
           : pl_is_fixed(job->signature.types[param]) ? 2
           : job->signature.apart[param]              ? pl_components_of(job, param)
                                                      : 1;
}

/* It may be put in `room`. */
const plait_view *pl_piece(const struct pl_job *job, int param, int64_t number, plait_view *room);

/* Lowers the most values of k and of j in a pass, until it has room for all components. */
void pl_fit_sites(const struct pl_job *job, int *width, int *rows);

/* Turns the vectors of a pass into what a back end gets. */
void pl_take_sites(const struct pl_facts *facts, struct pl_call *call);

#endif
