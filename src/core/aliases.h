/* The checker's last step: no output may share memory with another operand, but for the very same
 * view where the kernel allows it. */
#ifndef PLAIT_CORE_ALIASES_H
#define PLAIT_CORE_ALIASES_H

#include "core/job.h"

plait_status pl_check_aliases(const struct pl_job *job);

#endif
