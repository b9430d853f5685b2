/* A GPU's programs, by way of the disk cache. */
#ifndef PLAIT_GPU_CACHE_H
#define PLAIT_GPU_CACHE_H

#include "gpu/driver.h"

/* Loads the kernel `name` from the cache, or builds it and stores it there. */
plait_status pl_cached_program(const struct gpu_driver *driver, struct gpu_device *device,
                               const char *source, const char *name, struct gpu_program **program);

#endif
