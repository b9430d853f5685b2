/* rocblas_set_vector and rocblas_get_vector, in their eight spellings. */
#include "device.h"

#include <stdlib.h>
#include <string.h>

/* Queues copies of n elements; the steps are in bytes. Gaps are never touched, as others may be
 * using them. */
static bool queue_elements(const plait_context *ctx, size_t n, size_t size, const char *from,
                           size_t from_step, char *to, size_t to_step, hipStream_t stream)
{
    if (from_step == size && to_step == size) {
        size *= n;
        n = 1;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < n; i++)
        ok = plait_raw_copy(ctx, stream, to + i * to_step, from + i * from_step, size) == PLAIT_OK;
    return ok;
}

/* With gaps on the host's side only, packing there makes one transfer of n. */
static rocblas_status copy_packed(const plait_context *ctx, bool to_device, size_t n, size_t size,
                                  const char *from, char *to, size_t host_step, hipStream_t stream)
{
    char *packed = malloc(n * size);
    if (!packed)
        return rocblas_status_memory_error;
    bool ok = plait_raw_wait(ctx, stream) == PLAIT_OK;
    for (size_t i = 0; ok && to_device && i < n; i++)
        memcpy(packed + i * size, from + i * host_step, size);
    ok = ok &&
         plait_raw_copy(ctx, stream, to_device ? to : packed, to_device ? packed : from,
                        n * size) == PLAIT_OK &&
         plait_raw_wait(ctx, stream) == PLAIT_OK;
    for (size_t i = 0; ok && !to_device && i < n; i++)
        memcpy(to + i * host_step, packed + i * size, size);
    free(packed);
    return ok ? rocblas_status_success : rocblas_status_internal_error;
}

static rocblas_status copy_vector(bool to_device, int64_t n, int64_t size, const void *x,
                                  int64_t incx, void *y, int64_t incy, bool is_async,
                                  hipStream_t stream)
{
    if (n == 0)
        return rocblas_status_success;
    if (n < 0 || incx <= 0 || incy <= 0 || size <= 0 ||
        (incx > incy ? incx : incy) > INT64_MAX / n / size)
        return rocblas_status_invalid_size;
    if (!x || !y)
        return rocblas_status_invalid_pointer;
    const struct device *device = plait_rocblas_device();
    if (!device)
        return rocblas_status_internal_error;
    int64_t host_inc = to_device ? incx : incy, device_inc = to_device ? incy : incx;
    if (device->info->memory != PLAIT_HOST && host_inc > 1 && device_inc == 1)
        return copy_packed(device->ctx, to_device, n, size, x, y, host_inc * size, stream);

    bool ok = queue_elements(device->ctx, n, size, x, incx * size, y, incy * size, stream);
    /* Only HIP's own runtime is sure to be done with pageable memory when a program expects it. */
    if (!is_async || strcmp(device->info->backend, "hip") != 0)
        ok &= plait_raw_wait(device->ctx, stream) == PLAIT_OK;
    return ok ? rocblas_status_success : rocblas_status_internal_error;
}

#define DEFINE(name, async_name, integer, to_device)                                              \
    rocblas_status name(integer n, integer elem_size, const void *x, integer incx, void *y,       \
                        integer incy)                                                             \
    {                                                                                             \
        return copy_vector(to_device, n, elem_size, x, incx, y, incy, false, NULL);               \
    }                                                                                             \
    rocblas_status async_name(integer n, integer elem_size, const void *x, integer incx, void *y, \
                              integer incy, hipStream_t stream)                                   \
    {                                                                                             \
        return copy_vector(to_device, n, elem_size, x, incx, y, incy, true, stream);              \
    }

DEFINE(rocblas_set_vector, rocblas_set_vector_async, rocblas_int, true)
DEFINE(rocblas_get_vector, rocblas_get_vector_async, rocblas_int, false)
DEFINE(rocblas_set_vector_64, rocblas_set_vector_async_64, int64_t, true)
DEFINE(rocblas_get_vector_64, rocblas_get_vector_async_64, int64_t, false)
