/* What Plait uses of HIP's runtime, hipRTC and the code object manager beyond gpu/streams/api.h, by
 * the same rules. It all holds from ROCm 5.2 to 7. */
#ifndef PLAIT_GPU_HIP_API_H
#define PLAIT_GPU_HIP_API_H

#include "gpu/streams/api.h"

/* hipDeviceProp_t as it was before ROCm 6, which still fills it. */
struct hip_properties {
    _Alignas(8) char before[396];
    char gcnArchName[256];
    char after[140];
};

#ifndef STREAM_VENDOR_TYPES
typedef struct hip_properties gpu_properties;
#endif

// clang-format off
#define HIP_CONSTANTS(X) \
    X(hipDeviceAttributeL2CacheSize, 19) \
    X(hipDeviceAttributeMaxThreadsPerBlock, 56) \
    X(hipDeviceAttributeMultiprocessorCount, 63) \
    X(hipDeviceAttributePageableMemoryAccess, 65) \
    X(hipMemcpyDefault, 4) \
    X(hipHostMallocCoherent, 0x40000000)

#define HIP_FUNCTIONS(X) \
    X(const char *, hipGetErrorName, unsigned) \
    X(const char *, hipGetErrorString, unsigned) \
    X(unsigned, hipGetDevice, int *) \
    X(unsigned, hipSetDevice, int) \
    X(unsigned, hipGetDeviceProperties, gpu_properties *, int) \
    X(unsigned, hipMemcpyAsync, void *, const void *, size_t, unsigned, gpu_stream)

#define HIPRTC_FUNCTIONS(X) \
    X(const char *, hiprtcGetErrorString, unsigned)

#define COMGR_FUNCTIONS(X) \
    X(unsigned, amd_comgr_get_isa_count, size_t *) \
    X(unsigned, amd_comgr_get_isa_name, size_t, const char **)

#ifndef STREAM_VENDOR_TYPES
enum { HIP_CONSTANTS(API_CONSTANT) };
#endif

struct hip_api { HIP_FUNCTIONS(API_MEMBER) };
struct comgr_api { COMGR_FUNCTIONS(API_MEMBER) };
// clang-format on

/* What hipRuntimeGetVersion gives for release MAJOR.0. */
#define HIP_MAJOR_VERSION 10000000

/* hipMemoryTypeDevice, which ROCm 6 renumbered. */
enum { HIP_DEVICE_MEMORY_IN_5 = 1, HIP_DEVICE_MEMORY = 2 };

#endif
