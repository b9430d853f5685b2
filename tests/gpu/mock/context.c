/* The mock driver's two devices, their primary contexts, its handles and its errors. */
#include "state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_DEPTH = 8, MAX_HANDLES = 4096 };

struct CUctx_st {
    int references;
};

struct mock_control mock_gpu;
_Thread_local int mock_hip_device;

static bool initialised = MOCK_ROCM > 0;
static struct CUctx_st primaries[MOCK_DEVICES];
static _Thread_local CUcontext stack[MAX_DEPTH]; /* stack[0] stays NULL */
static _Thread_local int depth;

static struct {
    const void *handle;
    int device;
} handles[MAX_HANDLES];

/* The compiler puts these around every function, so no entry point goes uncounted. */
#define HOOK __attribute__((no_instrument_function, visibility("hidden")))
static _Thread_local int nesting;

HOOK void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)function, (void)caller;
    mock_gpu.entries += nesting++ == 0;
}

HOOK void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)function, (void)caller;
    nesting--;
}

void mock_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("mock GPU: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(1);
}

__attribute__((destructor)) static void check_at_exit(void)
{
    REQUIRE(mock_gpu.live == 0 || mock_setting("MOCK_GPU_LEFT_OPEN", 0),
            "%ld resources were leaked", mock_gpu.live);
    REQUIRE(depth == 0, "a context was left pushed");
}

int mock_setting(const char *variable, int otherwise)
{
    const char *text = getenv(variable);
    return text ? atoi(text) : otherwise;
}

CUresult mock_count(CUresult error)
{
    REQUIRE(initialised, "a call before cuInit");
    return ++mock_gpu.calls == mock_gpu.fail_at ? error : CUDA_SUCCESS;
}

int mock_device(void)
{
    if (MOCK_ROCM)
        return mock_hip_device;
    REQUIRE(depth > 0 && stack[depth]->references > 0, "a call with no current context");
    return (int)(stack[depth] - primaries);
}

CUresult mock_enter(CUresult error)
{
    mock_device();
    return mock_gpu.lost ? CUDA_ERROR_LAUNCH_FAILED : mock_count(error);
}

static int find_handle(const void *handle)
{
    int i = 0;
    while (i < MAX_HANDLES && handles[i].handle != handle)
        i++;
    REQUIRE(i < MAX_HANDLES, handle ? "a handle that is not alive" : "too many handles");
    return i;
}

void *mock_register(void *handle)
{
    int i = find_handle(NULL);
    handles[i].handle = handle;
    handles[i].device = mock_device();
    mock_gpu.live++;
    return handle;
}

void *mock_create(size_t size)
{
    return mock_register(calloc(1, size));
}

void mock_use(const void *handle)
{
    REQUIRE(handle, "a null handle");
    REQUIRE(handles[find_handle(handle)].device == mock_device(), "a handle of another context");
}

void mock_forget(const void *handle)
{
    mock_use(handle);
    handles[find_handle(handle)].handle = NULL;
    mock_gpu.live--;
}

void mock_destroy(void *handle)
{
    mock_forget(handle);
    free(handle);
}

CUresult cuInit(unsigned Flags)
{
    initialised = Flags == 0;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_ERROR_OUT_OF_MEMORY   ? "CUDA_ERROR_OUT_OF_MEMORY"
            : error == CUDA_ERROR_LAUNCH_FAILED ? "CUDA_ERROR_LAUNCH_FAILED"
                                                : NULL;
    return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult error, const char **pStr)
{
    *pStr = error == CUDA_ERROR_OUT_OF_MEMORY ? "out of memory" : "the mock's failure";
    return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *driverVersion)
{
    *driverVersion = mock_setting("MOCK_CUDA_VERSION", 13000);
    return mock_count(CUDA_ERROR_UNKNOWN);
}

CUresult cuDeviceGetCount(int *count)
{
    *count = MOCK_DEVICES;
    return mock_count(CUDA_ERROR_UNKNOWN);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    REQUIRE(ordinal >= 0 && ordinal < MOCK_DEVICES, "device %d", ordinal);
    *device = ordinal;
    return mock_count(CUDA_ERROR_UNKNOWN);
}

CUresult cuDeviceGetName(char *name, int len, CUdevice dev)
{
    snprintf(name, (size_t)len, "Mock GPU %d", dev);
    return mock_count(CUDA_ERROR_UNKNOWN);
}

CUresult cuDeviceGetAttribute(int *pi, CUdevice_attribute attrib, CUdevice dev)
{
    int arch = mock_setting("MOCK_CUDA_ARCH", 90);
    switch (attrib) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *pi = 1024; break;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: *pi = 2; break;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: *pi = 1 << 20; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: *pi = arch / 10; break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: *pi = arch % 10; break;
    case CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS:
        *pi = mock_setting("MOCK_GPU_PAGEABLE", 0);
        break;
    default: mock_fail("attribute %d of device %d is not mocked", attrib, dev);
    }
    return mock_count(CUDA_ERROR_UNKNOWN);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    TRY(mock_count(CUDA_ERROR_OUT_OF_MEMORY));
    *pctx = &primaries[dev];
    primaries[dev].references++;
    mock_gpu.live++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev)
{
    REQUIRE(primaries[dev].references-- > 0, "a context was released too often");
    for (int i = 0; primaries[dev].references == 0 && i < MAX_HANDLES; i++)
        REQUIRE(!handles[i].handle || handles[i].device != dev, "a handle was leaked");
    mock_gpu.live--;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *pctx)
{
    *pctx = stack[depth];
    return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext ctx)
{
    REQUIRE(ctx && ctx->references > 0, "a dead context was pushed");
    REQUIRE(depth + 1 < MAX_DEPTH, "too many pushes");
    stack[++depth] = ctx;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *pctx)
{
    REQUIRE(depth > 0, "a pop with no push");
    *pctx = stack[depth--];
    return CUDA_SUCCESS;
}
