/* <plait/raw.h> on CUDA and HIP. Each call makes the device current by itself, as the scope of
 * pl_stream_enter belongs to the one thread that is using the context. */
#include "core/raw.h"
#include "gpu/backend.h"
#include "gpu/streams/device.h"

#define CALL(member, ...) STREAM_CALL(d->vendor, member, __VA_ARGS__)

static struct stream_device *device_of(void *gpu)
{
    return as_streams(((struct gpu *)gpu)->device);
}

/* HIP knows the legacy stream's own handle only from 6.2. */
static gpu_stream stream_of(void *queue)
{
    return queue == GPU_LEGACY_STREAM ? NULL : queue;
}

static plait_status leave(const struct stream_device *d, int previous, plait_status status)
{
    d->vendor->leave(previous);
    return status;
}

static plait_status allocate(void *gpu, size_t size, void **pointer)
{
    struct stream_device *d = device_of(gpu);
    int previous = d->vendor->enter(d);
    return leave(d, previous, CALL(allocate, pointer, size));
}

static plait_status release(void *gpu, void *pointer)
{
    struct stream_device *d = device_of(gpu);
    int previous = d->vendor->enter(d);
    return leave(d, previous, CALL(release, pointer));
}

/* HIP may be asked for the type only of an address that it knows. */
static bool on_device(void *gpu, const void *address)
{
    struct stream_device *d = device_of(gpu);
    unsigned what = GPU_POINTER_TYPE, type = 0;
    return d->vendor->inspect(d, (void *)address).kind != STREAM_UNKNOWN &&
           d->api->pointer_attributes(1, &what, &(void *){&type}, (void *)address) == GPU_SUCCESS &&
           type == d->device_memory_type;
}

static plait_status copy(void *gpu, void *queue, void *to, const void *from, size_t size)
{
    struct stream_device *d = device_of(gpu);
    int previous = d->vendor->enter(d);
    return leave(d, previous, d->vendor->copy(to, from, size, stream_of(queue)));
}

static plait_status fill(void *gpu, void *queue, void *to, unsigned char byte, size_t size)
{
    struct stream_device *d = device_of(gpu);
    int previous = d->vendor->enter(d);
    return leave(d, previous, CALL(fill, to, byte, size, stream_of(queue)));
}

static plait_status wait_for(void *gpu, void *queue)
{
    struct stream_device *d = device_of(gpu);
    int previous = d->vendor->enter(d);
    unsigned state = GPU_NOT_CAPTURING;
    plait_status status = CALL(is_capturing, stream_of(queue), &state);
    if (status == PLAIT_OK && state != GPU_NOT_CAPTURING)
        status = pl_fail(PLAIT_ERR_UNSUPPORTED, "cannot wait during the capture of a %s graph",
                         d->vendor->name);
    return leave(d, previous,
                 status == PLAIT_OK ? CALL(wait_for_stream, stream_of(queue)) : status);
}

static plait_status wait_all(void *gpu)
{
    struct stream_device *d = device_of(gpu);
    int previous = d->vendor->enter(d);
    return leave(d, previous,
                 pl_stream_check(d->vendor, d->api->wait_for_device(),
                                 STREAM_NAME(d->vendor, wait_for_device)));
}

static plait_status create_queue(void *gpu, void **queue)
{
    struct stream_device *d = device_of(gpu);
    int previous = d->vendor->enter(d);
    return leave(d, previous, CALL(create_stream, queue, 0));
}

static plait_status destroy_queue(void *gpu, void *queue)
{
    struct stream_device *d = device_of(gpu);
    int previous = d->vendor->enter(d);
    return leave(d, previous, CALL(destroy_stream, queue));
}

static plait_status current_hip_device(int *index)
{
    int count = 0;
    plait_status status = pl_stream_count(&pl_hip_vendor, &count);
    return status == PLAIT_OK ? pl_hip_vendor.current_device(index) : status;
}

#define SHARED_ENTRIES                                                                  \
    .alloc = allocate, .free = release, .copy = copy, .fill = fill, .wait = wait_for,   \
    .wait_all = wait_all, .create_queue = create_queue, .destroy_queue = destroy_queue, \
    .on_device = on_device

const struct pl_raw pl_cuda_raw = {SHARED_ENTRIES};
const struct pl_raw pl_hip_raw = {SHARED_ENTRIES, .current_device = current_hip_device};
