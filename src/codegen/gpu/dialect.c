/* The languages that a GPU kernel is printed in. */
#include "codegen/gpu/gpu.h"

#include <string.h>

const struct pl_gpu_dialect pl_opencl_dialect = {
    .name = "opencl",
    .spellings = {"codegen/gpu/text/opencl.cl"},
    .warp = 1,
    .has_vectors = true,
};

const struct pl_gpu_dialect pl_cuda_dialect = {
    .name = "cuda",
    .spellings = {"codegen/gpu/text/cxx.cl", "codegen/gpu/text/cuda.cl"},
    .warp = 32,
    .has_fences = true,
};

/* A wave is 32 or 64 wide, and shuffles over steps of up to 16 suit both. */
const struct pl_gpu_dialect pl_hip_dialect = {
    .name = "hip",
    .spellings = {"codegen/gpu/text/cxx.cl", "codegen/gpu/text/hip.cl"},
    .warp = 32,
    .has_fences = true,
};

const struct pl_gpu_dialect *pl_find_dialect(const char *name)
{
    static const struct pl_gpu_dialect *const all[] = {&pl_opencl_dialect, &pl_cuda_dialect,
                                                       &pl_hip_dialect, NULL};
    const struct pl_gpu_dialect *const *dialect = all;
    while (*dialect && strcmp((*dialect)->name, name) != 0)
        dialect++;
    return *dialect;
}
