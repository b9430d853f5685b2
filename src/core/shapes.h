/* The checker's part for grids: the shapes of a call against each other. */
#ifndef PLAIT_CORE_SHAPES_H
#define PLAIT_CORE_SHAPES_H

#include "core/job.h"

/* Finds the extents and the length of a call that has a grid or whose formula has axes, and checks
 * its vectors against them.
 */
plait_status pl_check_extents(struct pl_job *job);

/* A vector of such a call that is not indexed, with all four axes. A plain one is dense. Its first
 * point is that after its ghost cells, if it has any. */
plait_shape pl_shape_in(const struct pl_job *job, int param, const plait_view *view);

#endif
