/* HIP's runtime of major version MOCK_ROCM, over the mock CUDA driver. The two number their errors
 * and most of their flags alike. It has what Plait calls, and what a small program does. */
#include "hip_target.h"
#include "state.h"

#include <hip/hip_runtime_api.h>
#include <stdint.h>
#include <stdio.h>

static _Thread_local hipError_t last_error;

/* From ROCm 7 a failure stays until the program asks for it. */
static hipError_t done(CUresult result)
{
    if (MOCK_ROCM < 7 || (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY))
        last_error = (hipError_t)result;
    return (hipError_t)result;
}

/* Defines a function of HIP as a call of CUDA's. */
#define AS(declaration, call) \
    hipError_t declaration    \
    {                         \
        return done(call);    \
    }

#define ADDRESS(pointer) ((CUdeviceptr)(uintptr_t)(pointer))

/* ---- Errors and devices ---- */

hipError_t hipGetLastError(void)
{
    hipError_t error = last_error;
    last_error = hipSuccess;
    return error;
}

const char *hipGetErrorName(hipError_t hip_error)
{
    return hip_error == hipErrorOutOfMemory     ? "hipErrorOutOfMemory"
           : hip_error == hipErrorLaunchFailure ? "hipErrorLaunchFailure"
                                                : "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t hipError)
{
    return MOCK_ROCM == 5 ? hipGetErrorName(hipError) : "the mock's failure";
}

AS(hipInit(unsigned flags), cuInit(flags))
AS(hipGetDeviceCount(int *count), cuDeviceGetCount(count))
AS(hipDeviceGet(hipDevice_t *device, int ordinal), cuDeviceGet(device, ordinal))
AS(hipDeviceGetName(char *name, int len, hipDevice_t device), cuDeviceGetName(name, len, device))
AS(hipDeviceTotalMem(size_t *bytes, hipDevice_t device), cuDeviceTotalMem(bytes, device))
AS(hipDeviceSynchronize(void), cuCtxSynchronize())

hipError_t hipRuntimeGetVersion(int *runtimeVersion)
{
    *runtimeVersion = MOCK_ROCM * 10000000 + 2 * 100000;
    return done(mock_count(CUDA_ERROR_UNKNOWN));
}

hipError_t hipGetDevice(int *deviceId)
{
    *deviceId = mock_hip_device;
    return done(CUDA_SUCCESS);
}

hipError_t hipSetDevice(int deviceId)
{
    if (deviceId < 0 || deviceId >= MOCK_DEVICES)
        return done(CUDA_ERROR_INVALID_DEVICE);
    mock_hip_device = deviceId;
    return done(CUDA_SUCCESS);
}

static CUdevice_attribute device_attribute(hipDeviceAttribute_t attribute)
{
    switch (attribute) {
    case hipDeviceAttributeMaxThreadsPerBlock: return CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
    case hipDeviceAttributeMultiprocessorCount: return CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
    case hipDeviceAttributeL2CacheSize: return CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE;
    case hipDeviceAttributePageableMemoryAccess: return CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS;
    default: mock_fail("attribute %d is not mocked", attribute);
    }
}

AS(hipDeviceGetAttribute(int *pi, hipDeviceAttribute_t attr, int deviceId),
   cuDeviceGetAttribute(pi, device_attribute(attr), deviceId))

hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int deviceId)
{
    *prop = (hipDeviceProp_t){.warpSize = mock_hip_number(mock_hip_target()) < 0x1000 ? 64 : 32};
    snprintf(prop->gcnArchName, sizeof prop->gcnArchName, "%s", mock_hip_target());
    cuDeviceGetAttribute(&prop->multiProcessorCount, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
                         deviceId);
    return done(cuDeviceGetName(prop->name, sizeof prop->name, deviceId));
}

#if MOCK_ROCM >= 6
hipError_t hipGetDevicePropertiesR0000(hipDeviceProp_t *prop, int deviceId)
{
    return hipGetDeviceProperties(prop, deviceId);
}
#endif

