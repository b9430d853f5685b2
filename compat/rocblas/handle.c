/* Handles, statuses and the version. */
#include "handle.h"

#include <stdlib.h>
#include <string.h>

rocblas_status rb_status(plait_status status)
{
    switch (status) {
    case PLAIT_OK: return rocblas_status_success;
    case PLAIT_ERR_ARGUMENT: return rocblas_status_invalid_pointer;
    case PLAIT_ERR_OVERLAP: return rocblas_status_invalid_value;
    case PLAIT_ERR_MEMORY: return rocblas_status_memory_error;
    case PLAIT_ERR_UNSUPPORTED: return rocblas_status_not_implemented;
    default: return rocblas_status_internal_error;
    }
}

const char *rocblas_status_to_string(rocblas_status status)
{
    static const char *const names[] = {
        "rocblas_status_success",
        "rocblas_status_invalid_handle",
        "rocblas_status_not_implemented",
        "rocblas_status_invalid_pointer",
        "rocblas_status_invalid_size",
        "rocblas_status_memory_error",
        "rocblas_status_internal_error",
        "rocblas_status_perf_degraded",
        "rocblas_status_size_query_mismatch",
        "rocblas_status_size_increased",
        "rocblas_status_size_unchanged",
        "rocblas_status_invalid_value",
        "rocblas_status_continue",
        "rocblas_status_check_numerics_fail",
        "rocblas_status_excluded_from_build",
        "rocblas_status_arch_mismatch",
    };
    return (unsigned)status < sizeof names / sizeof *names ? names[status]
                                                           : "<undefined rocblas_status value>";
}

#define TEXT(x) #x
#define DOTTED(a, b, c, d) TEXT(a) "." TEXT(b) "." TEXT(c) "." TEXT(d)
static const char version[] = DOTTED(ROCBLAS_VERSION_MAJOR, ROCBLAS_VERSION_MINOR,
                                     ROCBLAS_VERSION_PATCH, ROCBLAS_VERSION_TWEAK);

rocblas_status rocblas_get_version_string(char *buf, size_t len)
{
    if (!buf)
        return rocblas_status_invalid_pointer;
    if (len < sizeof version)
        return rocblas_status_invalid_size;
    memcpy(buf, version, sizeof version);
    return rocblas_status_success;
}

rocblas_status rocblas_get_version_string_size(size_t *len)
{
    if (!len)
        return rocblas_status_invalid_pointer;
    *len = sizeof version;
    return rocblas_status_success;
}

rocblas_status rocblas_create_handle(rocblas_handle *handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    const struct device *device = plait_rocblas_device();
    if (!device)
        return rocblas_status_internal_error;
    rocblas_handle made = malloc(sizeof *made);
    if (!made)
        return rocblas_status_memory_error;
    *made = (struct _rocblas_handle){
        .device.memory = device->info->memory == PLAIT_HOST ? PLAIT_HOST : PLAIT_DEVICE_POINTER,
        .host.memory = PLAIT_HOST,
        .default_queue = device->info->native_queue,
        .atomics_mode = rocblas_atomics_allowed,
    };
    plait_status status = rb_open_beside(device, &made->device.ctx);
    if (status == PLAIT_OK)
        status = plait_open("cpu", &made->host.ctx);
    if (status == PLAIT_OK)
        *handle = made;
    else
        rocblas_destroy_handle(made);
    return rb_status(status);
}

rocblas_status rocblas_destroy_handle(rocblas_handle handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    plait_close(handle->device.ctx);
    plait_close(handle->host.ctx);
    free(handle);
    return rocblas_status_success;
}

static rocblas_status check_getter(rocblas_handle handle, const void *out)
{
    return !handle ? rocblas_status_invalid_handle
           : !out  ? rocblas_status_invalid_pointer
                   : rocblas_status_success;
}

rocblas_status rocblas_set_pointer_mode(rocblas_handle handle, rocblas_pointer_mode pointer_mode)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    handle->pointer_mode = pointer_mode;
    return rocblas_status_success;
}

rocblas_status rocblas_get_pointer_mode(rocblas_handle handle, rocblas_pointer_mode *pointer_mode)
{
    if (handle && pointer_mode)
        *pointer_mode = handle->pointer_mode;
    return check_getter(handle, pointer_mode);
}

rocblas_status rocblas_set_atomics_mode(rocblas_handle handle, rocblas_atomics_mode atomics_mode)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    handle->atomics_mode = atomics_mode;
    return rocblas_status_success;
}

rocblas_status rocblas_get_atomics_mode(rocblas_handle handle, rocblas_atomics_mode *atomics_mode)
{
    if (handle && atomics_mode)
        *atomics_mode = handle->atomics_mode;
    return check_getter(handle, atomics_mode);
}

rocblas_status rocblas_set_stream(rocblas_handle handle, hipStream_t stream)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    void *queue = stream ? stream : handle->default_queue;
    plait_status status =
        handle->device.memory == PLAIT_HOST ? PLAIT_OK : plait_set_queue(handle->device.ctx, queue);
    if (status == PLAIT_OK)
        handle->stream = stream;
    return status == PLAIT_ERR_ARGUMENT ? rocblas_status_invalid_value : rb_status(status);
}

rocblas_status rocblas_get_stream(rocblas_handle handle, hipStream_t *stream)
{
    if (handle && stream)
        *stream = handle->stream;
    return check_getter(handle, stream);
}

rocblas_status rocblas_start_device_memory_size_query(rocblas_handle handle)
{
    if (!handle)
        return rocblas_status_invalid_handle;
    if (handle->querying)
        return rocblas_status_size_query_mismatch;
    handle->querying = true;
    return rocblas_status_success;
}

/* Plait keeps its own scratch memory, so it asks for no workspace and uses none. */
rocblas_status rocblas_stop_device_memory_size_query(rocblas_handle handle, size_t *size)
{
    if (handle && !handle->querying)
        return rocblas_status_size_query_mismatch;
    if (handle && size) {
        *size = 0;
        handle->querying = false;
    }
    return check_getter(handle, size);
}

rocblas_status rocblas_set_workspace(rocblas_handle handle, void *addr, size_t size)
{
    (void)addr, (void)size;
    return handle ? rocblas_status_success : rocblas_status_invalid_handle;
}
