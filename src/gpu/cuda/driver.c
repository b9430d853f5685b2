/* The CUDA driver: streams, memory, copies, modules and launches.
 * Nothing that frees touches the caller's stream, which may be gone by then. */
#include "gpu/cuda/device.h"

#include <stdlib.h>

struct cuda_program {
    struct gpu_program base;
    CUmodule module;
    CUfunction function;
};

static CUdeviceptr address(void *handle, int64_t offset)
{
    return (uintptr_t)handle + (CUdeviceptr)offset;
}

static void *as_handle(CUdeviceptr pointer)
{
    return (void *)(uintptr_t)pointer;
}

/* ---- Streams ---- */

static plait_status cuda_set_queue(struct gpu_device *device, void *queue)
{
    device->info.native_queue = as_cuda(device)->stream = queue;
    return PLAIT_OK;
}

static bool cuda_capturing(struct gpu_device *device)
{
    struct cuda_scope scope = pl_cuda_enter(device, false);
    unsigned state = CU_STREAM_CAPTURE_STATUS_NONE;
    unsigned error = pl_cu.cuStreamIsCapturing(as_cuda(device)->stream, &state);
    pl_cuda_leave(scope, PLAIT_OK);
    /* The legacy stream counts while a stream that it would wait for is captured. */
    return error == CUDA_SUCCESS ? state != CU_STREAM_CAPTURE_STATUS_NONE
                                 : error == CUDA_ERROR_STREAM_CAPTURE_IMPLICIT;
}

/* The driver would refuse too, but would ruin the caller's graph in doing so. */
static plait_status outside_capture(struct gpu_device *device, const char *what)
{
    if (cuda_capturing(device))
        return pl_fail(PLAIT_ERR_UNSUPPORTED, "cannot %s during the capture of a CUDA graph", what);
    return PLAIT_OK;
}

static plait_status cuda_wait(struct gpu_device *device)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    plait_status status = outside_capture(device, "wait");
    if (status == PLAIT_OK)
        status = CU_CALL(cuStreamSynchronize, as_cuda(device)->stream);
    return pl_cuda_leave(scope, status);
}

static plait_status cuda_drain(struct gpu_device *device)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    return pl_cuda_leave(scope, pl_cuda_check(pl_cu.cuCtxSynchronize(), "cuCtxSynchronize"));
}

/* ---- Memory ---- */

static plait_status cuda_alloc(struct gpu_device *device, size_t size, bool zeroed, void **handle)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    CUstream side = as_cuda(device)->side;
    CUdeviceptr memory = 0;
    size = size ? size : 1;
    plait_status status = CU_CALL(cuMemAlloc_v2, &memory, size);
    if (status != PLAIT_OK)
        return pl_cuda_leave(scope, status);
    if (zeroed)
        status = CU_CALL(cuMemsetD8Async, memory, 0, size, side);
    if (zeroed && status == PLAIT_OK)
        status = CU_CALL(cuStreamSynchronize, side);
    if (status == PLAIT_OK)
        *handle = as_handle(memory);
    else
        pl_cu.cuMemFree_v2(memory);
    return pl_cuda_leave(scope, status);
}

static void cuda_free(struct gpu_device *device, void *handle)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    if (handle)
        pl_cu.cuMemFree_v2(address(handle, 0)); /* which waits for the work that is queued */
    pl_cuda_leave(scope, PLAIT_OK);
}

