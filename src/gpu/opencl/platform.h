/* The OpenCL library and its devices: what the rest of the driver builds on. */
#ifndef PLAIT_GPU_OPENCL_PLATFORM_H
#define PLAIT_GPU_OPENCL_PLATFORM_H

#include "base/error.h"
#include "gpu/driver.h"
#include "gpu/opencl/api.h"

struct opencl_device {
    struct gpu_device base;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    struct opencl_marker *markers;  /* the ends of the queues that were left */
    struct opencl_program *unsaved; /* programs that go to the cache once they have run */
    cl_int query_error;
    bool compiles_at_launch;
    bool names_targets; /* a kernel may follow only the SVM pointers that were named to it */
    void **targets;
    size_t target_capacity;
    const char *options;
    char name[256], version[16], identity[1280];
};

static inline struct opencl_device *as_opencl(struct gpu_device *device)
{
    return (struct opencl_device *)device;
}

/* Such an error says nothing about the object that was asked after. */
static inline bool is_exhausted(cl_int error)
{
    return error == CL_OUT_OF_RESOURCES || error == CL_OUT_OF_HOST_MEMORY;
}

extern struct opencl_api pl_cl;
extern struct opencl_svm_api pl_svm;
plait_status pl_opencl_load(void);
plait_status pl_opencl_count(int *count);
plait_status pl_opencl_find(int index, cl_device_id *id);
/* Fills in the facts of device->id. */
plait_status pl_opencl_describe(struct opencl_device *device);
/* The status for what `call` returned. */
plait_status pl_opencl_check(cl_int error, const char *call);
/* CL_COMPLETE, above it while the command is under way, or an error. */
cl_int pl_opencl_progress(cl_event event);

#define CL_CALL(name, ...) pl_opencl_check(pl_cl.name(__VA_ARGS__), #name)
#define SVM_CALL(name, ...) pl_opencl_check(pl_svm.name(__VA_ARGS__), #name)

#endif
