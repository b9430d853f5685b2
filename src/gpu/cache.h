/* The disk cache of compiled kernels. */
#ifndef PLAIT_GPU_CACHE_H
#define PLAIT_GPU_CACHE_H

#include "gpu/driver.h"

/* Loads the kernel `name` from the cache, or builds it and stores it there. Trouble with the cache
 * is never an error: a missing, stale or damaged entry is rebuilt. */
plait_status pl_cached_program(const struct gpu_driver *driver, struct gpu_device *device,
                               const char *source, const char *name, struct gpu_program **program);

/* For drivers: writes the entry, unless the binary is empty, and frees the slot. Accepts NULL. */
void pl_cache_store(struct cache_slot *slot, struct gpu_binary binary);

#endif
