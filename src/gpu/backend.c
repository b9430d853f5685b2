/* OpenCL, CUDA and HIP behind the device interface. */
#include "gpu/backend.h"
#include "core/kernel.h"
#include "gpu/cache.h"

#include <stdio.h>
#include <stdlib.h>

static void close_device(void *device)
{
    struct gpu *gpu = device;
    if (gpu->device) {
        gpu->driver->drain(gpu->device); /* on a lost device there is nothing left to wait for */
        if (gpu->mailbox.host)
            gpu->driver->mailbox_free(gpu->device, &gpu->mailbox);
        while (gpu->workspaces)
            pl_drop_workspace(gpu, &gpu->workspaces);
        gpu->driver->close(gpu->device);
    }
    free(gpu->staging);
    free(gpu);
}

static plait_status choose_target(struct gpu *gpu)
{
    const char *shape = getenv("PLAIT_GPU_SHAPE");
    const struct pl_gpu_dialect *dialect = gpu->driver->dialect;
    bool forced = shape && *shape;
    if (forced && strcmp(shape, "cpu") != 0 && strcmp(shape, "gpu") != 0)
        return pl_fail(PLAIT_ERR_ARGUMENT, "PLAIT_GPU_SHAPE is '%.60s', not gpu or cpu", shape);
    gpu->target = (struct pl_gpu_target){
        .dialect = dialect,
        .cpu_shape = dialect->has_vectors && (forced ? *shape == 'c' : gpu->device->is_cpu),
        .has_f64 = gpu->device->info.has_f64,
        .argument_bytes = gpu->device->argument_bytes};
    return PLAIT_OK;
}

static plait_status open_device(const struct gpu_driver *driver, int index, void *queue, void **out)
{
    struct gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return pl_out_of_memory();
    gpu->driver = driver;
    plait_status status = driver->open(index, queue, &gpu->device);
    if (status == PLAIT_OK)
        status = choose_target(gpu);
    if (status == PLAIT_OK)
        status = pl_use_queue(gpu, gpu->device->info.native_queue);
    if (status == PLAIT_OK && gpu->device->maps_mailboxes)
        status = driver->mailbox_create(gpu->device, GPU_MAPPED_BYTES, &gpu->mailbox);
    if (status == PLAIT_OK) {
        *out = gpu;
        return PLAIT_OK;
    }
    char cause[512]; /* closing may fail too, and the first message is the one that matters */
    snprintf(cause, sizeof cause, "%s", plait_last_error());
    close_device(gpu);
    return pl_fail(status, "%s", cause);
}

static const plait_info *get_info(void *device)
{
    return &((struct gpu *)device)->device->info;
}

static plait_status set_queue(void *device, void *queue)
{
    return pl_use_queue(device, queue);
}

static plait_status wait_for(void *device)
{
    struct gpu *gpu = device;
    return gpu->driver->wait(gpu->device);
}

static plait_status allocate(void *device, size_t size, void **data)
{
    struct gpu *gpu = device;
    return gpu->driver->alloc(gpu->device, size, false, data);
}

static void release(void *device, void *data)
{
    struct gpu *gpu = device;
    gpu->driver->free(gpu->device, data);
}

static const char *refuse(void *device, plait_memory memory, const void *data, int64_t low,
                          int64_t high)
{
    struct gpu *gpu = device;
    if (memory == PLAIT_HOST)
        return "is in host memory, but the context is a device; see plait_alloc and plait_transfer";
    return gpu->driver->refuse(gpu->device, (struct gpu_buffer){(void *)data, memory}, low, high);
}

static struct gpu_buffer buffer_of(const plait_view *view)
{
    return (struct gpu_buffer){view->data, view->memory};
}

static int64_t offset_of(const plait_view *view)
{
    return view->offset * (int64_t)plait_type_size(view->type);
}

static plait_status transfer(void *device, const plait_view *from, const plait_view *to,
                             size_t size)
{
    struct gpu *gpu = device;
    const struct gpu_driver *driver = gpu->driver;
    if (from->memory != PLAIT_HOST && to->memory != PLAIT_HOST)
        return driver->copy(gpu->device, buffer_of(to), offset_of(to), buffer_of(from),
                            offset_of(from), size);
    if (from->memory != PLAIT_HOST)
        return driver->download(gpu->device, (char *)to->data + offset_of(to), buffer_of(from),
                                offset_of(from), size);
    const char *source = (const char *)from->data + offset_of(from);
    if (to->memory != PLAIT_HOST)
        return driver->upload(gpu->device, buffer_of(to), offset_of(to), source, size);
    memcpy((char *)to->data + offset_of(to), source, size);
    return PLAIT_OK;
}

static plait_status create_mailbox(void *device, size_t size, void **out)
{
    struct gpu *gpu = device;
    struct gpu_mailbox *box = calloc(1, sizeof *box);
    if (!box)
        return pl_out_of_memory();
    plait_status status = gpu->driver->mailbox_create(gpu->device, size, box);
    if (status == PLAIT_OK)
        *out = box;
    else
        free(box);
    return status;
}

static void free_mailbox(void *device, void *box)
{
    struct gpu *gpu = device;
    gpu->driver->mailbox_free(gpu->device, box);
    free(box);
}

static plait_status post(void *device, void *box, const plait_view *from, size_t size)
{
    struct gpu *gpu = device;
    return gpu->driver->post(gpu->device, box, buffer_of(from), offset_of(from), size);
}

