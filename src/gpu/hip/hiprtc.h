/* Finds ROCm's libraries, and chooses hipRTC's options. */
#ifndef PLAIT_GPU_HIP_HIPRTC_H
#define PLAIT_GPU_HIP_HIPRTC_H

#include "gpu/streams/compiler.h"

/* Opens HIP's runtime: the one that the process has, or else the newest in the first of
 * $ROCM_PATH/lib, the loader's path and /opt/rocm/lib that has one. Without one it gives NULL,
 * and the cause in the `size` bytes of `why`. */
void *pl_open_hip_runtime(char *why, size_t size);

/* Loads the hipRTC of that runtime, whose version is `version`, for a GPU such as
 * "gfx90a:sramecc+:xnack-". */
plait_status pl_find_hiprtc(void *runtime, int version, const char *target,
                            struct rtc_compiler *compiler);

#endif
