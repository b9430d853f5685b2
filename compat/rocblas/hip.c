/* libplait_hip: HIP's checks and statuses over the device of libplait_rocblas. */
#include "driver.h"
#include "hip/hip_runtime_api.h"

static hipError_t outcome(bool ok)
{
    return ok ? hipSuccess : hipErrorUnknown;
}

hipError_t hipMalloc(void **ptr, size_t size)
{
    if (!ptr)
        return hipErrorInvalidValue;
    *ptr = NULL;
    if (!plait_rocblas_driver())
        return hipErrorNoDevice;
    if (size > 0 && size <= PTRDIFF_MAX)
        *ptr = plait_rocblas_alloc(size);
    return *ptr || size == 0 ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipFree(void *ptr)
{
    return !ptr || plait_rocblas_free(ptr) ? hipSuccess : hipErrorInvalidValue;
}

/* It waits, since HIP lets the caller reuse pageable memory as soon as it returns. */
hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream)
{
    const struct driver *driver = plait_rocblas_driver();
    if (!driver)
        return hipErrorNoDevice;
    if ((unsigned)kind > hipMemcpyDefault)
        return hipErrorInvalidMemcpyDirection;
    if (sizeBytes == 0)
        return hipSuccess;
    if (!dst || !src || !driver->copy(dst, src, sizeBytes, stream))
        return hipErrorInvalidValue;
    return outcome(driver->wait(stream));
}

hipError_t hipMemcpy(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind)
{
    return hipMemcpyAsync(dst, src, sizeBytes, kind, NULL);
}

hipError_t hipMemsetAsync(void *dst, int value, size_t sizeBytes, hipStream_t stream)
{
    const struct driver *driver = plait_rocblas_driver();
    if (!driver)
        return hipErrorNoDevice;
    bool ok = sizeBytes == 0 || (dst && driver->fill(dst, (unsigned char)value, sizeBytes, stream));
    return ok ? hipSuccess : hipErrorInvalidValue;
}

hipError_t hipMemset(void *dst, int value, size_t sizeBytes)
{
    return hipMemsetAsync(dst, value, sizeBytes, NULL);
}

hipError_t hipStreamCreate(hipStream_t *stream)
{
    const struct driver *driver = plait_rocblas_driver();
    return !driver   ? hipErrorNoDevice
           : !stream ? hipErrorInvalidValue
                     : outcome(driver->create_stream(stream));
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    const struct driver *driver = plait_rocblas_driver();
    return !driver   ? hipErrorNoDevice
           : !stream ? hipErrorInvalidHandle
                     : outcome(driver->destroy_stream(stream));
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    const struct driver *driver = plait_rocblas_driver();
    return driver ? outcome(driver->wait(stream)) : hipErrorNoDevice;
}

hipError_t hipGetDeviceCount(int *count)
{
    if (!count)
        return hipErrorInvalidValue;
    *count = plait_rocblas_driver() != NULL;
    return *count ? hipSuccess : hipErrorNoDevice;
}

hipError_t hipSetDevice(int deviceId)
{
    return !plait_rocblas_driver() ? hipErrorNoDevice
           : deviceId              ? hipErrorInvalidDevice
                                   : hipSuccess;
}

hipError_t hipDeviceSynchronize(void)
{
    const struct driver *driver = plait_rocblas_driver();
    return driver ? outcome(driver->wait_all()) : hipErrorNoDevice;
}

/* The device may be shared with the rest of the process, so nothing is torn down. */
hipError_t hipDeviceReset(void)
{
    return hipDeviceSynchronize();
}

const char *hipGetErrorString(hipError_t error)
{
    switch (error) {
    case hipSuccess: return "no error";
    case hipErrorInvalidValue: return "invalid argument";
    case hipErrorOutOfMemory: return "out of memory";
    case hipErrorInvalidMemcpyDirection: return "invalid copy direction for memcpy";
    case hipErrorNoDevice: return "the device in PLAIT_DEVICE cannot be used";
    case hipErrorInvalidDevice: return "invalid device ordinal";
    case hipErrorInvalidHandle: return "invalid resource handle";
    default: return "unknown error";
    }
}
