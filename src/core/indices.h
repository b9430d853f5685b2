/* Index vectors. The work on them is done by formulas, so it serves every device. */
#ifndef PLAIT_CORE_INDICES_H
#define PLAIT_CORE_INDICES_H

#include "core/job.h"

/* Checks that every index of a planned job is in range. It runs a kernel, and waits for it. */
plait_status pl_check_indices(const struct pl_job *job);

/* Replaces a checked view by one of a contiguous copy. *memory is then NULL, or is to be freed by
 * the back end, also after a failure. */
plait_status pl_copy_indices(plait_context *ctx, plait_view *indices, void **memory);

/* Whether it is sure that a checked job writes no element twice through its indices. It reads them
 * all, and so is for a job that will run many times. */
bool pl_has_distinct_indices(const struct pl_job *job);

#endif
