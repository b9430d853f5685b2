/* Handles, and the way of host vectors to a device and back. */
#include "handle.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 4, MOST_VECTORS = 2 };

struct iclblasContext {
    iclblasHandle_t next;
    pthread_mutex_t lock;
    plait_context *device, *host;
    /* Floats, kept from call to call: the vectors' copies, and room to gather a strided one. */
    plait_view copies[MOST_VECTORS], gathered;
};

/* A destroyed handle is refused, so a handle is looked up here before it is followed. */
static iclblasHandle_t open_handles;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;

static bool find_handle(iclblasHandle_t handle, bool remove)
{
    pthread_mutex_lock(&list_lock);
    iclblasHandle_t *link = &open_handles;
    while (*link && *link != handle)
        link = &(*link)->next;
    bool found = *link != NULL;
    if (found && remove)
        *link = (*link)->next;
    pthread_mutex_unlock(&list_lock);
    return found;
}

bool iclblas_is_open(iclblasHandle_t handle)
{
    return find_handle(handle, false);
}

iclblasStatus_t iclblas_status(plait_status status)
{
    return status == PLAIT_OK             ? ICLBLAS_STATUS_SUCCESS
           : status == PLAIT_ERR_ARGUMENT ? ICLBLAS_STATUS_INVALID_VALUE
                                          : ICLBLAS_STATUS_ERROR;
}

static plait_status open_device(plait_context **device)
{
    const char *chosen = getenv("PLAIT_DEVICE");
    if (chosen && *chosen)
        return plait_open(NULL, device);
    plait_status status = plait_open("opencl", device);
    return status == PLAIT_ERR_NO_DEVICE ? plait_open("cpu", device) : status;
}

iclblasStatus_t iclblasCreate(iclblasHandle_t *handle)
{
    if (!handle)
        return ICLBLAS_STATUS_INVALID_VALUE;
    iclblasHandle_t made = calloc(1, sizeof *made);
    if (!made)
        return ICLBLAS_STATUS_ERROR;
    if (plait_open("cpu", &made->host) != PLAIT_OK || open_device(&made->device) != PLAIT_OK) {
        plait_close(made->host);
        free(made);
        return ICLBLAS_STATUS_ERROR;
    }
    pthread_mutex_init(&made->lock, NULL);
    pthread_mutex_lock(&list_lock);
    made->next = open_handles;
    *handle = open_handles = made;
    pthread_mutex_unlock(&list_lock);
    return ICLBLAS_STATUS_SUCCESS;
}

iclblasStatus_t iclblasDestroy(iclblasHandle_t handle)
{
    if (!find_handle(handle, true))
        return ICLBLAS_STATUS_INVALID_VALUE;
    for (int v = 0; v < MOST_VECTORS; v++)
        plait_free(handle->device, &handle->copies[v]);
    plait_free(handle->host, &handle->gathered);
    plait_close(handle->device);
    plait_close(handle->host);
    pthread_mutex_destroy(&handle->lock);
    free(handle);
    return ICLBLAS_STATUS_SUCCESS;
}

/* Gives a contiguous vector like `model` in `buffer`, which grows if it must. */
static plait_status make_room(plait_context *ctx, plait_view *buffer, plait_view model,
                              plait_view *room)
{
    int64_t floats = model.length * (model.type == PLAIT_C32 ? 2 : 1);
    plait_status status = PLAIT_OK;
    if (buffer->length < floats) {
        plait_free(ctx, buffer);
        status = plait_alloc(ctx, PLAIT_F32, floats, buffer);
    }
    *room = plait_vector(buffer->memory, model.type, buffer->data, model.length);
    return status;
}

/* The gaps of a strided vector are not ours to touch: they may hold the other vector. */
static plait_status move(iclblasHandle_t handle, plait_view own, plait_view copy, bool back)
{
    plait_view dense = own;
    plait_status status = PLAIT_OK;
    if (own.inc != 1)
        status = make_room(handle->host, &handle->gathered, own, &dense);
    if (status == PLAIT_OK && own.inc != 1 && !back)
        status = plait_copy(handle->host, own, dense);
    if (status == PLAIT_OK)
        status = plait_transfer(handle->device, back ? copy : dense, back ? dense : copy);
    if (status == PLAIT_OK && own.inc != 1 && back)
        status = plait_copy(handle->host, dense, own);
    return status;
}

static bool is_vector(char role)
{
    return role != 's' && role != 'o';
}

static plait_status run_on_copies(iclblasHandle_t handle, const plait_kernel *kernel,
                                  const char *roles, const plait_view *args, int count)
{
    plait_view staged[MOST_ARGUMENTS] = {0}, *buffer = handle->copies;
    plait_status status = PLAIT_OK;
    for (int i = 0; i < count && status == PLAIT_OK; i++) {
        staged[i] = args[i];
        if (is_vector(roles[i]))
            status = make_room(handle->device, buffer++, args[i], &staged[i]);
        if (status == PLAIT_OK && strchr("ru", roles[i]))
            status = move(handle, args[i], staged[i], false);
    }
    if (status == PLAIT_OK)
        status = plait_run(handle->device, kernel, staged, count);
    for (int i = 0; i < count && status == PLAIT_OK; i++)
        if (strchr("wu", roles[i]))
            status = move(handle, args[i], staged[i], true);
    return status;
}

iclblasStatus_t iclblas_run(iclblasHandle_t handle, const char *name, const char *roles,
                            const plait_view *args)
{
    int count = (int)strlen(roles);
    for (int i = 0; i < count; i++) {
        if (!is_vector(roles[i]))
            continue;
        if (args[i].length == 0)
            return ICLBLAS_STATUS_SUCCESS;
        if (args[i].length < 0 || !args[i].data || args[i].inc == 0)
            return ICLBLAS_STATUS_INVALID_VALUE;
        if (args[i].inc < 0)
            return ICLBLAS_STATUS_NOT_SUPPORTED;
    }
    const plait_kernel *kernel = NULL;
    if (!iclblas_is_open(handle) || plait_find_kernel(name, &kernel) != PLAIT_OK)
        return ICLBLAS_STATUS_INVALID_VALUE;

    /* The CPU works in place, unless operands overlap: copies then give what a device gives. */
    pthread_mutex_lock(&handle->lock);
    bool in_place = plait_get_info(handle->device)->memory == PLAIT_HOST;
    plait_status status = in_place ? plait_run(handle->device, kernel, args, count) : PLAIT_OK;
    if (!in_place || status == PLAIT_ERR_OVERLAP)
        status = run_on_copies(handle, kernel, roles, args, count);
    pthread_mutex_unlock(&handle->lock);
    return iclblas_status(status);
}
