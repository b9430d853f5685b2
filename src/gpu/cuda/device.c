/* Loads the CUDA driver, opens its devices and translates its errors. */
#include "gpu/cuda/device.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct cuda_api pl_cu;

static char load_failure[512];

plait_status pl_cuda_check(unsigned error, const char *call)
{
    if (error == CUDA_SUCCESS)
        return PLAIT_OK;
    const char *name = NULL, *text = NULL;
    pl_cu.cuGetErrorName(error, &name);
    pl_cu.cuGetErrorString(error, &text);
    bool capture = error >= CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED &&
                   error <= CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD;
    plait_status status = capture ? PLAIT_ERR_UNSUPPORTED : PLAIT_ERR_DEVICE;
    return pl_fail(error == CUDA_ERROR_OUT_OF_MEMORY ? PLAIT_ERR_MEMORY : status,
                   "%s failed: %s (%u)%s%s", call, name ? name : "error", error, text ? ": " : "",
                   text ? text : "");
}

struct cuda_scope pl_cuda_enter(struct gpu_device *device, bool relax)
{
    struct cuda_scope scope = {.capture_mode = CU_STREAM_CAPTURE_MODE_RELAXED};
    CUcontext ours = as_cuda(device)->context, current = NULL;
    pl_cu.cuCtxGetCurrent(&current);
    scope.pushed = current != ours && pl_cu.cuCtxPushCurrent_v2(ours) == CUDA_SUCCESS;
    scope.relaxed =
        relax && pl_cu.cuThreadExchangeStreamCaptureMode(&scope.capture_mode) == CUDA_SUCCESS;
    return scope;
}

plait_status pl_cuda_leave(struct cuda_scope scope, plait_status status)
{
    CUcontext popped = NULL;
    if (scope.relaxed)
        pl_cu.cuThreadExchangeStreamCaptureMode(&scope.capture_mode);
    if (scope.pushed)
        pl_cu.cuCtxPopCurrent_v2(&popped);
    return status;
}

static void load_once(void)
{
    static const char *const names[] = {CUDA_FUNCTIONS(API_NAME) NULL};
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    const char *cause = library ? pl_find_symbols(library, names, &pl_cu) : dlerror();
    if (cause)
        snprintf(load_failure, sizeof load_failure, "%s%s", library ? "it lacks " : "", cause);
}

plait_status pl_cuda_count(int *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_once);
    if (load_failure[0])
        return pl_fail(PLAIT_ERR_NO_DEVICE, "CUDA needs NVIDIA's driver, libcuda.so.1: %s",
                       load_failure);
    /* No GPU, the toolkit's stub, and a kernel module of another version all fail here. */
    int found = 0;
    if (CU_CALL(cuInit, 0) != PLAIT_OK || CU_CALL(cuDeviceGetCount, &found) != PLAIT_OK)
        return PLAIT_ERR_NO_DEVICE;
    if (found == 0)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "the CUDA driver has no device");
    *count = found;
    return PLAIT_OK;
}

static plait_status describe(struct cuda_device *device)
{
    struct gpu_device *base = &device->base;
    int major = 0, minor = 0, l2 = 0, version = 0;
    const struct {
        unsigned what;
        int *value;
    } attributes[] = {
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, &major},
        {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, &minor},
        {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, &l2},
        {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &base->max_group},
        {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, &base->info.units},
    };
    base->info = (plait_info){.backend = "cuda",
                              .name = device->name,
                              .isa = device->isa,
                              .has_f64 = 1,
                              .has_pointers = 1,
                              .memory = PLAIT_DEVICE_POINTER};
    size_t memory = 0;
    plait_status status = CU_CALL(cuDeviceGet, &device->id, device->index);
    for (size_t i = 0; status == PLAIT_OK && i < sizeof attributes / sizeof *attributes; i++)
        status = CU_CALL(cuDeviceGetAttribute, attributes[i].value, attributes[i].what, device->id);
    if (status == PLAIT_OK)
        status = CU_CALL(cuDeviceGetName, device->name, sizeof device->name, device->id);
    if (status == PLAIT_OK)
        status = CU_CALL(cuDeviceTotalMem_v2, &memory, device->id);
    if (status == PLAIT_OK)
        status = CU_CALL(cuDriverGetVersion, &version);
    if (status == PLAIT_OK)
        status = pl_find_nvrtc(version, 10 * major + minor, &device->compiler);
    if (status != PLAIT_OK)
        return status;

    snprintf(device->isa, sizeof device->isa, "sm_%d", 10 * major + minor);
    snprintf(device->identity, sizeof device->identity, "%s; %s; CUDA driver %d; %s", device->name,
             device->isa, version, device->compiler.identity);
    base->identity = device->identity;
    base->argument_bytes = 4096; /* more only from CUDA 12.1 */
    base->swaps_64 = true;
    base->info.cache_bytes[1] = l2;
    base->info.max_alloc_bytes = (int64_t)memory;
    return PLAIT_OK;
}

void pl_cuda_close(struct gpu_device *device)
{
    struct cuda_device *d = as_cuda(device);
    if (d->side) {
        struct cuda_scope scope = pl_cuda_enter(device, true);
        pl_cu.cuStreamDestroy_v2(d->side);
        pl_cuda_leave(scope, PLAIT_OK);
    }
    if (d->context)
        pl_cu.cuDevicePrimaryCtxRelease_v2(d->id);
    free(d);
}

plait_status pl_cuda_open(int index, void *queue, struct gpu_device **device)
{
    int count = 0;
    plait_status status = pl_cuda_count(&count);
    if (status != PLAIT_OK)
        return status;
    if (index < 0 || index >= count)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "there is no device cuda:%d; the last is cuda:%d",
                       index, count - 1);
    struct cuda_device *d = calloc(1, sizeof *d);
    if (!d)
        return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
    d->index = index;
    status = describe(d);
    if (status == PLAIT_OK)
        status = CU_CALL(cuDevicePrimaryCtxRetain, &d->context, d->id);
    if (status == PLAIT_OK) {
        struct cuda_scope scope = pl_cuda_enter(&d->base, true);
        status = pl_cuda_leave(scope, CU_CALL(cuStreamCreate, &d->side, CU_STREAM_NON_BLOCKING));
    }
    if (status != PLAIT_OK) {
        pl_cuda_close(&d->base);
        return status;
    }
    d->base.info.native_context = d->context;
    d->base.info.native_queue = d->stream = queue;
    *device = &d->base;
    return PLAIT_OK;
}
