/* <plait/raw.h> on the CPU: its memory is the host's, and every call has finished on return. */
#include "core/raw.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static plait_status allocate(void *device, size_t size, void **pointer)
{
    (void)device;
    return posix_memalign(pointer, 256, size) == 0 ? PLAIT_OK : pl_out_of_memory();
}

static plait_status release(void *device, void *pointer)
{
    (void)device;
    free(pointer);
    return PLAIT_OK;
}

static plait_status copy(void *device, void *queue, void *to, const void *from, size_t size)
{
    (void)device, (void)queue;
    memmove(to, from, size);
    return PLAIT_OK;
}

static plait_status fill(void *device, void *queue, void *to, unsigned char byte, size_t size)
{
    (void)device, (void)queue;
    memset(to, byte, size);
    return PLAIT_OK;
}

static plait_status done_with(void *device, void *queue)
{
    (void)device, (void)queue;
    return PLAIT_OK;
}

static plait_status wait_all(void *device)
{
    return done_with(device, NULL);
}

static plait_status create_queue(void *device, void **queue)
{
    static max_align_t only_queue;
    (void)device;
    *queue = &only_queue;
    return PLAIT_OK;
}

const struct pl_raw pl_cpu_raw = {
    .alloc = allocate,
    .free = release,
    .copy = copy,
    .fill = fill,
    .wait = done_with,
    .wait_all = wait_all,
    .create_queue = create_queue,
    .destroy_queue = done_with,
};
