/* Allocations, copies and fills. */
#include "runtime.h"

static hipError_t allocate(void **ptr, size_t size, bool on_host)
{
    if (!ptr)
        return note(hipErrorInvalidValue);
    *ptr = NULL;
    hipError_t error = hipSetDevice(0);
    if (error || size == 0)
        return error;
    if (size <= PTRDIFF_MAX)
        *ptr = plait_rocblas_alloc(size, on_host);
    return unless(*ptr, hipErrorOutOfMemory);
}

hipError_t hipMalloc(void **ptr, size_t size)
{
    return allocate(ptr, size, false);
}

hipError_t hipMallocAsync(void **ptr, size_t size, hipStream_t stream)
{
    (void)stream;
    return hipMalloc(ptr, size);
}

/* Only on the CPU can the host use the device's memory. */
hipError_t hipMallocManaged(void **ptr, size_t size, unsigned int flags)
{
    if (flags != hipMemAttachGlobal && flags != hipMemAttachHost)
        return note(hipErrorInvalidValue);
    hipError_t error = allocate(ptr, 0, false);
    if (error)
        return error;
    return plait_rocblas_info()->memory == PLAIT_HOST ? hipMalloc(ptr, size)
                                                      : note(hipErrorNotSupported);
}

/* Every copy waits, so there is nothing to gain by pinning it. */
hipError_t hipHostMalloc(void **ptr, size_t size, unsigned int flags)
{
    (void)flags;
    return allocate(ptr, size, true);
}

hipError_t hipFree(void *ptr)
{
    return unless(!ptr || plait_rocblas_free(ptr), hipErrorInvalidValue);
}

hipError_t hipFreeAsync(void *ptr, hipStream_t stream)
{
    hipError_t error = hipStreamSynchronize(stream);
    return error ? error : hipFree(ptr);
}

hipError_t hipHostFree(void *ptr)
{
    return rocblas_pointer_to_mode(ptr) == rocblas_pointer_mode_host ? hipFree(ptr)
                                                                     : note(hipErrorInvalidValue);
}

/* It waits, since HIP lets the caller reuse pageable memory as soon as it returns. */
hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream)
{
    const struct driver *driver;
    hipError_t error = find_device(&driver);
    if (error)
        return error;
    if ((unsigned)kind > hipMemcpyDefault)
        return note(hipErrorInvalidMemcpyDirection);
    if (sizeBytes == 0)
        return hipSuccess;
    if (!dst || !src || !driver->copy(dst, src, sizeBytes, stream))
        return note(hipErrorInvalidValue);
    return hipStreamSynchronize(stream);
}

hipError_t hipMemcpyWithStream(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                               hipStream_t stream)
{
    return hipMemcpyAsync(dst, src, sizeBytes, kind, stream);
}

hipError_t hipMemcpy(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind)
{
    return hipMemcpyAsync(dst, src, sizeBytes, kind, NULL);
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t dst, const void *src, size_t sizeBytes)
{
    return hipMemcpy(dst, src, sizeBytes, hipMemcpyHostToDevice);
}

hipError_t hipMemcpyDtoH(void *dst, hipDeviceptr_t src, size_t sizeBytes)
{
    return hipMemcpy(dst, src, sizeBytes, hipMemcpyDeviceToHost);
}

hipError_t hipMemcpyDtoD(hipDeviceptr_t dst, hipDeviceptr_t src, size_t sizeBytes)
{
    return hipMemcpy(dst, src, sizeBytes, hipMemcpyDeviceToDevice);
}

hipError_t hipMemsetAsync(void *dst, int value, size_t sizeBytes, hipStream_t stream)
{
    const struct driver *driver;
    hipError_t error = find_device(&driver);
    if (error || sizeBytes == 0)
        return error;
    return unless(dst && driver->fill(dst, (unsigned char)value, sizeBytes, stream),
                  hipErrorInvalidValue);
}

hipError_t hipMemset(void *dst, int value, size_t sizeBytes)
{
    return hipMemsetAsync(dst, value, sizeBytes, NULL);
}
