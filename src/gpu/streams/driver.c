/* The driver of CUDA and HIP: streams, memory, copies, modules and launches.
 * Nothing that frees touches a stream of the caller's, which may be gone by then. */
#include "gpu/streams/device.h"

#include "core/kernel.h"

#include <string.h>

#define CALL(member, ...) STREAM_CALL(d->vendor, member, __VA_ARGS__)

struct stream_program {
    struct gpu_program base;
    gpu_module module;
    gpu_function function;
    _Alignas(16) char image[]; /* HIP does not copy it, and may read it at a launch */
};

static void *address(void *handle, int64_t offset)
{
    return (void *)((uintptr_t)handle + (uintptr_t)offset);
}

/* ---- Work that is under way ---- */

static uint64_t this_thread(void)
{
    static _Thread_local uint64_t serial;
    return serial ? serial : (serial = pl_serial());
}

static void leave_stream(struct stream_device *d)
{
    d->busy_elsewhere |= d->busy;
    d->busy = false;
}

/* The per-thread stream is another one in each thread, under one handle. */
static gpu_stream current_stream(struct stream_device *d)
{
    if (d->stream == GPU_PER_THREAD_STREAM && d->thread != this_thread()) {
        leave_stream(d);
        d->thread = this_thread();
    }
    return d->stream;
}

static void release_retired(struct stream_device *d)
{
    while (d->retired_count > 0)
        d->api->release(((void **)d->retired.data)[--d->retired_count]);
}

static plait_status drain(struct gpu_device *device)
{
    struct stream_device *d = as_streams(device);
    pl_stream_enter(d, true);
    unsigned error = d->api->wait_for_device();
    d->busy = d->busy_elsewhere = false; /* or the device is lost */
    release_retired(d);
    return pl_stream_leave(
        d, pl_stream_check(d->vendor, error, STREAM_NAME(d->vendor, wait_for_device)));
}

/* Waits for the stream, which is not being captured, and then frees what was retired. */
static plait_status finish(struct stream_device *d)
{
    pl_stream_enter(d, true);
    plait_status status = CALL(wait_for_stream, current_stream(d));
    d->busy &= status != PLAIT_OK;
    if (status == PLAIT_OK && d->retired_count > 0 && d->busy_elsewhere)
        status = drain(&d->base);
    else if (status == PLAIT_OK)
        release_retired(d);
    return pl_stream_leave(d, status);
}

/* The stream, for work that is about to be queued on it. A free that still owes a wait gets it now
 * that the stream is known to be alive; if that fails, so does the work. */
static gpu_stream start_work(struct stream_device *d)
{
    if (d->retired_count > 0 && !pl_stream_capturing(&d->base))
        finish(d);
    gpu_stream stream = current_stream(d);
    d->busy = true;
    return stream;
}

/* ---- Streams ---- */

static void hold(struct gpu_device *device)
{
    as_streams(device)->scope.depth++;
}

static void let_go(struct gpu_device *device)
{
    pl_stream_leave(as_streams(device), PLAIT_OK);
}

/* A handle is used again once its stream is destroyed, even while that has work left, so the number
 * is the driver's own where it has one. Asking for that would ruin a capture of the stream. */
static uint64_t number_queue(struct gpu_device *device, void *queue)
{
    const uint64_t of_thread = (uint64_t)1 << 63, of_driver = (uint64_t)1 << 62;
    struct stream_device *d = as_streams(device);
    if (!queue || queue == GPU_LEGACY_STREAM)
        return 0;
    if (queue == GPU_PER_THREAD_STREAM)
        return of_thread | this_thread();
    if (!d->api->stream_id)
        return (uintptr_t)queue;
    unsigned state = GPU_NOT_CAPTURING;
    unsigned long long id = 0;
    pl_stream_enter(d, true);
    bool known = d->api->is_capturing(queue, &state) == GPU_SUCCESS && state == GPU_NOT_CAPTURING &&
                 d->api->stream_id(queue, &id) == GPU_SUCCESS;
    pl_stream_leave(d, PLAIT_OK);
    return known ? of_driver | id : (uintptr_t)queue;
}

