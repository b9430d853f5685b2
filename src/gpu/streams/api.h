/* The calls and constants that CUDA's driver API and HIP's runtime share, and those of NVRTC and
 * hipRTC, so that Plait builds with neither. Enumerations are `unsigned`, and every function
 * returns one. Names are the exact symbols: some bare ones of CUDA are an older ABI, and some
 * higher suffixes take other arguments. tests/gpu/{cuda,hip}_declarations.c check each line against
 * the vendor's headers. */
#ifndef PLAIT_GPU_STREAMS_API_H
#define PLAIT_GPU_STREAMS_API_H

#include "gpu/loader.h"

#ifndef STREAM_VENDOR_TYPES /* those tests have the vendor's own, which are passed the same way */
typedef void *gpu_address, *gpu_stream, *gpu_event, *gpu_module, *gpu_function, *gpu_rtc_program;
typedef const char *const *gpu_strings;
#endif

// clang-format off
/* Plait's name, CUDA's, HIP's, and the value. */
#define STREAM_CONSTANTS(X) \
    X(GPU_SUCCESS, CUDA_SUCCESS, hipSuccess, 0) \
    X(GPU_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory, 2) \
    X(GPU_NOT_READY, CUDA_ERROR_NOT_READY, hipErrorNotReady, 600) \
    X(GPU_CAPTURE_UNSUPPORTED, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, \
      hipErrorStreamCaptureUnsupported, 900) \
    X(GPU_CAPTURE_IMPLICIT, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, hipErrorStreamCaptureImplicit, 906) \
    X(GPU_CAPTURE_WRONG_THREAD, CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, \
      hipErrorStreamCaptureWrongThread, 908) \
    X(GPU_NON_BLOCKING, CU_STREAM_NON_BLOCKING, hipStreamNonBlocking, 1) \
    X(GPU_NOT_CAPTURING, CU_STREAM_CAPTURE_STATUS_NONE, hipStreamCaptureStatusNone, 0) \
    X(GPU_MODE_RELAXED, CU_STREAM_CAPTURE_MODE_RELAXED, hipStreamCaptureModeRelaxed, 2) \
    X(GPU_NO_TIMING, CU_EVENT_DISABLE_TIMING, hipEventDisableTiming, 2) \
    X(GPU_HOST_MAPPED, CU_MEMHOSTALLOC_DEVICEMAP, hipHostMallocMapped, 2) \
    X(GPU_POINTER_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, HIP_POINTER_ATTRIBUTE_MEMORY_TYPE, 2) \
    X(GPU_POINTER_MANAGED, CU_POINTER_ATTRIBUTE_IS_MANAGED, HIP_POINTER_ATTRIBUTE_IS_MANAGED, 8) \
    X(GPU_POINTER_OWNER, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, \
      HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9) \
    X(GPU_POINTER_START, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, \
      HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11) \
    X(GPU_POINTER_SIZE, CU_POINTER_ATTRIBUTE_RANGE_SIZE, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, 12) \
    X(GPU_FUNCTION_GROUP, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, \
      HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0) \
    X(GPU_RTC_SUCCESS, NVRTC_SUCCESS, HIPRTC_SUCCESS, 0) \
    X(GPU_RTC_OUT_OF_MEMORY, NVRTC_ERROR_OUT_OF_MEMORY, HIPRTC_ERROR_OUT_OF_MEMORY, 1)

