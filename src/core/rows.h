/* The planner's part for grids. A back end sees one as rows: vectors whose starts form a lattice.
 */
#ifndef PLAIT_CORE_ROWS_H
#define PLAIT_CORE_ROWS_H

#include "core/job.h"

/* Merges the axes that are contiguous in every vector. If the points may come in any order, it
 * first sorts them by their strides. Returns the number that are left. */
int pl_merge_axes(struct pl_job *job, bool any_order);

/* Turns the vectors of a pass into their first rows, and sets its `rows` and its measures. */
void pl_take_rows(const struct pl_job *job, const struct pl_facts *facts, struct pl_call *call);

#endif