/* ---- Streams, events and graphs ---- */

AS(hipStreamCreate(hipStream_t *stream), cuStreamCreate((CUstream *)stream, CU_STREAM_DEFAULT))
AS(hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags),
   cuStreamCreate((CUstream *)stream, flags))
AS(hipStreamDestroy(hipStream_t stream), cuStreamDestroy((CUstream)stream))
AS(hipStreamSynchronize(hipStream_t stream), cuStreamSynchronize((CUstream)stream))
AS(hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags),
   cuStreamWaitEvent((CUstream)stream, (CUevent)event, flags))
#if MOCK_ROCM >= 7
AS(hipStreamGetId(hipStream_t stream, unsigned long long *id), cuStreamGetId((CUstream)stream, id))
#endif

AS(hipEventCreate(hipEvent_t *event), cuEventCreate((CUevent *)event, 0))
AS(hipEventCreateWithFlags(hipEvent_t *event, unsigned flags),
   cuEventCreate((CUevent *)event, flags))
AS(hipEventDestroy(hipEvent_t event), cuEventDestroy((CUevent)event))
AS(hipEventRecord(hipEvent_t event, hipStream_t stream),
   cuEventRecord((CUevent)event, (CUstream)stream))
AS(hipEventQuery(hipEvent_t event), cuEventQuery((CUevent)event))
AS(hipEventSynchronize(hipEvent_t event), cuEventSynchronize((CUevent)event))

/* The mock has no clock. */
hipError_t hipEventElapsedTime(float *ms, hipEvent_t start, hipEvent_t stop)
{
    mock_use(start);
    mock_use(stop);
    *ms = 0;
    return done(CUDA_SUCCESS);
}

AS(hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode *mode),
   cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)mode))
AS(hipStreamIsCapturing(hipStream_t stream, hipStreamCaptureStatus *pCaptureStatus),
   cuStreamIsCapturing((CUstream)stream, (CUstreamCaptureStatus *)pCaptureStatus))
AS(hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode),
   cuStreamBeginCapture((CUstream)stream, (CUstreamCaptureMode)mode))
AS(hipStreamEndCapture(hipStream_t stream, hipGraph_t *pGraph),
   cuStreamEndCapture((CUstream)stream, (CUgraph *)pGraph))
AS(hipGraphInstantiateWithFlags(hipGraphExec_t *pGraphExec, hipGraph_t graph,
                                unsigned long long flags),
   cuGraphInstantiateWithFlags((CUgraphExec *)pGraphExec, (CUgraph)graph, flags))
AS(hipGraphLaunch(hipGraphExec_t graphExec, hipStream_t stream),
   cuGraphLaunch((CUgraphExec)graphExec, (CUstream)stream))
AS(hipGraphExecDestroy(hipGraphExec_t graphExec), cuGraphExecDestroy((CUgraphExec)graphExec))
AS(hipGraphDestroy(hipGraph_t graph), cuGraphDestroy((CUgraph)graph))

/* ---- Memory ---- */

AS(hipMalloc(void **ptr, size_t size), cuMemAlloc((CUdeviceptr *)ptr, size))
AS(hipMallocManaged(void **dev_ptr, size_t size, unsigned flags),
   cuMemAllocManaged((CUdeviceptr *)dev_ptr, size, flags))
AS(hipMallocAsync(void **dev_ptr, size_t size, hipStream_t stream),
   cuMemAllocAsync((CUdeviceptr *)dev_ptr, size, (CUstream)stream))
AS(hipFree(void *ptr), ptr ? cuMemFree(ADDRESS(ptr)) : CUDA_SUCCESS)
AS(hipHostGetDevicePointer(void **devPtr, void *hstPtr, unsigned flags),
   cuMemHostGetDevicePointer((CUdeviceptr *)devPtr, hstPtr, flags))
AS(hipHostFree(void *ptr), cuMemFreeHost(ptr))