/* Why the byte at `pointer` is refused, or NULL and the end of the allocation that holds it. */
static const char *refuse_byte(struct gpu_device *device, CUdeviceptr pointer, CUdeviceptr *end)
{
    unsigned what[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                       CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                       CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    unsigned type = 0, managed = 0;
    int owner = 0;
    CUdeviceptr start = 0;
    size_t size = 0;
    void *values[] = {&type, &managed, &owner, &start, &size};
    unsigned error =
        pl_cu.cuPointerGetAttributes(sizeof what / sizeof *what, what, values, pointer);
    *end = start + size;
    if (error && error != CUDA_ERROR_INVALID_VALUE && error != CUDA_ERROR_INVALID_CONTEXT)
        return NULL; /* a lost device: the launch reports it */
    if (type == 0)
        return "is not CUDA memory";
    if (type == CU_MEMORYTYPE_DEVICE && !managed && owner != as_cuda(device)->index)
        return "is the memory of another CUDA device";
    return NULL;
}

/* A view may span allocations (mapped side by side, or a batch with a far stride), so only its two
 * ends are judged. One query does for both in the usual case. */
static const char *cuda_refuse(struct gpu_device *device, struct gpu_buffer buffer, int64_t low,
                               int64_t high)
{
    if (buffer.memory != PLAIT_DEVICE_POINTER)
        return "is a cl_mem, not CUDA memory";
    if (high <= low)
        return NULL;
    struct cuda_scope scope = pl_cuda_enter(device, false);
    CUdeviceptr last = address(buffer.handle, high - 1), end = 0;
    const char *cause = refuse_byte(device, address(buffer.handle, low), &end);
    if (!cause && last >= end && refuse_byte(device, last, &end))
        cause = "reaches past the end of its CUDA memory";
    pl_cuda_leave(scope, PLAIT_OK);
    return cause;
}

static plait_status cuda_upload(struct gpu_device *device, struct gpu_buffer to, int64_t offset,
                                const void *from, size_t size)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    CUstream stream = as_cuda(device)->stream;
    plait_status status = outside_capture(device, "copy from the host");
    if (status == PLAIT_OK)
        status = CU_CALL(cuMemcpyHtoDAsync_v2, address(to.handle, offset), from, size, stream);
    if (status == PLAIT_OK) /* `from` may be pinned, and then it has not been read yet */
        status = CU_CALL(cuStreamSynchronize, stream);
    return pl_cuda_leave(scope, status);
}

static plait_status cuda_download(struct gpu_device *device, void *to, struct gpu_buffer from,
                                  int64_t offset, size_t size)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    CUstream stream = as_cuda(device)->stream;
    plait_status status = outside_capture(device, "copy to the host");
    if (status == PLAIT_OK)
        status = CU_CALL(cuMemcpyDtoHAsync_v2, to, address(from.handle, offset), size, stream);
    if (status == PLAIT_OK)
        status = CU_CALL(cuStreamSynchronize, stream);
    return pl_cuda_leave(scope, status);
}

static plait_status cuda_copy(struct gpu_device *device, struct gpu_buffer to, int64_t to_offset,
                              struct gpu_buffer from, int64_t from_offset, size_t size)
{
    CUdeviceptr target = address(to.handle, to_offset), source = address(from.handle, from_offset);
    if (size == 0 || target == source)
        return PLAIT_OK;
    struct cuda_scope scope = pl_cuda_enter(device, false);
    return pl_cuda_leave(
        scope, CU_CALL(cuMemcpyDtoDAsync_v2, target, source, size, as_cuda(device)->stream));
}

/* ---- Mailboxes ---- */

static void cuda_mailbox_free(struct gpu_device *device, struct gpu_mailbox *box)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    if (box->event) {
        pl_cu.cuEventSynchronize(box->event);
        pl_cu.cuEventDestroy_v2(box->event);
    }
    if (box->host)
        pl_cu.cuMemFreeHost(box->host);
    *box = (struct gpu_mailbox){0};
    pl_cuda_leave(scope, PLAIT_OK);
}

static plait_status cuda_mailbox_create(struct gpu_device *device, size_t size,
                                        struct gpu_mailbox *box)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    void *host = NULL;
    CUdeviceptr mapped = 0;
    CUevent event = NULL;
    plait_status status =
        CU_CALL(cuMemHostAlloc, &host, size ? size : 1, CU_MEMHOSTALLOC_DEVICEMAP);
    if (status == PLAIT_OK)
        status = CU_CALL(cuMemHostGetDevicePointer_v2, &mapped, host, 0);
    if (status == PLAIT_OK)
        status = CU_CALL(cuEventCreate, &event, CU_EVENT_DISABLE_TIMING);
    *box = (struct gpu_mailbox){host, as_handle(mapped), event};
    if (status != PLAIT_OK)
        cuda_mailbox_free(device, box);
    return pl_cuda_leave(scope, status);
}

static plait_status cuda_post(struct gpu_device *device, struct gpu_mailbox *box,
                              struct gpu_buffer from, int64_t offset, size_t size)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    CUstream stream = as_cuda(device)->stream;
    /* An event recorded in a graph cannot be asked about. */
    plait_status status = outside_capture(device, "start a read-back");
    if (status == PLAIT_OK) /* an earlier copy, on another stream, must not land after this one */
        status = CU_CALL(cuStreamWaitEvent, stream, box->event, 0);
    if (status == PLAIT_OK && size > 0)
        status =
            CU_CALL(cuMemcpyDtoHAsync_v2, box->host, address(from.handle, offset), size, stream);
    if (status == PLAIT_OK)
        status = CU_CALL(cuEventRecord, box->event, stream);
    return pl_cuda_leave(scope, status);
}

