/* The OpenCL driver: contexts, queues, memory and copies. */
#include "gpu/opencl/program.h"

#include <stdlib.h>

struct opencl_marker {
    cl_event event;
    struct opencl_marker *next;
};

/* ---- Queues ---- */

static plait_status inspect_queue(cl_command_queue queue, cl_context *context, cl_device_id *id)
{
    if (!queue)
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'queue' is NULL");
    cl_ulong properties = 0;
    if (pl_cl.clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), context, NULL) ||
        pl_cl.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), id, NULL) ||
        pl_cl.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                    NULL))
        return pl_fail(PLAIT_ERR_ARGUMENT, "argument 'queue' is not a cl_command_queue");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return pl_fail(PLAIT_ERR_ARGUMENT,
                       "argument 'queue' is an out-of-order queue; an in-order one is needed");
    return PLAIT_OK;
}

/* Forgets the markers that were reached, or else all of them. */
static void drop_markers(struct opencl_device *device, bool all)
{
    for (struct opencl_marker **link = &device->markers, *marker; (marker = *link);) {
        if (all || pl_opencl_progress(marker->event) <= CL_COMPLETE) {
            *link = marker->next;
            pl_cl.clReleaseEvent(marker->event);
            free(marker);
        } else {
            link = &marker->next;
        }
    }
}

/* Marks the end of the current queue's work, so that drain can wait for it without the queue. */
static plait_status mark_queue(struct opencl_device *device)
{
    drop_markers(device, false);
    struct opencl_marker *marker = malloc(sizeof *marker);
    if (!marker)
        return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
    plait_status status =
        CL_CALL(clEnqueueMarkerWithWaitList, device->queue, 0, NULL, &marker->event);
    if (status != PLAIT_OK) {
        free(marker);
        return status;
    }
    marker->next = device->markers;
    device->markers = marker;
    return CL_CALL(clFlush, device->queue);
}

/* A queue that was released lives, and so keeps its handle, until its work is done. */
static uint64_t opencl_number_queue(struct gpu_device *device, void *queue)
{
    (void)device;
    return (uintptr_t)queue;
}

static plait_status opencl_set_queue(struct gpu_device *device, void *queue, bool is_same)
{
    struct opencl_device *d = as_opencl(device);
    (void)is_same;
    if (queue == d->queue)
        return PLAIT_OK;
    cl_context context = NULL;
    cl_device_id id = NULL;
    plait_status status = inspect_queue(queue, &context, &id);
    if (status == PLAIT_OK && (context != d->context || id != d->id))
        status = pl_fail(PLAIT_ERR_ARGUMENT,
                         "argument 'queue' belongs to another OpenCL context or device");
    if (status == PLAIT_OK)
        status = mark_queue(d);
    if (status == PLAIT_OK)
        status = CL_CALL(clRetainCommandQueue, queue);
    if (status != PLAIT_OK)
        return status;
    pl_cl.clReleaseCommandQueue(d->queue);
    device->info.native_queue = d->queue = queue;
    return PLAIT_OK;
}

/* Follows each wait: it is then that a new program is found to have run. */
static plait_status waited(struct gpu_device *device, plait_status status)
{
    if (status == PLAIT_OK)
        pl_opencl_save(as_opencl(device));
    return status;
}

static plait_status opencl_wait(struct gpu_device *device)
{
    return waited(device, CL_CALL(clFinish, as_opencl(device)->queue));
}

static plait_status opencl_drain(struct gpu_device *device)
{
    struct opencl_device *d = as_opencl(device);
    cl_int error = CL_SUCCESS;
    for (const struct opencl_marker *marker = d->markers; marker; marker = marker->next) {
        cl_int outcome = pl_cl.clWaitForEvents(1, &marker->event);
        error = error ? error : outcome;
    }
    drop_markers(d, true);
    plait_status status = opencl_wait(device);
    return status != PLAIT_OK ? status : pl_opencl_check(error, "clWaitForEvents");
}

static bool opencl_capturing(struct gpu_device *device)
{
    (void)device;
    return false;
}

/* ---- Devices ---- */

static void opencl_close(struct gpu_device *device)
{
    struct opencl_device *d = as_opencl(device);
    drop_markers(d, true);
    if (d->queue)
        pl_cl.clReleaseCommandQueue(d->queue);
    if (d->context)
        pl_cl.clReleaseContext(d->context);
    free(d->targets);
    free(d);
}

static plait_status adopt_queue(struct opencl_device *device, cl_command_queue queue)
{
    cl_context context = NULL;
    plait_status status = pl_opencl_load();
    if (status == PLAIT_OK)
        status = inspect_queue(queue, &context, &device->id);
    if (status == PLAIT_OK)
        status = CL_CALL(clRetainContext, context);
    if (status != PLAIT_OK)
        return status;
    device->context = context;
    status = CL_CALL(clRetainCommandQueue, queue);
    if (status == PLAIT_OK)
        device->queue = queue;
    return status;
}