static plait_status collect(void *device, void *box, bool wait, const void **contents)
{
    struct gpu *gpu = device;
    bool arrived = false;
    plait_status status = gpu->driver->collect(gpu->device, box, wait, &arrived);
    *contents = arrived ? ((struct gpu_mailbox *)box)->host : NULL;
    return status;
}

static plait_status check_support(const struct gpu *gpu, const struct pl_facts *facts,
                                  const struct pl_gpu_schedule *schedule)
{
    const struct gpu_device *device = gpu->device;
    const char *name = device->info.name;
    if (facts->reproducible && (!device->info.has_f64 || device->inexact))
        return pl_fail(PLAIT_ERR_UNSUPPORTED,
                       "reproducible mode needs %s, which the device '%s' lacks",
                       device->info.has_f64 ? device->inexact : "f64", name);
    if ((facts->wide == PLAIT_F64 || facts->precision == PLAIT_F64) && !device->info.has_f64)
        return pl_fail(PLAIT_ERR_UNSUPPORTED,
                       "an argument computes in f64, but the device '%s' has no f64", name);
    if (schedule->swaps_64 && !device->swaps_64)
        return pl_fail(PLAIT_ERR_UNSUPPORTED,
                       "adding to an f64 vector through an index needs cl_khr_int64_base_atomics, "
                       "which the device '%s' lacks",
                       name);
    if (schedule->argument_bytes > device->argument_bytes)
        return pl_fail(PLAIT_ERR_UNSUPPORTED,
                       "a pass over %d vectors needs %d bytes of kernel arguments, but the device "
                       "'%s' takes %d",
                       facts->vector_count, schedule->argument_bytes, name, device->argument_bytes);
    return PLAIT_OK;
}

static plait_status make_plan(void *device, const plait_kernel *kernel,
                              const struct pl_signature *signature, struct pl_plan **out)
{
    struct gpu *gpu = device;
    struct pl_ir *ir = NULL;
    struct pl_text source = {0};
    struct gpu_plan *plan = NULL;
    plait_status status = pl_kernel_ir(kernel, signature, &ir);
    if (status != PLAIT_OK)
        goto done;
    struct pl_gpu_schedule schedule = pl_gpu_schedule(ir, gpu->target);
    status = check_support(gpu, &ir->facts, &schedule);
    if (status != PLAIT_OK)
        goto done;
    pl_emit_gpu(&source, kernel->name, ir, gpu->target);
    plan = calloc(1, sizeof *plan);
    if (!plan || source.failed) {
        status = pl_out_of_memory();
        goto done;
    }
    char name[PL_MAX_NAME + 8];
    snprintf(name, sizeof name, "plait_%s", kernel->name);
    status = pl_cached_program(gpu->driver, gpu->device, source.data, name, &plan->program);
    if (status != PLAIT_OK)
        goto done;
    plan->facts = ir->facts;
    plan->schedule = schedule;
    plan->plan.facts = &plan->facts;
    *out = &plan->plan;
    plan = NULL;
done:
    free(plan);
    free(source.data);
    free(ir);
    return status;
}

static void drop_plan(void *device, struct pl_plan *plan)
{
    struct gpu *gpu = device;
    gpu->driver->unload(gpu->device, ((struct gpu_plan *)plan)->program);
    free(plan);
}

/* A CPU has no registers for a block, and would only take longer to compile it. */
static enum pl_pass_size largest_pass(void *device)
{
    return ((struct gpu *)device)->target.cpu_shape ? PL_WIDE : PL_BLOCK;
}

static plait_status count_opencl(int *count)
{
    return pl_opencl_driver.count(count);
}

static plait_status open_opencl(int index, void *queue, void **device)
{
    return open_device(&pl_opencl_driver, index, queue, device);
}

static plait_status count_cuda(int *count)
{
    return pl_cuda_driver.count(count);
}

static plait_status open_cuda(int index, void *queue, void **device)
{
    return open_device(&pl_cuda_driver, index, queue, device);
}

static plait_status count_hip(int *count)
{
    return pl_hip_driver.count(count);
}

static plait_status open_hip(int index, void *queue, void **device)
{
    return open_device(&pl_hip_driver, index, queue, device);
}

#define SHARED_ENTRIES                                                                          \
    .has_numbers = true, .largest_pass = largest_pass, .close = close_device, .info = get_info, \
    .set_queue = set_queue, .wait = wait_for, .alloc = allocate, .free = release,               \
    .borrow = pl_gpu_borrow, .refuse = refuse, .transfer = transfer,                            \
    .create_mailbox = create_mailbox, .free_mailbox = free_mailbox, .post = post,               \
    .collect = collect, .plan = make_plan, .drop = drop_plan, .run = pl_gpu_run,                \
    .takes_over = pl_gpu_takes_over

extern const struct pl_raw pl_opencl_raw, pl_cuda_raw, pl_hip_raw;

const struct pl_backend pl_opencl_backend = {"opencl", .count = count_opencl, .open = open_opencl,
                                             .raw = &pl_opencl_raw, SHARED_ENTRIES};
const struct pl_backend pl_cuda_backend = {"cuda", .count = count_cuda, .open = open_cuda,
                                           .raw = &pl_cuda_raw, SHARED_ENTRIES};
const struct pl_backend pl_hip_backend = {"hip", .count = count_hip, .open = open_hip,
                                          .raw = &pl_hip_raw, SHARED_ENTRIES};

plait_status plait_open_opencl(void *queue, plait_context **ctx)
{
    return pl_return(queue ? pl_open_context(&pl_opencl_backend, 0, queue, ctx) : pl_null("queue"),
                     "open_opencl");
}
