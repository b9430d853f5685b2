/* Allocations. */
#include "runtime.h"

static hipError_t allocate(void **ptr, size_t size, bool on_host)
{
    if (!ptr)
        return note(hipErrorInvalidValue);
    *ptr = NULL;
    const struct device *device;
    hipError_t error = find_device(&device);
    if (error || size == 0)
        return error;
    if (size <= PTRDIFF_MAX)
        *ptr = plait_rocblas_alloc(device, size, on_host);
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
    if (plait_rocblas_free(ptr))
        return hipSuccess;
    return plait_rocblas_meets_rocm() ? note(hipErrorSharedObjectInitFailed)
                                      : unless(!ptr, hipErrorInvalidValue);
}

hipError_t hipFreeAsync(void *ptr, hipStream_t stream)
{
    hipError_t error = hipStreamSynchronize(stream);
    return error ? error : hipFree(ptr);
}

hipError_t hipHostFree(void *ptr)
{
    bool on_device =
        !plait_rocblas_meets_rocm() && rocblas_pointer_to_mode(ptr) == rocblas_pointer_mode_device;
    return on_device ? note(hipErrorInvalidValue) : hipFree(ptr);
}

hipError_t hipMallocHost(void **ptr, size_t size)
{
    return hipHostMalloc(ptr, size, hipHostMallocDefault);
}

hipError_t hipHostAlloc(void **ptr, size_t size, unsigned int flags)
{
    return hipHostMalloc(ptr, size, flags);
}

hipError_t hipFreeHost(void *ptr)
{
    return hipHostFree(ptr);
}

static hipError_t take_hint(bool is_valid)
{
    hipError_t error = hipSetDevice(0);
    return error ? error : unless(is_valid, hipErrorInvalidValue);
}

/* Other flags would map the memory for the device. */
hipError_t hipHostRegister(void *hostPtr, size_t sizeBytes, unsigned int flags)
{
    return take_hint(hostPtr && sizeBytes > 0 && flags <= hipHostRegisterPortable);
}

hipError_t hipHostUnregister(void *hostPtr)
{
    return take_hint(hostPtr);
}

hipError_t hipMemPrefetchAsync(const void *dev_ptr, size_t count, int device, hipStream_t stream)
{
    (void)stream;
    return device == 0 || device == hipCpuDeviceId ? take_hint(dev_ptr && count > 0)
                                                   : note(hipErrorInvalidDevice);
}