static plait_status cuda_collect(struct gpu_device *device, struct gpu_mailbox *box, bool wait,
                                 bool *arrived)
{
    *arrived = false;
    plait_status status = wait ? outside_capture(device, "wait") : PLAIT_OK;
    if (status != PLAIT_OK)
        return status;
    struct cuda_scope scope = pl_cuda_enter(device, true);
    unsigned error = wait ? pl_cu.cuEventSynchronize(box->event) : pl_cu.cuEventQuery(box->event);
    *arrived = error == CUDA_SUCCESS;
    if (error != CUDA_ERROR_NOT_READY)
        status = pl_cuda_check(error, wait ? "cuEventSynchronize" : "cuEventQuery");
    return pl_cuda_leave(scope, status);
}

/* ---- Programs ---- */

static plait_status cuda_load(struct gpu_device *device, struct gpu_binary binary, const char *name,
                              struct gpu_program **program)
{
    struct cuda_program *p = calloc(1, sizeof *p);
    if (!p)
        return pl_fail(PLAIT_ERR_MEMORY, "out of host memory");
    struct cuda_scope scope = pl_cuda_enter(device, true);
    plait_status status = CU_CALL(cuModuleLoadData, &p->module, binary.data);
    if (status == PLAIT_OK)
        status = CU_CALL(cuModuleGetFunction, &p->function, p->module, name);
    if (status == PLAIT_OK)
        status = CU_CALL(cuFuncGetAttribute, &p->base.max_group,
                         CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, p->function);
    if (status == PLAIT_OK) {
        *program = &p->base;
    } else {
        if (p->module)
            pl_cu.cuModuleUnload(p->module);
        free(p);
    }
    return pl_cuda_leave(scope, status);
}

static plait_status cuda_build(struct gpu_device *device, const char *source, const char *name,
                               struct gpu_program **program, struct pl_cache_entry *entry)
{
    char *image = NULL;
    size_t size = 0;
    plait_status status = pl_nvrtc_compile(&as_cuda(device)->compiler, source, &image, &size);
    struct gpu_binary binary = {image, size};
    if (status == PLAIT_OK)
        status = cuda_load(device, binary, name, program);
    if (status == PLAIT_OK)
        pl_cache_store(entry, binary.data, binary.size);
    free(image);
    return status;
}

static void cuda_unload(struct gpu_device *device, struct gpu_program *program)
{
    struct cuda_scope scope = pl_cuda_enter(device, true);
    pl_cu.cuCtxSynchronize();
    pl_cu.cuModuleUnload(((struct cuda_program *)program)->module);
    pl_cuda_leave(scope, PLAIT_OK);
    free(program);
}

static plait_status cuda_launch(struct gpu_device *device, struct gpu_program *program,
                                const struct gpu_launch *launch)
{
    void *values[GPU_MAX_ARGUMENTS + 1];
    for (int i = 0; i < launch->argument_count; i++)
        values[i] = (void *)&launch->arguments[i].buffer.handle;
    values[launch->argument_count] = (void *)launch->params;

    struct cuda_scope scope = pl_cuda_enter(device, false);
    plait_status status =
        CU_CALL(cuLaunchKernel, ((struct cuda_program *)program)->function,
                (unsigned)launch->groups[0], (unsigned)launch->groups[1], 1,
                (unsigned)launch->group_size, 1, 1, 0, as_cuda(device)->stream, values, NULL);
    return pl_cuda_leave(scope, status);
}

const struct gpu_driver pl_cuda_driver = {
    .count = pl_cuda_count,
    .open = pl_cuda_open,
    .close = pl_cuda_close,
    .set_queue = cuda_set_queue,
    .wait = cuda_wait,
    .drain = cuda_drain,
    .capturing = cuda_capturing,
    .alloc = cuda_alloc,
    .free = cuda_free,
    .refuse = cuda_refuse,
    .upload = cuda_upload,
    .download = cuda_download,
    .copy = cuda_copy,
    .mailbox_create = cuda_mailbox_create,
    .mailbox_free = cuda_mailbox_free,
    .post = cuda_post,
    .collect = cuda_collect,
    .build = cuda_build,
    .load = cuda_load,
    .unload = cuda_unload,
    .launch = cuda_launch,
};