static plait_status set_queue(struct gpu_device *device, void *queue, bool is_same)
{
    struct stream_device *d = as_streams(device);
    if (!is_same)
        leave_stream(d);
    device->info.native_queue = queue;
    d->stream = queue == GPU_LEGACY_STREAM ? NULL : queue; /* HIP knows that name from 6.2 */
    device->can_capture = d->stream != NULL;
    device->queue_follows_thread = queue == GPU_PER_THREAD_STREAM;
    return PLAIT_OK;
}

/* The vendor would refuse too, but would ruin the caller's graph in doing so. */
static plait_status outside_capture(struct stream_device *d, const char *what)
{
    if (pl_stream_capturing(&d->base))
        return pl_fail(PLAIT_ERR_UNSUPPORTED, "cannot %s during the capture of a %s graph", what,
                       d->vendor->name);
    return PLAIT_OK;
}

static plait_status wait_for_queue(struct gpu_device *device)
{
    struct stream_device *d = as_streams(device);
    pl_stream_enter(d, false);
    plait_status status = outside_capture(d, "wait");
    return pl_stream_leave(d, status == PLAIT_OK ? finish(d) : status);
}

/* ---- Memory ---- */

static plait_status allocate(struct gpu_device *device, size_t size, bool zeroed, void **handle)
{
    struct stream_device *d = as_streams(device);
    pl_stream_enter(d, true);
    gpu_address memory = NULL;
    size = size ? size : 1;
    plait_status status = CALL(allocate, &memory, size);
    if (status == PLAIT_ERR_MEMORY && d->retired_count > 0 && drain(device) == PLAIT_OK)
        status = CALL(allocate, &memory, size);
    if (status != PLAIT_OK)
        return pl_stream_leave(d, status);
    if (zeroed)
        status = CALL(fill, memory, 0, size, d->side);
    if (zeroed && status == PLAIT_OK)
        status = CALL(wait_for_stream, d->side);
    if (status == PLAIT_OK)
        *handle = memory;
    else
        d->api->release(memory);
    return pl_stream_leave(d, status);
}

/* CUDA's free need not wait for the work that uses the memory. Waiting for the whole device here
 * would ruin a capture, and the caller's stream cannot be asked about one. So while work may be
 * under way the memory is retired, until the stream is next used or the context is closed. */
static void release(struct gpu_device *device, void *handle)
{
    struct stream_device *d = as_streams(device);
    if (!handle)
        return;
    pl_stream_enter(d, true);
    bool is_safe = d->vendor->free_waits || !(d->busy || d->busy_elsewhere);
    if (!is_safe && pl_reserve(&d->retired, (d->retired_count + 1) * sizeof handle) == PLAIT_OK) {
        ((void **)d->retired.data)[d->retired_count++] = handle;
        if (!d->stream && !d->busy_elsewhere && !pl_stream_capturing(device))
            finish(d);
    } else {
        if (!is_safe)
            drain(device);
        d->api->release(handle);
    }
    pl_stream_leave(d, PLAIT_OK);
}

/* A view may span allocations (mapped side by side, or a batch with a far stride), so only its two
 * ends are judged. One query does for both in the usual case. */
static const char *refuse(struct gpu_device *device, struct gpu_buffer buffer, int64_t low,
                          int64_t high)
{
    struct stream_device *d = as_streams(device);
    const struct stream_vendor *vendor = d->vendor;
    if (buffer.memory != PLAIT_DEVICE_POINTER)
        return vendor->refusals.cl_mem;
    if (high <= low)
        return NULL;
    struct stream_range first = vendor->inspect(d, address(buffer.handle, low));
    /* What is allocated during a capture has no memory behind it until the graph runs. */
    if (first.kind == STREAM_UNKNOWN)
        return d->reaches_pageable || (device->can_capture && pl_stream_capturing(device))
                   ? NULL
                   : vendor->refusals.unknown;
    if (first.kind == STREAM_FOREIGN)
        return vendor->refusals.foreign;
    void *last = address(buffer.handle, high - 1);
    return (uintptr_t)last < first.end || vendor->inspect(d, last).kind == STREAM_USABLE
               ? NULL
               : vendor->refusals.overrun;
}

