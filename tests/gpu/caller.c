#include "caller.h"

#include "gpu/cuda/api.h"
#include "gpu/hip/api.h"
#include "gpu/hip/hiprtc.h"

#include <dlfcn.h>
#include <stdio.h>

const struct stream_vendor *vendor;
struct stream_api gpu;
struct caller_api app;
struct mock_control *mock;
bool is_hip;

static struct cuda_api cu;
static struct hip_api hip;
static unsigned (*last_error)(void);

void caller_start(int argc, char **argv)
{
    static const char *const cuda_names[] = {CUDA_FUNCTIONS(API_NAME) NULL};
    static const char *const hip_names[] = {HIP_FUNCTIONS(API_NAME) NULL};
    static const char *const cuda_app[] = {CALLER_FUNCTIONS(CUDA_NAME) NULL};
    static const char *const hip_app[] = {CALLER_FUNCTIONS(HIP_NAME) NULL};
    if (argc != 2 || (strcmp(argv[1], "cuda") != 0 && strcmp(argv[1], "hip") != 0)) {
        fprintf(stderr, "usage: %s cuda|hip\n", argv[0]);
        exit(2);
    }
    need_device(argv[1]);
    is_hip = strcmp(argv[1], "hip") == 0;
    vendor = is_hip ? &pl_hip_vendor : &pl_cuda_vendor;
    gpu = *vendor->api;
    char why[256];
    void *library =
        is_hip ? pl_open_hip_runtime(why, sizeof why) : dlopen("libcuda.so.1", RTLD_NOW);
    const char *missing = is_hip ? pl_find_symbols(library, hip_names, &hip)
                                 : pl_find_symbols(library, cuda_names, &cu);
    missing = missing ? missing : pl_find_symbols(library, is_hip ? hip_app : cuda_app, &app);
    if (!CHECKF(!missing, "%s is missing", missing))
        exit(check_summary());
    pl_find_symbols(library, (const char *const[]){"hipGetLastError", NULL}, &last_error);
    mock = dlsym(library, "mock_gpu");
}

void caller_enter(void)
{
    CUcontext primary = NULL;
    if (is_hip)
        GPU(hip.hipSetDevice(0));
    else if (GPU(cu.cuDevicePrimaryCtxRetain(&primary, 0)))
        GPU(cu.cuCtxPushCurrent_v2(primary));
}

void caller_leave(void)
{
    CUcontext primary = NULL;
    if (!is_hip && GPU(cu.cuCtxPopCurrent_v2(&primary)))
        GPU(cu.cuDevicePrimaryCtxRelease_v2(0));
}

uintptr_t caller_current(void)
{
    CUcontext context = NULL;
    int device = -1;
    GPU(is_hip ? hip.hipGetDevice(&device) : cu.cuCtxGetCurrent(&context));
    return is_hip ? (uintptr_t)device : (uintptr_t)context;
}

unsigned caller_last_error(void)
{
    return last_error ? last_error() : 0;
}

plait_view as_view(gpu_address pointer, int64_t length)
{
    return plait_vector(PLAIT_DEVICE_POINTER, PLAIT_F64, pointer, length);
}

gpu_stream new_stream(void)
{
    gpu_stream stream = NULL;
    GPU(gpu.create_stream(&stream, GPU_NON_BLOCKING));
    return stream;
}

gpu_replay end_capture(gpu_stream stream)
{
    gpu_graph graph = NULL;
    gpu_replay replay = NULL;
    if (GPU(app.end_capture(stream, &graph))) {
        GPU(app.instantiate(&replay, graph, 0));
        GPU(app.destroy_graph(graph));
    }
    return replay;
}