/* All of HIP's pinned memory is mapped. */
hipError_t hipHostMalloc(void **ptr, size_t size, unsigned flags)
{
    (void)flags;
    return done(cuMemHostAlloc(ptr, size, CU_MEMHOSTALLOC_DEVICEMAP));
}

static CUresult get_pointer_attribute(hipPointer_attribute attribute, void *value, void *pointer)
{
    CUpointer_attribute what[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                  CU_POINTER_ATTRIBUTE_RANGE_SIZE, (CUpointer_attribute)attribute};
    unsigned type = 0, managed = 0;
    size_t size = 0;
    cuPointerGetAttributes(3, what, (void *[]){&type, &managed, &size}, ADDRESS(pointer));
    REQUIRE(type || attribute != HIP_POINTER_ATTRIBUTE_MEMORY_TYPE,
            "HIP would read from an address that it does not know, to find its type");
    if (!type && MOCK_ROCM == 5)
        return CUDA_ERROR_INVALID_VALUE;
    if (attribute == HIP_POINTER_ATTRIBUTE_MEMORY_TYPE)
        *(unsigned *)value = MOCK_ROCM == 5 ? type - 1 : managed ? 3 : type;
    else if (attribute == HIP_POINTER_ATTRIBUTE_RANGE_SIZE)
        *(uint32_t *)value = (uint32_t)size;
    else
        cuPointerGetAttributes(1, &what[3], &value, ADDRESS(pointer));
    return CUDA_SUCCESS;
}

hipError_t hipDrvPointerGetAttributes(unsigned numAttributes, hipPointer_attribute *attributes,
                                      void **data, hipDeviceptr_t ptr)
{
    CUresult result = ptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    for (unsigned i = 0; i < numAttributes && result == CUDA_SUCCESS; i++)
        result = get_pointer_attribute(attributes[i], data[i], ptr);
    return done(result);
}

hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream)
{
    (void)kind;
    return done(cuMemcpyAsync(ADDRESS(dst), ADDRESS(src), sizeBytes, (CUstream)stream));
}

AS(hipMemsetD8Async(hipDeviceptr_t dest, unsigned char value, size_t count, hipStream_t stream),
   cuMemsetD8Async(ADDRESS(dest), value, count, (CUstream)stream))
AS(hipMemsetAsync(void *dst, int value, size_t sizeBytes, hipStream_t stream),
   cuMemsetD8Async(ADDRESS(dst), (unsigned char)value, sizeBytes, (CUstream)stream))

/* Ends a call that blocks. Such a call ruins any capture. */
static hipError_t block(hipError_t error)
{
    return error ? error : mock_in_capture() ? hipDeviceSynchronize() : hipStreamSynchronize(NULL);
}

hipError_t hipMemcpy(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind)
{
    return block(hipMemcpyAsync(dst, src, sizeBytes, kind, NULL));
}

hipError_t hipMemset(void *dst, int value, size_t sizeBytes)
{
    return block(hipMemsetAsync(dst, value, sizeBytes, NULL));
}

/* ---- Modules ---- */

AS(hipModuleLoadData(hipModule_t *module, const void *image),
   cuModuleLoadData((CUmodule *)module, image))
AS(hipModuleUnload(hipModule_t module), cuModuleUnload((CUmodule)module))
AS(hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *kname),
   cuModuleGetFunction((CUfunction *)function, (CUmodule)module, kname))
AS(hipFuncGetAttribute(int *value, hipFunction_attribute attrib, hipFunction_t hfunc),
   cuFuncGetAttribute(value, (CUfunction_attribute)attrib, (CUfunction)hfunc))
AS(hipModuleLaunchKernel(hipFunction_t f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ,
                         unsigned blockDimX, unsigned blockDimY, unsigned blockDimZ,
                         unsigned sharedMemBytes, hipStream_t stream, void **kernelParams,
                         void **extra),
   cuLaunchKernel((CUfunction)f, gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ,
                  sharedMemBytes, (CUstream)stream, kernelParams, extra))
