/* Cache blocking for the passes over a list: each block of the vectors goes through many passes
 * while it is in cache, so memory is crossed once. */
#ifndef PLAIT_CPU_BLOCKED_H
#define PLAIT_CPU_BLOCKED_H

#include "core/device.h"

/* The back end's `run_blocked`. */
plait_status pl_run_blocked(void *device, const struct pl_passes *passes, enum pl_intent intent);

#endif
