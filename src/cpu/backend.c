/* The CPU behind the device interface. Calls run at once, so there is never anything to wait for.
 */
#include "base/error.h"
#include "cpu/catalog.h"
#include "cpu/plan.h"
#include "cpu/scan.h"
#include "cpu/threads.h"

#include <stdlib.h>
#include <sys/mman.h>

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
    struct cpu_device *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return pl_out_of_memory();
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
    free(((struct cpu_device *)device)->sweep);
    free(device);
}

static const plait_info *get_info(void *device)
{
    plait_info *info = &((struct cpu_device *)device)->info;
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
    enum { HUGE_PAGE = 2 << 20 };
    (void)device;
    bool huge = size >= 2 * (size_t)HUGE_PAGE;
    if (posix_memalign(data, huge ? HUGE_PAGE : 64, size) != 0)
        return pl_fail(PLAIT_ERR_MEMORY, "out of memory for %zu bytes", size);
#ifdef MADV_HUGEPAGE
    if (huge)
        madvise(*data, size, MADV_HUGEPAGE); /* a hint: without it all is only slower */
#endif
    return PLAIT_OK;
}

static void release(void *device, void *data)
{
    (void)device;
    free(data);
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
    memmove(pl_start(to, to->type), pl_start(from, from->type), size);
    return PLAIT_OK;
}

static plait_status create_mailbox(void *device, size_t size, void **mailbox)
{
    return allocate(device, size, mailbox);
}

static plait_status post(void *device, void *mailbox, const plait_view *from, size_t size)
{
    (void)device;
    memcpy(mailbox, pl_start(from, from->type), size);
    return PLAIT_OK;
}

static plait_status collect(void *device, void *mailbox, bool wait, const void **contents)
{
    (void)device, (void)wait;
    *contents = mailbox;
    return PLAIT_OK;
}

static void drop_plan(void *device, struct pl_plan *plan)
{
    (void)device;
    pl_tiles_free(((struct cpu_plan *)plan)->tiles);
    free(plan);
}

/* Compiled loops serve reproducible mode too, if they do not reduce and the CPU has an FMA. */
static const struct pl_program *find_ahead(const plait_kernel *kernel,
                                           struct pl_signature signature)
{
    signature.reproducible &= pl_isa == PL_BASELINE || pl_reduces(&kernel->outline);
    for (const struct pl_ahead *ahead = kernel->ahead; ahead && ahead->signature.wide; ahead++)
        if (memcmp(&ahead->signature, &signature, sizeof signature) == 0)
            return ahead->programs[pl_isa] && ahead->programs[pl_isa]->facts
                       ? ahead->programs[pl_isa]
                       : NULL;
    return NULL;
}

static plait_status make_plan(void *device, const plait_kernel *kernel,
                              const struct pl_signature *signature, struct pl_plan **out)
{
    struct cpu_plan *plan = calloc(1, sizeof *plan);
    if (!plan)
        return pl_out_of_memory();
    plan->ahead = find_ahead(kernel, *signature);

    plait_status status = PLAIT_OK;
    if (!plan->ahead || (plan->ahead->contiguous && !plan->ahead->strided)) {
        struct pl_ir *ir;
        status = pl_kernel_ir(kernel, signature, &ir);
        if (status == PLAIT_OK)
            status = pl_tiles_create(ir, &plan->tiles);
    }
    if (status != PLAIT_OK) {
        drop_plan(device, &plan->plan);
        return status;
    }
    plan->plan.facts = plan->ahead ? plan->ahead->facts : plan->tiles->program.facts;
    pl_plan_plain_calls(plan, kernel, signature);
    *out = &plan->plan;
    return PLAIT_OK;
}

static plait_status run(void *device, struct pl_plan *plan, const struct pl_call *call,
                        bool prepare_only)
{
    (void)device;
    if (!prepare_only)
        pl_run_call(pl_choose_program(plan, call), call);
    return PLAIT_OK;
}

const struct pl_backend pl_cpu_backend = {
    .name = "cpu",
    .count = count_devices,
    .open = open_device,
    .close = close_device,
    .info = get_info,
    .set_queue = set_queue,
    .wait = wait_for,
    .alloc = allocate,
    .free = release,
    .refuse = refuse,
    .transfer = transfer,
    .create_mailbox = create_mailbox,
    .free_mailbox = release,
    .post = post,
    .collect = collect,
    .plan = make_plan,
    .drop = drop_plan,
    .run = run,
    .run_plainly = pl_run_plainly,
    .has_good_pointers = pl_has_good_pointers,
    .has_good_indices = pl_has_good_indices,
    .run_passes = pl_sweep,
};
