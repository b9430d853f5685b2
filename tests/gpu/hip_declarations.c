/* For the headers of ROCm 5, which lack the calls of STREAM_NEWER_FUNCTIONS. */
#define __HIP_PLATFORM_AMD__
#include <amd_comgr.h>
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#define STREAM_VENDOR_TYPES
typedef hipDeviceptr_t gpu_address;
typedef hipStream_t gpu_stream;
typedef hipEvent_t gpu_event;
typedef hipModule_t gpu_module;
typedef hipFunction_t gpu_function;
typedef hipGraph_t gpu_graph;
typedef hipGraphExec_t gpu_replay;
typedef hiprtcProgram gpu_rtc_program;
typedef const char **gpu_strings;
typedef hipDeviceProp_t gpu_properties;

#include "caller_api.h"
#include "declarations.h"
#include "gpu/hip/api.h"

#define SAME_SHARED_CONSTANT(name, cuda, hip, value) SAME_CONSTANT(hip, value)
#define SAME_SHARED_FUNCTION(name, cuda, hip, ...) \
    SAME_SYMBOL(#hip, hip) SAME_TYPE(#hip, unsigned, hip, __VA_ARGS__)

STREAM_CONSTANTS(SAME_SHARED_CONSTANT)
CALLER_CONSTANTS(SAME_SHARED_CONSTANT)
STREAM_FUNCTIONS(SAME_SHARED_FUNCTION)
RTC_FUNCTIONS(SAME_SHARED_FUNCTION)
CALLER_FUNCTIONS(SAME_SHARED_FUNCTION)
HIP_CONSTANTS(SAME_CONSTANT)
HIP_FUNCTIONS(SAME_FUNCTION)
HIPRTC_FUNCTIONS(SAME_FUNCTION)
COMGR_FUNCTIONS(SAME_FUNCTION)

SAME_CONSTANT(hipMemoryTypeDevice, HIP_DEVICE_MEMORY_IN_5)
SAME_CONSTANT(sizeof(hipDeviceProp_t), sizeof(struct hip_properties))
SAME_CONSTANT(offsetof(hipDeviceProp_t, gcnArchName), offsetof(struct hip_properties, gcnArchName))

#ifdef PLANT_FAULT
#define TOO_FEW(X) X(allocate_host, cuMemHostAlloc, hipHostMalloc, void **, size_t)
TOO_FEW(SAME_SHARED_FUNCTION)
#endif
