/* What is CUDA's own in the driver of gpu/streams: its library, contexts and kinds of memory. */
#include "gpu/cuda/api.h"
#include "gpu/cuda/nvrtc.h"
#include "gpu/streams/device.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

static const char *const symbols[] = {STREAM_FUNCTIONS(CUDA_NAME) NULL};
static struct stream_api api;
static struct cuda_api cu;
static char load_failure[512];

#define CU_CALL(name, ...) pl_stream_check(&pl_cuda_vendor, cu.name(__VA_ARGS__), #name)

static void load_once(void)
{
    static const char *const own[] = {CUDA_FUNCTIONS(API_NAME) NULL};
    static const char *const newer[] = {STREAM_NEWER_FUNCTIONS(CUDA_NAME) NULL};
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    const char *cause = library ? pl_find_symbols(library, symbols, &api) : dlerror();
    if (library && !cause)
        cause = pl_find_symbols(library, own, &cu);
    if (cause)
        snprintf(load_failure, sizeof load_failure, "%s%s", library ? "it lacks " : "", cause);
    else
        pl_find_symbols(library, newer, &api.stream_id);
}

static plait_status load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    if (load_failure[0])
        return pl_fail(PLAIT_ERR_NO_DEVICE, "CUDA needs NVIDIA's driver, libcuda.so.1: %s",
                       load_failure);
    return PLAIT_OK;
}

static void spell_error(unsigned error, const char **name, const char **text)
{
    cu.cuGetErrorName(error, name);
    cu.cuGetErrorString(error, text);
}

static plait_status attach(struct stream_device *device)
{
    int major = 0, minor = 0;
    CUcontext primary = NULL;
    plait_status status = STREAM_CALL(device->vendor, device_attribute, &major,
                                      CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device->id);
    if (status == PLAIT_OK)
        status = STREAM_CALL(device->vendor, device_attribute, &minor,
                             CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device->id);
    if (status == PLAIT_OK)
        status = pl_find_nvrtc(device->version, 10 * major + minor, &device->compiler);
    if (status == PLAIT_OK)
        status = CU_CALL(cuDevicePrimaryCtxRetain, &primary, device->id);
    if (status == PLAIT_OK)
        device->base.info.native_context = primary;
    device->device_memory_type = CU_MEMORYTYPE_DEVICE;
    snprintf(device->isa, sizeof device->isa, "sm_%d", 10 * major + minor);
    return status;
}

static void detach(struct stream_device *device)
{
    if (device->base.info.native_context)
        cu.cuDevicePrimaryCtxRelease_v2(device->id);
}

/* A program that brings a stream most likely has the context current, and asking saves a call. One
 * that does not may have no context at all, and then asking would cost one. */
static int enter(struct stream_device *device)
{
    CUcontext ours = device->base.info.native_context, current = NULL;
    if (device->stream)
        cu.cuCtxGetCurrent(&current);
    return current != ours && cu.cuCtxPushCurrent_v2(ours) == GPU_SUCCESS;
}

static void leave(int previous)
{
    CUcontext popped = NULL;
    if (previous)
        cu.cuCtxPopCurrent_v2(&popped);
}

static struct stream_range inspect(struct stream_device *device, void *address)
{
    unsigned what[] = {GPU_POINTER_TYPE, GPU_POINTER_MANAGED, GPU_POINTER_OWNER, GPU_POINTER_START,
                       GPU_POINTER_SIZE};
    unsigned type = 0, managed = 0;
    int owner = 0;
    uintptr_t start = 0;
    size_t size = 0;
    void *values[] = {&type, &managed, &owner, &start, &size};
    unsigned error = api.pointer_attributes(sizeof what / sizeof *what, what, values, address);
    if (error && error != CUDA_ERROR_INVALID_VALUE && error != CUDA_ERROR_INVALID_CONTEXT)
        return (struct stream_range){STREAM_USABLE, UINTPTR_MAX}; /* lost: the launch reports it */
    bool foreign = type == CU_MEMORYTYPE_DEVICE && !managed && owner != device->index;
    return (struct stream_range){type == 0 ? STREAM_UNKNOWN
                                 : foreign ? STREAM_FOREIGN
                                           : STREAM_USABLE,
                                 start + size};
}

static plait_status copy(void *to, const void *from, size_t size, gpu_stream stream)
{
    return CU_CALL(cuMemcpyAsync, to, (void *)from, size, stream);
}

const struct stream_vendor pl_cuda_vendor = {
    .name = "CUDA",
    .backend = "cuda",
    .api = &api,
    .symbols = symbols,
    .attributes = {.max_group = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK,
                   .units = CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                   .l2_bytes = CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
                   .reaches_pageable = CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS},
    .refusals = STREAM_REFUSALS("CUDA"),
    .host_flags = GPU_HOST_MAPPED,
    .load = load,
    .spell_error = spell_error,
    .attach = attach,
    .detach = detach,
    .enter = enter,
    .leave = leave,
    .inspect = inspect,
    .copy = copy,
};
