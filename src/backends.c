/* The back ends of this library. The core knows them only by this table. */
#include "core/device.h"

extern const struct pl_backend pl_cpu_backend, pl_opencl_backend, pl_cuda_backend, pl_hip_backend;

const struct pl_backend *const pl_backends[] = {&pl_cpu_backend, &pl_opencl_backend,
                                                &pl_cuda_backend, &pl_hip_backend, NULL};
