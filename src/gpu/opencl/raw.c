/* <plait/raw.h> on OpenCL: memory is coarse-grained SVM. */
#include "core/raw.h"
#include "gpu/backend.h"
#include "gpu/opencl/platform.h"

static struct opencl_device *device_of(void *gpu)
{
    return as_opencl(((struct gpu *)gpu)->device);
}

static cl_command_queue queue_of(void *gpu, void *queue)
{
    return queue ? queue : device_of(gpu)->queue;
}

static plait_status need_svm(void *gpu)
{
    const plait_info *info = &device_of(gpu)->base.info;
    return info->has_pointers
               ? PLAIT_OK
               : pl_fail(PLAIT_ERR_UNSUPPORTED, "the device '%s' has no SVM", info->name);
}

static plait_status allocate(void *gpu, size_t size, void **pointer)
{
    plait_status status = need_svm(gpu);
    if (status != PLAIT_OK)
        return status;
    void *memory = pl_svm.clSVMAlloc(device_of(gpu)->context, CL_MEM_READ_WRITE, size, 0);
    if (!memory)
        return pl_fail(PLAIT_ERR_MEMORY, "clSVMAlloc failed for %zu bytes", size);
    *pointer = memory;
    return PLAIT_OK;
}

static plait_status release(void *gpu, void *pointer)
{
    plait_status status = need_svm(gpu);
    if (status == PLAIT_OK)
        pl_svm.clSVMFree(device_of(gpu)->context, pointer);
    return status;
}

static plait_status copy(void *gpu, void *queue, void *to, const void *from, size_t size)
{
    plait_status status = need_svm(gpu);
    return status != PLAIT_OK ? status
                              : SVM_CALL(clEnqueueSVMMemcpy, queue_of(gpu, queue), false, to, from,
                                         size, 0, NULL, NULL);
}

static plait_status fill(void *gpu, void *queue, void *to, unsigned char byte, size_t size)
{
    plait_status status = need_svm(gpu);
    return status != PLAIT_OK ? status
                              : SVM_CALL(clEnqueueSVMMemFill, queue_of(gpu, queue), to, &byte, 1,
                                         size, 0, NULL, NULL);
}

static plait_status wait_for(void *gpu, void *queue)
{
    return CL_CALL(clFinish, queue_of(gpu, queue));
}

static plait_status wait_all(void *gpu)
{
    return wait_for(gpu, NULL);
}

/* OpenCL orders no two queues, so the only one that is ordered with the context's is itself. */
static plait_status create_queue(void *gpu, void **queue)
{
    *queue = queue_of(gpu, NULL);
    return PLAIT_OK;
}

const struct pl_raw pl_opencl_raw = {
    .alloc = allocate,
    .free = release,
    .copy = copy,
    .fill = fill,
    .wait = wait_for,
    .wait_all = wait_all,
    .create_queue = create_queue,
    .destroy_queue = wait_for,
};
