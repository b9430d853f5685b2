/* The part of the CUDA driver API and NVRTC that Plait uses, so that it builds without the toolkit.
 * Enumerations are `unsigned`. Names are the exact symbols: some bare ones are an older ABI, and
 * some higher suffixes take other arguments.
 * tests/gpu/cuda_declarations.c checks each line against <cuda.h> and <nvrtc.h>. */
#ifndef PLAIT_GPU_CUDA_API_H
#define PLAIT_GPU_CUDA_API_H

#include "gpu/loader.h"

typedef int CUdevice;
typedef unsigned long long CUdeviceptr;
typedef struct CUctx_st *CUcontext;
typedef struct CUstream_st *CUstream;
typedef struct CUevent_st *CUevent;
typedef struct CUmod_st *CUmodule;
typedef struct CUfunc_st *CUfunction;
typedef struct _nvrtcProgram *nvrtcProgram;

// clang-format off
#define CUDA_CONSTANTS(X) \
    X(CUDA_SUCCESS, 0) \
    X(CUDA_ERROR_INVALID_VALUE, 1) \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2) \
    X(CUDA_ERROR_INVALID_CONTEXT, 201) \
    X(CUDA_ERROR_NOT_READY, 600) \
    X(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, 900) \
    X(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, 906) \
    X(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, 908) \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1) \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16) \
    X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75) \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76) \
    X(CU_STREAM_NON_BLOCKING, 1) \
    X(CU_STREAM_CAPTURE_STATUS_NONE, 0) \
    X(CU_STREAM_CAPTURE_MODE_RELAXED, 2) \
    X(CU_EVENT_DISABLE_TIMING, 2) \
    X(CU_MEMHOSTALLOC_DEVICEMAP, 2) \
    X(CU_MEMORYTYPE_DEVICE, 2) \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2) \
    X(CU_POINTER_ATTRIBUTE_IS_MANAGED, 8) \
    X(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9) \
    X(CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11) \
    X(CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12) \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) \
    X(NVRTC_SUCCESS, 0) \
    X(NVRTC_ERROR_OUT_OF_MEMORY, 1)

#define CUDA_FUNCTIONS(X) \
    X(unsigned, cuInit, unsigned) \
    X(unsigned, cuGetErrorName, unsigned, const char **) \
    X(unsigned, cuGetErrorString, unsigned, const char **) \
    X(unsigned, cuDriverGetVersion, int *) \
    X(unsigned, cuDeviceGetCount, int *) \
    X(unsigned, cuDeviceGet, CUdevice *, int) \
    X(unsigned, cuDeviceGetName, char *, int, CUdevice) \
    X(unsigned, cuDeviceGetAttribute, int *, unsigned, CUdevice) \
    X(unsigned, cuDeviceTotalMem_v2, size_t *, CUdevice) \
    X(unsigned, cuDevicePrimaryCtxRetain, CUcontext *, CUdevice) \
    X(unsigned, cuDevicePrimaryCtxRelease_v2, CUdevice) \
    X(unsigned, cuCtxGetCurrent, CUcontext *) \
    X(unsigned, cuCtxPushCurrent_v2, CUcontext) \
    X(unsigned, cuCtxPopCurrent_v2, CUcontext *) \
    X(unsigned, cuCtxSynchronize, void) \
    X(unsigned, cuStreamCreate, CUstream *, unsigned) \
    X(unsigned, cuStreamDestroy_v2, CUstream) \
    X(unsigned, cuStreamSynchronize, CUstream) \
    X(unsigned, cuStreamWaitEvent, CUstream, CUevent, unsigned) \
    X(unsigned, cuStreamIsCapturing, CUstream, unsigned *) \
    X(unsigned, cuThreadExchangeStreamCaptureMode, unsigned *) \
    X(unsigned, cuEventCreate, CUevent *, unsigned) \
    X(unsigned, cuEventDestroy_v2, CUevent) \
    X(unsigned, cuEventRecord, CUevent, CUstream) \
    X(unsigned, cuEventQuery, CUevent) \
    X(unsigned, cuEventSynchronize, CUevent) \
    X(unsigned, cuMemAlloc_v2, CUdeviceptr *, size_t) \
    X(unsigned, cuMemFree_v2, CUdeviceptr) \
    X(unsigned, cuMemHostAlloc, void **, size_t, unsigned) \
    X(unsigned, cuMemHostGetDevicePointer_v2, CUdeviceptr *, void *, unsigned) \
    X(unsigned, cuMemFreeHost, void *) \
    X(unsigned, cuPointerGetAttributes, unsigned, unsigned *, void **, CUdeviceptr) \
    X(unsigned, cuMemsetD8Async, CUdeviceptr, unsigned char, size_t, CUstream) \
    X(unsigned, cuMemcpyHtoDAsync_v2, CUdeviceptr, const void *, size_t, CUstream) \
    X(unsigned, cuMemcpyDtoHAsync_v2, void *, CUdeviceptr, size_t, CUstream) \
    X(unsigned, cuMemcpyDtoDAsync_v2, CUdeviceptr, CUdeviceptr, size_t, CUstream) \
    X(unsigned, cuModuleLoadData, CUmodule *, const void *) \
    X(unsigned, cuModuleGetFunction, CUfunction *, CUmodule, const char *) \
    X(unsigned, cuModuleUnload, CUmodule) \
    X(unsigned, cuFuncGetAttribute, int *, unsigned, CUfunction) \
    X(unsigned, cuLaunchKernel, CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, \
      unsigned, unsigned, CUstream, void **, void **)

#define NVRTC_FUNCTIONS(X) \
    X(const char *, nvrtcGetErrorString, unsigned) \
    X(unsigned, nvrtcVersion, int *, int *) \
    X(unsigned, nvrtcGetNumSupportedArchs, int *) \
    X(unsigned, nvrtcGetSupportedArchs, int *) \
    X(unsigned, nvrtcCreateProgram, nvrtcProgram *, const char *, const char *, int, \
      const char *const *, const char *const *) \
    X(unsigned, nvrtcDestroyProgram, nvrtcProgram *) \
    X(unsigned, nvrtcCompileProgram, nvrtcProgram, int, const char *const *) \
    X(unsigned, nvrtcGetProgramLogSize, nvrtcProgram, size_t *) \
    X(unsigned, nvrtcGetProgramLog, nvrtcProgram, char *) \
    X(unsigned, nvrtcGetCUBINSize, nvrtcProgram, size_t *) \
    X(unsigned, nvrtcGetCUBIN, nvrtcProgram, char *) \
    X(unsigned, nvrtcGetPTXSize, nvrtcProgram, size_t *) \
    X(unsigned, nvrtcGetPTX, nvrtcProgram, char *)

#ifndef CUDA_VERSION
enum { CUDA_CONSTANTS(API_CONSTANT) };
#endif

struct cuda_api { CUDA_FUNCTIONS(API_MEMBER) };
struct nvrtc_api { NVRTC_FUNCTIONS(API_MEMBER) };
// clang-format on

#endif