static plait_status create_queue(struct opencl_device *device, int index)
{
    cl_platform_id platform = NULL;
    plait_status status = pl_opencl_find(index, &device->id);
    if (status == PLAIT_OK)
        status = CL_CALL(clGetDeviceInfo, device->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id),
                         &platform, NULL);
    if (status != PLAIT_OK)
        return status;
    const intptr_t properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)platform, 0};
    cl_int error = CL_SUCCESS;
    device->context = pl_cl.clCreateContext(properties, 1, &device->id, NULL, NULL, &error);
    if (error != CL_SUCCESS)
        return pl_opencl_check(error, "clCreateContext");
    device->queue = pl_cl.clCreateCommandQueue(device->context, device->id, 0, &error);
    return pl_opencl_check(error, "clCreateCommandQueue");
}

static plait_status opencl_open(int index, void *queue, struct gpu_device **device)
{
    struct opencl_device *d = calloc(1, sizeof *d);
    if (!d)
        return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
    plait_status status = queue ? adopt_queue(d, queue) : create_queue(d, index);
    if (status == PLAIT_OK)
        status = pl_opencl_describe(d);
    if (status != PLAIT_OK) {
        opencl_close(&d->base);
        return status;
    }
    d->base.may_compile_late = true;
    d->base.info.native_context = d->context;
    d->base.info.native_queue = d->queue;
    *device = &d->base;
    return PLAIT_OK;
}

/* ---- Memory ---- */

static plait_status opencl_alloc(struct gpu_device *device, size_t size, bool zeroed, void **handle)
{
    size = size ? size : 1;
    /* Zeros come with the buffer, since a fill would be ordered on one queue only. */
    void *zeros = zeroed ? calloc(size, 1) : NULL;
    if (zeroed && !zeros)
        return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
    cl_ulong flags = CL_MEM_READ_WRITE | (zeroed ? CL_MEM_COPY_HOST_PTR : 0);
    cl_int error = CL_SUCCESS;
    cl_mem memory = pl_cl.clCreateBuffer(as_opencl(device)->context, flags, size, zeros, &error);
    free(zeros);
    if (error == CL_SUCCESS)
        *handle = memory;
    plait_status status = pl_opencl_check(error, "clCreateBuffer");
    return error == CL_OUT_OF_RESOURCES ? PLAIT_ERR_MEMORY : status;
}

static void opencl_free(struct gpu_device *device, void *handle)
{
    (void)device;
    if (handle)
        pl_cl.clReleaseMemObject(handle);
}

