/* OpenCL's programs and launches: the functions of these names in gpu/driver.h. */
#ifndef PLAIT_GPU_OPENCL_PROGRAM_H
#define PLAIT_GPU_OPENCL_PROGRAM_H

#include "gpu/opencl/platform.h"

plait_status pl_opencl_build(struct gpu_device *device, const char *source, const char *name,
                             struct gpu_program **program, struct pl_cache_entry *entry);
plait_status pl_opencl_load_binary(struct gpu_device *device, struct gpu_binary binary,
                                   const char *name, struct gpu_program **program);
void pl_opencl_unload(struct gpu_device *device, struct gpu_program *program);
plait_status pl_opencl_launch(struct gpu_device *device, struct gpu_program *program,
                              const struct gpu_launch *launch);
/* Gives the cache each unsaved program that has run. */
void pl_opencl_save(struct opencl_device *device);

#endif
