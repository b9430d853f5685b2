/* Running a call. Every way into the library leads here. */
#ifndef PLAIT_CORE_RUN_H
#define PLAIT_CORE_RUN_H

#include "core/job.h"

/* Checks, plans and runs a job that has been started, or may be ready from an earlier run. A
 * failure is put down to the kernel. */
plait_status pl_run_job(struct pl_job *job);

/* plait_run, with a pointer to each argument and the options of a job. */
plait_status pl_run(plait_context *ctx, const plait_kernel *kernel, const plait_view *const *args,
                    int options);

/* The plan whose pattern the kernel's next call most likely fits, or NULL. */
PL_INLINE const struct pl_plan *pl_usual_plan(plait_context *ctx, const plait_kernel *kernel)
{
    const struct pl_plan *first = PL_LIKELY(ctx) ? *pl_plans_of(ctx, kernel) : NULL;
    return PL_LIKELY(first) && PL_LIKELY(first->epoch == ctx->epoch) ? first : NULL;
}

/* Checks and plans a job, its indices included, unless that has been done and still holds. */
plait_status pl_make_ready(struct pl_job *job);

/* Checks the arguments of plait_run and its like, and points to each view. */
plait_status pl_point_to(const plait_kernel *kernel, const plait_view *args, int count,
                         const plait_view **pointers);

#endif
