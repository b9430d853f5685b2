/* NVRTC: CUDA source to something that the driver loads. It needs no GPU. */
#ifndef PLAIT_GPU_CUDA_COMPILER_H
#define PLAIT_GPU_CUDA_COMPILER_H

#include "gpu/cuda/api.h"

#include <plait/plait.h>

#include <stdbool.h>

struct cuda_compiler {
    struct nvrtc_api api;
    int version;     /* 13000 for 13.0, as the driver counts */
    bool emits_ptx;  /* the GPU is newer than NVRTC */
    char target[48]; /* the option that names the architecture */
    char identity[160];
};

/* Loads the newest NVRTC that suits a driver of `driver_version` and the GPU sm_`arch`. */
plait_status pl_find_nvrtc(int driver_version, int arch, struct cuda_compiler *compiler);

/* Gives a CUBIN or PTX image, from malloc. */
plait_status pl_nvrtc_compile(const struct cuda_compiler *compiler, const char *source,
                              char **image, size_t *size);

#endif
