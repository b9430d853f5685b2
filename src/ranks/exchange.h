/* Calls on a context that has an exchange. */
#ifndef PLAIT_CORE_EXCHANGE_H
#define PLAIT_CORE_EXCHANGE_H

#include "core/job.h"

/* Plans and runs a call that reduces. Whatever fails, this rank still takes part in the exchange.
 */
plait_status pl_run_across(struct pl_job *job);

/* Drops the results that a kernel which is being freed has yet to store. */
void pl_forget_kernel(plait_context *ctx, const plait_kernel *kernel);

/* Waits for an exchange that is under way, and releases the context's. */
void pl_leave_ranks(plait_context *ctx);

#endif
