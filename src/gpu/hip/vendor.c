/* What is HIP's own in the driver of gpu/streams: its library, devices and kinds of memory. */
#include "gpu/hip/api.h"
#include "gpu/hip/hiprtc.h"
#include "gpu/streams/device.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static const char *const symbols[] = {STREAM_FUNCTIONS(HIP_NAME) NULL};
static void *runtime;
static struct stream_api api;
static struct hip_api hip;
static char load_failure[512];

#define HIP_CALL(name, ...) pl_stream_check(&pl_hip_vendor, hip.name(__VA_ARGS__), #name)

static void load_once(void)
{
    static const char *const own[] = {HIP_FUNCTIONS(API_NAME) NULL};
    static const char *const newer[] = {STREAM_NEWER_FUNCTIONS(HIP_NAME) NULL};
    static const char *const old_properties[] = {"hipGetDevicePropertiesR0000", NULL};
    runtime = pl_open_hip_runtime(load_failure, sizeof load_failure);
    if (!runtime)
        return;
    const char *missing = pl_find_symbols(runtime, symbols, &api);
    missing = missing ? missing : pl_find_symbols(runtime, own, &hip);
    if (missing)
        snprintf(load_failure, sizeof load_failure, "it lacks %s", missing);
    pl_find_symbols(runtime, newer, &api.stream_id);
    pl_find_symbols(runtime, old_properties, &hip.hipGetDeviceProperties);
}

static plait_status load(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    if (load_failure[0])
        return pl_fail(PLAIT_ERR_NO_DEVICE,
                       "HIP needs the runtime of ROCm 5.2 to 7, libamdhip64.so, in $ROCM_PATH/lib, "
                       "the loader's path or /opt/rocm/lib: %s",
                       load_failure);
    return PLAIT_OK;
}

static void spell_error(unsigned error, const char **name, const char **text)
{
    *name = hip.hipGetErrorName(error);
    *text = hip.hipGetErrorString(error);
}

static plait_status attach(struct stream_device *device)
{
    struct hip_properties properties = {0};
    plait_status status = HIP_CALL(hipGetDeviceProperties, &properties, device->index);
    if (status != PLAIT_OK)
        return status;
    bool is_5 = device->version < 6 * HIP_MAJOR_VERSION;
    device->device_memory_type = is_5 ? HIP_DEVICE_MEMORY_IN_5 : HIP_DEVICE_MEMORY;
    const char *target = properties.gcnArchName;
    snprintf(device->isa, sizeof device->isa, "%.*s", (int)strcspn(target, ":"), target);
    return pl_find_hiprtc(runtime, device->version, target, &device->compiler);
}

/* HIP has no contexts, only a current device for each thread. */
static int enter(struct stream_device *device)
{
    int current = -1;
    hip.hipGetDevice(&current);
    return current != device->index && hip.hipSetDevice(device->index) == GPU_SUCCESS ? current
                                                                                      : -1;
}

static void leave(int previous)
{
    if (previous >= 0)
        hip.hipSetDevice(previous);
}

static plait_status current_device(int *index)
{
    return HIP_CALL(hipGetDevice, index);
}

/* Asked for the type of an address that it does not know, HIP reads from it. So that comes second.
 * HIP writes only the low 32 bits of a size, which can only make the range shorter. */
static struct stream_range inspect(struct stream_device *device, void *address)
{
    unsigned place[] = {GPU_POINTER_OWNER, GPU_POINTER_START, GPU_POINTER_SIZE};
    int owner = -1;
    uintptr_t start = 0;
    size_t size = 0;
    api.pointer_attributes(3, place, (void *[]){&owner, &start, &size}, address);
    if (owner < 0 || owner == device->index)
        return (struct stream_range){owner < 0 ? STREAM_UNKNOWN : STREAM_USABLE, start + size};

    unsigned kind[] = {GPU_POINTER_TYPE, GPU_POINTER_MANAGED}, type = 0, managed = 0;
    api.pointer_attributes(2, kind, (void *[]){&type, &managed}, address);
    bool foreign = type == device->device_memory_type && !managed;
    return (struct stream_range){foreign ? STREAM_FOREIGN : STREAM_USABLE, start + size};
}

static plait_status copy(void *to, const void *from, size_t size, gpu_stream stream)
{
    return HIP_CALL(hipMemcpyAsync, to, from, size, hipMemcpyDefault, stream);
}

const struct stream_vendor pl_hip_vendor = {
    .name = "HIP",
    .backend = "hip",
    .api = &api,
    .symbols = symbols,
    .attributes = {.max_group = hipDeviceAttributeMaxThreadsPerBlock,
                   .units = hipDeviceAttributeMultiprocessorCount,
                   .l2_bytes = hipDeviceAttributeL2CacheSize,
                   .reaches_pageable = hipDeviceAttributePageableMemoryAccess},
    .refusals = STREAM_REFUSALS("HIP"),
    .host_flags = GPU_HOST_MAPPED | hipHostMallocCoherent,
    .free_waits = true,
    .load = load,
    .spell_error = spell_error,
    .attach = attach,
    .enter = enter,
    .leave = leave,
    .current_device = current_device,
    .inspect = inspect,
    .copy = copy,
};