static const char *opencl_refuse(struct gpu_device *device, struct gpu_buffer buffer, int64_t low,
                                 int64_t high)
{
    if (buffer.memory != PLAIT_CL_MEM)
        return device->info.has_pointers ? NULL : "is a device pointer, but the device has no SVM";
    cl_context context = NULL;
    size_t size = 0;
    cl_int error =
        pl_cl.clGetMemObjectInfo(buffer.handle, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    if (!error)
        error = pl_cl.clGetMemObjectInfo(buffer.handle, CL_MEM_SIZE, sizeof size, &size, NULL);
    if (error)
        return is_exhausted(error) ? NULL : "is not a cl_mem";
    if (context != as_opencl(device)->context)
        return "belongs to another OpenCL context";
    if (low < 0)
        return "reaches before the start of its cl_mem";
    return high > (int64_t)size ? "reaches past the end of its cl_mem" : NULL;
}

static plait_status opencl_upload(struct gpu_device *device, struct gpu_buffer to, int64_t offset,
                                  const void *from, size_t size)
{
    cl_command_queue queue = as_opencl(device)->queue;
    if (size == 0)
        return PLAIT_OK;
    if (to.memory == PLAIT_CL_MEM)
        return CL_CALL(clEnqueueWriteBuffer, queue, to.handle, true, (size_t)offset, size, from, 0,
                       NULL, NULL);
    return SVM_CALL(clEnqueueSVMMemcpy, queue, true, (char *)to.handle + offset, from, size, 0,
                    NULL, NULL);
}

/* Blocks unless it is to give an event. */
static plait_status enqueue_read(struct gpu_device *device, void *to, struct gpu_buffer from,
                                 int64_t offset, size_t size, cl_event *event)
{
    cl_command_queue queue = as_opencl(device)->queue;
    if (size == 0)
        return PLAIT_OK;
    if (from.memory == PLAIT_CL_MEM)
        return CL_CALL(clEnqueueReadBuffer, queue, from.handle, !event, (size_t)offset, size, to, 0,
                       NULL, event);
    return SVM_CALL(clEnqueueSVMMemcpy, queue, !event, to, (char *)from.handle + offset, size, 0,
                    NULL, event);
}

static plait_status opencl_download(struct gpu_device *device, void *to, struct gpu_buffer from,
                                    int64_t offset, size_t size)
{
    return waited(device, enqueue_read(device, to, from, offset, size, NULL));
}

static plait_status opencl_copy(struct gpu_device *device, struct gpu_buffer to, int64_t to_offset,
                                struct gpu_buffer from, int64_t from_offset, size_t size)
{
    cl_command_queue queue = as_opencl(device)->queue;
    if (size == 0 || (to.handle == from.handle && to_offset == from_offset))
        return PLAIT_OK;
    if (to.memory == PLAIT_CL_MEM && from.memory == PLAIT_CL_MEM)
        return CL_CALL(clEnqueueCopyBuffer, queue, from.handle, to.handle, (size_t)from_offset,
                       (size_t)to_offset, size, 0, NULL, NULL);
    if (to.memory == from.memory)
        return SVM_CALL(clEnqueueSVMMemcpy, queue, false, (char *)to.handle + to_offset,
                        (char *)from.handle + from_offset, size, 0, NULL, NULL);

    /* No command copies between a cl_mem and coarse-grained SVM. */
    void *staged = malloc(size);
    if (!staged)
        return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
    plait_status status = opencl_download(device, staged, from, from_offset, size);
    if (status == PLAIT_OK)
        status = opencl_upload(device, to, to_offset, staged, size);
    free(staged);
    return status;
}

/* ---- Mailboxes ---- */

static plait_status opencl_mailbox_create(struct gpu_device *device, size_t size,
                                          struct gpu_mailbox *box)
{
    (void)device;
    *box = (struct gpu_mailbox){.host = malloc(size ? size : 1)};
    return box->host ? PLAIT_OK : pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
}

static void opencl_mailbox_free(struct gpu_device *device, struct gpu_mailbox *box)
{
    (void)device;
    cl_event event = box->event;
    if (event) {
        pl_cl.clWaitForEvents(1, &event);
        pl_cl.clReleaseEvent(event);
    }
    free(box->host);
    *box = (struct gpu_mailbox){0};
}

static plait_status opencl_post(struct gpu_device *device, struct gpu_mailbox *box,
                                struct gpu_buffer from, int64_t offset, size_t size)
{
    cl_command_queue queue = as_opencl(device)->queue;
    cl_event earlier = box->event, event = NULL;
    plait_status status = PLAIT_OK;
    /* A copy that is under way on a queue that was left must not land after this one. */
    if (earlier && as_opencl(device)->markers && pl_opencl_progress(earlier) > CL_COMPLETE)
        status = CL_CALL(clEnqueueMarkerWithWaitList, queue, 1, &earlier, NULL);
    if (status == PLAIT_OK)
        status = enqueue_read(device, box->host, from, offset, size, &event);
    if (!event)
        return status;
    if (earlier)
        pl_cl.clReleaseEvent(earlier);
    box->event = event;
    return CL_CALL(clFlush, queue);
}

static plait_status opencl_collect(struct gpu_device *device, struct gpu_mailbox *box, bool wait,
                                   bool *arrived)
{
    cl_event event = box->event;
    if (event && wait) {
        plait_status status = waited(device, CL_CALL(clWaitForEvents, 1, &event));
        *arrived = status == PLAIT_OK;
        return status;
    }
    cl_int progress = event ? pl_opencl_progress(event) : CL_COMPLETE;
    *arrived = progress == CL_COMPLETE;
    return progress < CL_COMPLETE ? pl_opencl_check(progress, "the copy to the host") : PLAIT_OK;
}

const struct gpu_driver pl_opencl_driver = {
    .dialect = &pl_opencl_dialect,
    .count = pl_opencl_count,
    .open = opencl_open,
    .close = opencl_close,
    .number_queue = opencl_number_queue,
    .set_queue = opencl_set_queue,
    .wait = opencl_wait,
    .drain = opencl_drain,
    .capturing = opencl_capturing,
    .alloc = opencl_alloc,
    .free = opencl_free,
    .refuse = opencl_refuse,
    .upload = opencl_upload,
    .download = opencl_download,
    .copy = opencl_copy,
    .mailbox_create = opencl_mailbox_create,
    .mailbox_free = opencl_mailbox_free,
    .post = opencl_post,
    .collect = opencl_collect,
    .build = pl_opencl_build,
    .load = pl_opencl_load_binary,
    .unload = pl_opencl_unload,
    .launch = pl_opencl_launch,
};