/* Even from the host it waits: that memory may be pinned, and then it has not been read yet. */
static plait_status copy_and_wait(struct stream_device *d, void *to, const void *from, size_t size,
                                  const char *what)
{
    pl_stream_enter(d, true);
    plait_status status = outside_capture(d, what);
    if (status == PLAIT_OK)
        status = d->vendor->copy(to, from, size, start_work(d));
    return pl_stream_leave(d, status == PLAIT_OK ? finish(d) : status);
}

static plait_status upload(struct gpu_device *device, struct gpu_buffer to, int64_t offset,
                           const void *from, size_t size)
{
    return copy_and_wait(as_streams(device), address(to.handle, offset), from, size,
                         "copy from the host");
}

static plait_status download(struct gpu_device *device, void *to, struct gpu_buffer from,
                             int64_t offset, size_t size)
{
    return copy_and_wait(as_streams(device), to, address(from.handle, offset), size,
                         "copy to the host");
}

static plait_status copy(struct gpu_device *device, struct gpu_buffer to, int64_t to_offset,
                         struct gpu_buffer from, int64_t from_offset, size_t size)
{
    struct stream_device *d = as_streams(device);
    void *target = address(to.handle, to_offset), *source = address(from.handle, from_offset);
    if (size == 0 || target == source)
        return PLAIT_OK;
    pl_stream_enter(d, false);
    return pl_stream_leave(d, d->vendor->copy(target, source, size, start_work(d)));
}

/* ---- Mailboxes ---- */

static void free_mailbox(struct gpu_device *device, struct gpu_mailbox *box)
{
    struct stream_device *d = as_streams(device);
    pl_stream_enter(d, true);
    if (box->event) {
        d->api->wait_for_event(box->event);
        d->api->destroy_event(box->event);
    }
    if (box->host)
        d->api->release_host(box->host);
    *box = (struct gpu_mailbox){0};
    pl_stream_leave(d, PLAIT_OK);
}

static plait_status create_mailbox(struct gpu_device *device, size_t size, struct gpu_mailbox *box)
{
    struct stream_device *d = as_streams(device);
    pl_stream_enter(d, true);
    *box = (struct gpu_mailbox){0};
    plait_status status = CALL(allocate_host, &box->host, size ? size : 1, d->vendor->host_flags);
    if (status == PLAIT_OK)
        status = CALL(map_host, &box->mapped, box->host, 0);
    if (status == PLAIT_OK)
        status = CALL(create_event, &box->event, GPU_NO_TIMING);
    if (status != PLAIT_OK)
        free_mailbox(device, box);
    return pl_stream_leave(d, status);
}

static plait_status post(struct gpu_device *device, struct gpu_mailbox *box, struct gpu_buffer from,
                         int64_t offset, size_t size)
{
    struct stream_device *d = as_streams(device);
    pl_stream_enter(d, true);
    /* An event recorded in a graph cannot be asked about. */
    plait_status status = outside_capture(d, "start a read-back");
    if (status != PLAIT_OK)
        return pl_stream_leave(d, status);
    gpu_stream stream = start_work(d);
    /* An earlier copy, on another stream, must not land after this one. */
    status = CALL(follow_event, stream, box->event, 0);
    if (status == PLAIT_OK && size > 0)
        status = d->vendor->copy(box->host, address(from.handle, offset), size, stream);
    if (status == PLAIT_OK)
        status = CALL(record_event, box->event, stream);
    if (status != PLAIT_OK) /* no event marks the end of a copy that may be queued */
        d->api->wait_for_stream(stream);
    return pl_stream_leave(d, status);
}

static plait_status collect(struct gpu_device *device, struct gpu_mailbox *box, bool wait,
                            bool *arrived)
{
    struct stream_device *d = as_streams(device);
    *arrived = false;
    pl_stream_enter(d, true);
    plait_status status = wait ? outside_capture(d, "wait") : PLAIT_OK;
    if (status != PLAIT_OK)
        return pl_stream_leave(d, status);
    unsigned error = (wait ? d->api->wait_for_event : d->api->query_event)(box->event);
    *arrived = error == GPU_SUCCESS;
    if (error != GPU_NOT_READY)
        status = pl_stream_check(d->vendor, error,
                                 wait ? STREAM_NAME(d->vendor, wait_for_event)
                                      : STREAM_NAME(d->vendor, query_event));
    return pl_stream_leave(d, status);
}

