/* The mock driver's two devices, their primary contexts, its handles and its errors. */
#include "state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEVICES = 2, MAX_DEPTH = 8, MAX_HANDLES = 4096 };

struct CUctx_st {
    int references;
};

struct mock_control mock_cuda;

static bool initialised;
static struct CUctx_st primaries[DEVICES];
static _Thread_local CUcontext stack[MAX_DEPTH]; /* stack[0] stays NULL */
static _Thread_local int depth;

static struct {
    const void *handle;
    int device;
} handles[MAX_HANDLES];

void mock_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("mock CUDA: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _exit(1);
}

__attribute__((destructor)) static void check_at_exit(void)
{
    REQUIRE(mock_cuda.live == 0, "%ld resources were leaked", mock_cuda.live);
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
    return ++mock_cuda.calls == mock_cuda.fail_at ? error : CUDA_SUCCESS;
}

int mock_device(void)
{
    REQUIRE(depth > 0 && stack[depth]->references > 0, "a call with no current context");
    return (int)(stack[depth] - primaries);
}

CUresult mock_enter(CUresult error)
{
    mock_device();
    return mock_cuda.lost ? CUDA_ERROR_LAUNCH_FAILED : mock_count(error);
}

static int find_handle(const void *handle)
{
    int i = 0;
    while (i < MAX_HANDLES && handles[i].handle != handle)
        i++;
    REQUIRE(i < MAX_HANDLES, handle ? "a handle that is not alive" : "too many handles");
    return i;
}

void *mock_create(size_t size)
{
    int i = find_handle(NULL);
    void *handle = calloc(1, size);
    handles[i].handle = handle;
    handles[i].device = mock_device();
    mock_cuda.live++;
    return handle;
}

void mock_use(const void *handle)
{
    REQUIRE(handle, "a null handle");
    REQUIRE(handles[find_handle(handle)].device == mock_device(), "a handle of another context");
}

void mock_destroy(void *handle)
{
    mock_use(handle);
    handles[find_handle(handle)].handle = NULL;
    mock_cuda.live--;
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
    *count = DEVICES;
    return mock_count(CUDA_ERROR_UNKNOWN);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    REQUIRE(ordinal >= 0 && ordinal < DEVICES, "device %d", ordinal);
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
    default: mock_fail("attribute %d of device %d is not mocked", attrib, dev);
    }
    return mock_count(CUDA_ERROR_UNKNOWN);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *pctx, CUdevice dev)
{
    TRY(mock_count(CUDA_ERROR_OUT_OF_MEMORY));
    *pctx = &primaries[dev];
    primaries[dev].references++;
    mock_cuda.live++;
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice dev)
{
    REQUIRE(primaries[dev].references-- > 0, "a context was released too often");
    for (int i = 0; primaries[dev].references == 0 && i < MAX_HANDLES; i++)
        REQUIRE(!handles[i].handle || handles[i].device != dev, "a handle was leaked");
    mock_cuda.live--;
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
    REQUIRE(ctx != stack[depth] && depth + 1 < MAX_DEPTH, "a needless push");
    stack[++depth] = ctx;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *pctx)
{
    REQUIRE(depth > 0, "a pop with no push");
    *pctx = stack[depth--];
    return CUDA_SUCCESS;
}