/* Plait's name, CUDA's, HIP's, and the parameters. */
#define STREAM_FUNCTIONS(X) \
    X(init, cuInit, hipInit, unsigned) \
    X(version, cuDriverGetVersion, hipRuntimeGetVersion, int *) \
    X(count_devices, cuDeviceGetCount, hipGetDeviceCount, int *) \
    X(get_device, cuDeviceGet, hipDeviceGet, int *, int) \
    X(device_name, cuDeviceGetName, hipDeviceGetName, char *, int, int) \
    X(device_attribute, cuDeviceGetAttribute, hipDeviceGetAttribute, int *, unsigned, int) \
    X(device_memory, cuDeviceTotalMem_v2, hipDeviceTotalMem, size_t *, int) \
    X(wait_for_device, cuCtxSynchronize, hipDeviceSynchronize, void) \
    X(create_stream, cuStreamCreate, hipStreamCreateWithFlags, gpu_stream *, unsigned) \
    X(destroy_stream, cuStreamDestroy_v2, hipStreamDestroy, gpu_stream) \
    X(wait_for_stream, cuStreamSynchronize, hipStreamSynchronize, gpu_stream) \
    X(follow_event, cuStreamWaitEvent, hipStreamWaitEvent, gpu_stream, gpu_event, unsigned) \
    X(is_capturing, cuStreamIsCapturing, hipStreamIsCapturing, gpu_stream, unsigned *) \
    X(exchange_mode, cuThreadExchangeStreamCaptureMode, hipThreadExchangeStreamCaptureMode, \
      unsigned *) \
    X(create_event, cuEventCreate, hipEventCreateWithFlags, gpu_event *, unsigned) \
    X(destroy_event, cuEventDestroy_v2, hipEventDestroy, gpu_event) \
    X(record_event, cuEventRecord, hipEventRecord, gpu_event, gpu_stream) \
    X(query_event, cuEventQuery, hipEventQuery, gpu_event) \
    X(wait_for_event, cuEventSynchronize, hipEventSynchronize, gpu_event) \
    X(allocate, cuMemAlloc_v2, hipMalloc, gpu_address *, size_t) \
    X(release, cuMemFree_v2, hipFree, gpu_address) \
    X(allocate_host, cuMemHostAlloc, hipHostMalloc, void **, size_t, unsigned) \
    X(map_host, cuMemHostGetDevicePointer_v2, hipHostGetDevicePointer, gpu_address *, void *, \
      unsigned) \
    X(release_host, cuMemFreeHost, hipHostFree, void *) \
    X(pointer_attributes, cuPointerGetAttributes, hipDrvPointerGetAttributes, unsigned, \
      unsigned *, void **, gpu_address) \
    X(fill, cuMemsetD8Async, hipMemsetD8Async, gpu_address, unsigned char, size_t, gpu_stream) \
    X(load_module, cuModuleLoadData, hipModuleLoadData, gpu_module *, const void *) \
    X(get_function, cuModuleGetFunction, hipModuleGetFunction, gpu_function *, gpu_module, \
      const char *) \
    X(unload_module, cuModuleUnload, hipModuleUnload, gpu_module) \
    X(function_attribute, cuFuncGetAttribute, hipFuncGetAttribute, int *, unsigned, gpu_function) \
    X(launch, cuLaunchKernel, hipModuleLaunchKernel, gpu_function, unsigned, unsigned, unsigned, \
      unsigned, unsigned, unsigned, unsigned, gpu_stream, void **, void **)

/* From CUDA 12.0 and ROCm 7.1. */
#define STREAM_NEWER_FUNCTIONS(X) \
    X(stream_id, cuStreamGetId, hipStreamGetId, gpu_stream, unsigned long long *)

#define RTC_FUNCTIONS(X) \
    X(create, nvrtcCreateProgram, hiprtcCreateProgram, gpu_rtc_program *, const char *, \
      const char *, int, gpu_strings, gpu_strings) \
    X(destroy, nvrtcDestroyProgram, hiprtcDestroyProgram, gpu_rtc_program *) \
    X(compile, nvrtcCompileProgram, hiprtcCompileProgram, gpu_rtc_program, int, gpu_strings) \
    X(log_size, nvrtcGetProgramLogSize, hiprtcGetProgramLogSize, gpu_rtc_program, size_t *) \
    X(log, nvrtcGetProgramLog, hiprtcGetProgramLog, gpu_rtc_program, char *) \
    X(image_size, nvrtcGetCUBINSize, hiprtcGetCodeSize, gpu_rtc_program, size_t *) \
    X(image, nvrtcGetCUBIN, hiprtcGetCode, gpu_rtc_program, char *)

#define SHARED_CONSTANT(name, cuda, hip, value) name = (value),
#define SHARED_MEMBER(name, cuda, hip, ...) unsigned (*name)(__VA_ARGS__);
#define CUDA_NAME(name, cuda, ...) #cuda,
#define HIP_NAME(name, cuda, hip, ...) #hip,

enum { STREAM_CONSTANTS(SHARED_CONSTANT) };

struct stream_api { STREAM_FUNCTIONS(SHARED_MEMBER) STREAM_NEWER_FUNCTIONS(SHARED_MEMBER) };
struct rtc_api { RTC_FUNCTIONS(SHARED_MEMBER) };
// clang-format on

/* The streams that a handle names with no stream of the program's behind it, beside NULL. */
#define GPU_LEGACY_STREAM ((gpu_stream)1)
#define GPU_PER_THREAD_STREAM ((gpu_stream)2)

#endif
