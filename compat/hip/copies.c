/* Copies and fills. */
#include "runtime.h"

/* It waits, since HIP lets the caller reuse pageable memory as soon as it returns. */
hipError_t hipMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                            size_t height, hipMemcpyKind kind, hipStream_t stream)
{
    const struct device *device;
    hipError_t error = find_device(&device);
    if (error)
        return error;
    if ((unsigned)kind > hipMemcpyDefault)
        return note(hipErrorInvalidMemcpyDirection);
    if (width == 0 || height == 0)
        return hipSuccess;
    if (width > dpitch || width > spitch)
        return note(hipErrorInvalidPitchValue);
    bool ok = dst && src && (dpitch > spitch ? dpitch : spitch) <= PTRDIFF_MAX / height;
    for (size_t row = 0; ok && row < height; row++)
        ok = plait_raw_copy(device->ctx, stream, (char *)dst + row * dpitch,
                            (const char *)src + row * spitch, width) == PLAIT_OK;
    error = hipStreamSynchronize(stream);
    return error ? error : unless(ok, hipErrorInvalidValue);
}

hipError_t hipMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                       size_t height, hipMemcpyKind kind)
{
    return hipMemcpy2DAsync(dst, dpitch, src, spitch, width, height, kind, NULL);
}

hipError_t hipMemcpyAsync(void *dst, const void *src, size_t sizeBytes, hipMemcpyKind kind,
                          hipStream_t stream)
{
    return hipMemcpy2DAsync(dst, sizeBytes, src, sizeBytes, sizeBytes, 1, kind, stream);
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

hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t dst, const void *src, size_t sizeBytes,
                              hipStream_t stream)
{
    return hipMemcpyAsync(dst, src, sizeBytes, hipMemcpyHostToDevice, stream);
}

hipError_t hipMemcpyDtoHAsync(void *dst, hipDeviceptr_t src, size_t sizeBytes, hipStream_t stream)
{
    return hipMemcpyAsync(dst, src, sizeBytes, hipMemcpyDeviceToHost, stream);
}

hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t dst, hipDeviceptr_t src, size_t sizeBytes,
                              hipStream_t stream)
{
    return hipMemcpyAsync(dst, src, sizeBytes, hipMemcpyDeviceToDevice, stream);
}

hipError_t hipMemsetAsync(void *dst, int value, size_t sizeBytes, hipStream_t stream)
{
    const struct device *device;
    hipError_t error = find_device(&device);
    if (error || sizeBytes == 0)
        return error;
    return unless(plait_raw_fill(device->ctx, stream, dst, (unsigned char)value, sizeBytes) ==
                      PLAIT_OK,
                  hipErrorInvalidValue);
}

hipError_t hipMemset(void *dst, int value, size_t sizeBytes)
{
    return hipMemsetAsync(dst, value, sizeBytes, NULL);
}
