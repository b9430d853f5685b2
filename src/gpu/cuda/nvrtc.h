/* Finds NVRTC, and chooses its options. */
#ifndef PLAIT_GPU_CUDA_NVRTC_H
#define PLAIT_GPU_CUDA_NVRTC_H

#include "gpu/streams/compiler.h"

/* Loads the newest NVRTC that suits a driver of `driver_version` and the GPU sm_`arch`. It makes a
 * CUBIN, or PTX for a GPU that is newer than it is. */
plait_status pl_find_nvrtc(int driver_version, int arch, struct rtc_compiler *compiler);

#endif
