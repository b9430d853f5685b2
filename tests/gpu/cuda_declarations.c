#include <cuda.h>
#include <nvrtc.h>

#define STREAM_VENDOR_TYPES
typedef CUdeviceptr gpu_address;
typedef CUstream gpu_stream;
typedef CUevent gpu_event;
typedef CUmodule gpu_module;
typedef CUfunction gpu_function;
typedef CUgraph gpu_graph;
typedef CUgraphExec gpu_replay;
typedef nvrtcProgram gpu_rtc_program;
typedef const char *const *gpu_strings;

#include "caller_api.h"
#include "declarations.h"
#include "gpu/cuda/api.h"

#define SAME_SHARED_CONSTANT(name, cuda, hip, value) SAME_CONSTANT(cuda, value)
#define SAME_SHARED_FUNCTION(name, cuda, hip, ...) \
    SAME_SYMBOL(#cuda, cuda) SAME_TYPE(#cuda, unsigned, cuda, __VA_ARGS__)

STREAM_CONSTANTS(SAME_SHARED_CONSTANT)
CALLER_CONSTANTS(SAME_SHARED_CONSTANT)
STREAM_FUNCTIONS(SAME_SHARED_FUNCTION)
RTC_FUNCTIONS(SAME_SHARED_FUNCTION)
CALLER_FUNCTIONS(SAME_SHARED_FUNCTION)
#if CUDA_VERSION >= 12000
STREAM_NEWER_FUNCTIONS(SAME_SHARED_FUNCTION)
#endif
CUDA_CONSTANTS(SAME_CONSTANT)
CUDA_FUNCTIONS(SAME_FUNCTION)
NVRTC_FUNCTIONS(SAME_FUNCTION)

#ifdef PLANT_FAULT
#define OLD_ABI(X) X(allocate, cuMemAlloc, hipMalloc, gpu_address *, size_t)
OLD_ABI(SAME_SHARED_FUNCTION)
#endif