/* ---- Programs ---- */

static plait_status load(struct gpu_device *device, struct gpu_binary binary, const char *name,
                         struct gpu_program **program)
{
    struct stream_device *d = as_streams(device);
    struct stream_program *p = calloc(1, sizeof *p + binary.size);
    if (!p)
        return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
    memcpy(p->image, binary.data, binary.size);
    pl_stream_enter(d, true);
    plait_status status = CALL(load_module, &p->module, p->image);
    bool is_loaded = status == PLAIT_OK; /* HIP may set the handle before it fails */
    if (status == PLAIT_OK)
        status = CALL(get_function, &p->function, p->module, name);
    if (status == PLAIT_OK)
        status = CALL(function_attribute, &p->base.max_group, GPU_FUNCTION_GROUP, p->function);
    if (status == PLAIT_OK) {
        *program = &p->base;
    } else {
        if (is_loaded)
            d->api->unload_module(p->module);
        free(p);
    }
    return pl_stream_leave(d, status);
}

static plait_status build(struct gpu_device *device, const char *source, const char *name,
                          struct gpu_program **program, struct pl_cache_entry *entry)
{
    char *image = NULL;
    size_t size = 0;
    plait_status status = pl_rtc_compile(&as_streams(device)->compiler, source, &image, &size);
    struct gpu_binary binary = {image, size};
    if (status == PLAIT_OK)
        status = load(device, binary, name, program);
    if (status == PLAIT_OK)
        pl_cache_store(entry, binary.data, binary.size);
    free(image);
    return status;
}

static void unload(struct gpu_device *device, struct gpu_program *program)
{
    struct stream_device *d = as_streams(device);
    pl_stream_enter(d, true);
    d->api->wait_for_device();
    d->api->unload_module(((struct stream_program *)program)->module);
    pl_stream_leave(d, PLAIT_OK);
    free(program);
}

static plait_status launch_kernel(struct gpu_device *device, struct gpu_program *program,
                                  const struct gpu_launch *launch)
{
    struct stream_device *d = as_streams(device);
    void *values[GPU_MAX_ARGUMENTS + 1];
    for (int i = 0; i < launch->argument_count; i++)
        values[i] = (void *)&launch->arguments[i].buffer.handle;
    values[launch->argument_count] = (void *)launch->params;

    pl_stream_enter(d, false);
    gpu_stream stream = start_work(d);
    return pl_stream_leave(d, CALL(launch, ((struct stream_program *)program)->function,
                                   (unsigned)launch->groups[0], (unsigned)launch->groups[1], 1,
                                   (unsigned)launch->group_size, 1, 1, 0, stream, values, NULL));
}

/* ---- The tables ---- */

static plait_status count_cuda(int *count)
{
    return pl_stream_count(&pl_cuda_vendor, count);
}

static plait_status open_cuda(int index, void *queue, struct gpu_device **device)
{
    (void)queue;
    return pl_stream_open(&pl_cuda_vendor, index, device);
}

static plait_status count_hip(int *count)
{
    return pl_stream_count(&pl_hip_vendor, count);
}

static plait_status open_hip(int index, void *queue, struct gpu_device **device)
{
    (void)queue;
    return pl_stream_open(&pl_hip_vendor, index, device);
}

#define SHARED_ENTRIES                                                                            \
    .close = pl_stream_close, .hold = hold, .let_go = let_go, .number_queue = number_queue,       \
    .set_queue = set_queue, .wait = wait_for_queue, .drain = drain,                               \
    .capturing = pl_stream_capturing, .alloc = allocate, .free = release, .refuse = refuse,       \
    .upload = upload, .download = download, .copy = copy, .mailbox_create = create_mailbox,       \
    .mailbox_free = free_mailbox, .post = post, .collect = collect, .build = build, .load = load, \
    .unload = unload, .launch = launch_kernel

const struct gpu_driver pl_cuda_driver = {&pl_cuda_dialect, count_cuda, open_cuda, SHARED_ENTRIES};
const struct gpu_driver pl_hip_driver = {&pl_hip_dialect, count_hip, open_hip, SHARED_ENTRIES};
