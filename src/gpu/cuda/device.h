/* What the files of the CUDA driver share. driver.h describes the functions of its table. */
#ifndef PLAIT_GPU_CUDA_DEVICE_H
#define PLAIT_GPU_CUDA_DEVICE_H

#include "base/error.h"
#include "gpu/cuda/compiler.h"
#include "gpu/driver.h"

struct cuda_device {
    struct gpu_device base;
    int index;
    CUdevice id;
    CUcontext context; /* the primary one */
    CUstream stream;   /* the caller's, who may destroy it before closing */
    CUstream side;     /* ours, for work that must stay out of a graph */
    struct cuda_compiler compiler;
    char name[256], isa[16], identity[512];
};

static inline struct cuda_device *as_cuda(struct gpu_device *device)
{
    return (struct cuda_device *)device;
}

extern struct cuda_api pl_cu;

plait_status pl_cuda_count(int *count);
plait_status pl_cuda_open(int index, void *queue, struct gpu_device **device);
void pl_cuda_close(struct gpu_device *device);

/* The status for what `call` returned. */
plait_status pl_cuda_check(unsigned error, const char *call);

#define CU_CALL(name, ...) pl_cuda_check(pl_cu.name(__VA_ARGS__), #name)

/* What pl_cuda_enter changed in the calling thread, for pl_cuda_leave to put back. */
struct cuda_scope {
    bool pushed, relaxed;
    unsigned capture_mode;
};

/* Makes the device's context current. If that fails, so does the next call, with the cause.
 * `relax` allows allocating and waiting while this thread or another captures a stream. */
struct cuda_scope pl_cuda_enter(struct gpu_device *device, bool relax);

/* Returns `status`. */
plait_status pl_cuda_leave(struct cuda_scope scope, plait_status status);

#endif
