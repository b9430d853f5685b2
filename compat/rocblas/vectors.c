/* rocblas_set_vector and rocblas_get_vector, in their eight spellings. */
#include "driver.h"

#include <stdlib.h>

/* Copies n elements; the steps are in bytes. Gaps are never touched, as others may be using them.
 */
static bool copy_elements(const struct driver *driver, size_t n, size_t size, const char *from,
                          size_t from_step, char *to, size_t to_step, hipStream_t stream)
{
    if (from_step == size && to_step == size) {
        size *= n;
        n = 1;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < n; i++)
        ok = driver->copy(to + i * to_step, from + i * from_step, size, stream);
    return driver->wait(stream) && ok;
}

static rocblas_status copy_vector(bool to_device, int64_t n, int64_t size, const void *x,
                                  int64_t incx, void *y, int64_t incy, hipStream_t stream)
{
    if (n == 0)
        return rocblas_status_success;
    if (n < 0 || incx <= 0 || incy <= 0 || size <= 0 ||
        (incx > incy ? incx : incy) > INT64_MAX / n / size)
        return rocblas_status_invalid_size;
    if (!x || !y)
        return rocblas_status_invalid_pointer;
    const struct driver *device = plait_rocblas_driver(), *host = &rb_cpu_driver;
    if (!device)
        return rocblas_status_internal_error;

    bool ok;
    if (device != host && (to_device ? incx > 1 && incy == 1 : incx == 1 && incy > 1)) {
        /* Packing on the host makes one transfer of n. */
        char *packed = malloc(n * size);
        if (!packed)
            return rocblas_status_memory_error;
        ok =
            device->wait(stream) &&
            copy_elements(to_device ? host : device, n, size, x, incx * size, packed, size,
                          stream) &&
            copy_elements(to_device ? device : host, n, size, packed, size, y, incy * size, stream);
        free(packed);
    } else {
        ok = copy_elements(device, n, size, x, incx * size, y, incy * size, stream);
    }
    return ok ? rocblas_status_success : rocblas_status_internal_error;
}

#define DEFINE(name, async_name, integer, to_device)                                              \
    rocblas_status name(integer n, integer elem_size, const void *x, integer incx, void *y,       \
                        integer incy)                                                             \
    {                                                                                             \
        return copy_vector(to_device, n, elem_size, x, incx, y, incy, NULL);                      \
    }                                                                                             \
    rocblas_status async_name(integer n, integer elem_size, const void *x, integer incx, void *y, \
                              integer incy, hipStream_t stream)                                   \
    {                                                                                             \
        return copy_vector(to_device, n, elem_size, x, incx, y, incy, stream);                    \
    }

DEFINE(rocblas_set_vector, rocblas_set_vector_async, rocblas_int, true)
DEFINE(rocblas_get_vector, rocblas_get_vector_async, rocblas_int, false)
DEFINE(rocblas_set_vector_64, rocblas_set_vector_async_64, int64_t, true)
DEFINE(rocblas_get_vector_64, rocblas_get_vector_async_64, int64_t, false)
