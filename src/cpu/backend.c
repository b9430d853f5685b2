/* The CPU behind the device interface. Calls run at once, so there is never anything to wait for.
 */
#include "base/error.h"
#include "cpu/blocked.h"
#include "cpu/engine.h"
#include "cpu/machine.h"
#include "cpu/memory.h"
#include "cpu/pass.h"
#include "cpu/scan.h"
#include "cpu/threads.h"

#include <stdlib.h>

static plait_status count_devices(int *count)
{
    *count = 1;
    return PLAIT_OK;
}

static plait_status open_device(int index, void *queue, void **device)
{
    (void)queue;
    if (index != 0)
        return pl_fail(PLAIT_ERR_NO_DEVICE, "there is no device cpu:%d; the CPU is 'cpu'", index);
    struct pl_cpu_device *cpu = malloc(sizeof *cpu);
    if (!cpu)
        return pl_out_of_memory();
    cpu->may_compile = true;
    cpu->blocking = NULL;
    cpu->borrowed = NULL;
    cpu->borrowed_size = 0;
    plait_info *info = &cpu->info;
    *info = (plait_info){.backend = "cpu",
                         .name = pl_machine()->name,
                         .isa = pl_isa_name(pl_isa),
                         .has_f64 = 1,
                         .has_pointers = 1,
                         .memory = PLAIT_HOST,
                         .max_alloc_bytes = INT64_MAX};
    memcpy(info->cache_bytes, pl_machine()->cache_bytes, sizeof info->cache_bytes);
    *device = cpu;
    return PLAIT_OK;
}

static void close_device(void *device)
{
    struct pl_cpu_device *cpu = device;
    free(cpu->blocking);
    free(cpu->borrowed);
    free(cpu);
}

static const plait_info *get_info(void *device)
{
    plait_info *info = &((struct pl_cpu_device *)device)->info;
    info->units = pl_thread_limit();
    return info;
}

static plait_status set_queue(void *device, void *queue)
{
    (void)device, (void)queue;
    return pl_fail(PLAIT_ERR_UNSUPPORTED, "the CPU has no queue to set");
}

static plait_status wait_for(void *device)
{
    (void)device;
    return PLAIT_OK;
}

static plait_status allocate(void *device, size_t size, void **data)
{
    (void)device;
    return pl_allocate_vector(size, pl_machine()->has_memory_nodes, data);
}

static void release(void *device, void *data)
{
    (void)device;
    free(data);
}

static plait_status borrow(void *device, size_t size, void **data)
{
    struct pl_cpu_device *cpu = device;
    if (size > cpu->borrowed_size) {
        plait_status status = allocate(device, size, data);
        if (status != PLAIT_OK)
            return status;
        free(cpu->borrowed);
        cpu->borrowed = *data;
        cpu->borrowed_size = size;
    }
    *data = cpu->borrowed;
    return PLAIT_OK;
}

static const char *refuse(void *device, plait_memory memory, const void *data, int64_t low,
                          int64_t high)
{
    (void)device, (void)data, (void)low, (void)high;
    return memory == PLAIT_HOST ? NULL : "is in device memory, but the context is the CPU";
}

static plait_status transfer(void *device, const plait_view *from, const plait_view *to,
                             size_t size)
{
    (void)device;
    memmove(pl_start(to), pl_start(from), size);
    return PLAIT_OK;
}

static plait_status create_mailbox(void *device, size_t size, void **mailbox)
{
    return allocate(device, size, mailbox);
}

static plait_status post(void *device, void *mailbox, const plait_view *from, size_t size)
{
    (void)device;
    memcpy(mailbox, pl_start(from), size);
    return PLAIT_OK;
}

static plait_status collect(void *device, void *mailbox, bool wait, const void **contents)
{
    (void)device, (void)wait;
    *contents = mailbox;
    return PLAIT_OK;
}

extern const struct pl_raw pl_cpu_raw;

const struct pl_backend pl_cpu_backend = {
    .name = "cpu",
    .in_host_memory = true,
    .always_has_rows = true,
    .raw = &pl_cpu_raw,
    .count = count_devices,
    .open = open_device,
    .close = close_device,
    .info = get_info,
    .set_queue = set_queue,
    .wait = wait_for,
    .alloc = allocate,
    .free = release,
    .borrow = borrow,
    .refuse = refuse,
    .transfer = transfer,
    .create_mailbox = create_mailbox,
    .free_mailbox = release,
    .post = post,
    .collect = collect,
    .plan = pl_make_cpu_plan,
    .drop = pl_drop_cpu_plan,
    .run = pl_run_cpu_plan,
    .takes_over = pl_cpu_takes_over,
    .unjoined_bytes = 32 << 10,
    /* Long vectors start at one place in a page, and more would evict each other from L1. */
    .joined_vectors = 8,
    .engine = pl_cpu_engine,
    .skips = pl_cpu_skips,
    .run_blocked = pl_run_blocked,
    .blocked_length = PL_BLOCKED_LENGTH,
    .has_good_pointers = pl_has_good_pointers,
    .has_good_indices = pl_has_good_indices,
};
