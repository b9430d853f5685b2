/* What Plait uses of the CUDA driver API and NVRTC beyond gpu/streams/api.h, by the same rules. */
#ifndef PLAIT_GPU_CUDA_API_H
#define PLAIT_GPU_CUDA_API_H

#include "gpu/streams/api.h"

typedef struct CUctx_st *CUcontext;

// clang-format off
#define CUDA_CONSTANTS(X) \
    X(CUDA_ERROR_INVALID_VALUE, 1) \
    X(CUDA_ERROR_INVALID_CONTEXT, 201) \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1) \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16) \
    X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
    X(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88) \
    X(CU_MEMORYTYPE_DEVICE, 2)

#define CUDA_FUNCTIONS(X) \
    X(unsigned, cuGetErrorName, unsigned, const char **) \
    X(unsigned, cuGetErrorString, unsigned, const char **) \
    X(unsigned, cuDevicePrimaryCtxRetain, CUcontext *, int) \
    X(unsigned, cuDevicePrimaryCtxRelease_v2, int) \
    X(unsigned, cuCtxGetCurrent, CUcontext *) \
    X(unsigned, cuCtxPushCurrent_v2, CUcontext) \
    X(unsigned, cuCtxPopCurrent_v2, CUcontext *) \
    X(unsigned, cuMemcpyAsync, gpu_address, gpu_address, size_t, gpu_stream)

#define NVRTC_FUNCTIONS(X) \
    X(const char *, nvrtcGetErrorString, unsigned) \
    X(unsigned, nvrtcVersion, int *, int *) \
    X(unsigned, nvrtcGetNumSupportedArchs, int *) \
    X(unsigned, nvrtcGetSupportedArchs, int *) \
    X(unsigned, nvrtcGetPTXSize, gpu_rtc_program, size_t *) \
    X(unsigned, nvrtcGetPTX, gpu_rtc_program, char *)

#ifndef STREAM_VENDOR_TYPES
enum { CUDA_CONSTANTS(API_CONSTANT) };
#endif

struct cuda_api { CUDA_FUNCTIONS(API_MEMBER) };
struct nvrtc_api { NVRTC_FUNCTIONS(API_MEMBER) };
// clang-format on

#endif
