/* OpenCL: device memory is coarse-grained SVM, and a stream is a cl_command_queue. */
#include "driver.h"

enum { CL_MEM_READ_WRITE = 1 };

static const plait_info *device;
static struct {
    void *(*alloc)(void *context, uint64_t flags, size_t size, uint32_t alignment);
    void (*free)(void *context, void *memory);
    int (*copy)(void *queue, uint32_t blocks, void *to, const void *from, size_t size,
                uint32_t event_count, const void *events, void *event);
    int (*fill)(void *queue, void *to, const void *pattern, size_t pattern_size, size_t size,
                uint32_t event_count, const void *events, void *event);
    int (*finish)(void *queue);
} cl;

static bool opencl_load(const plait_info *info)
{
    static const char *const names[] = {"clSVMAlloc",          "clSVMFree", "clEnqueueSVMMemcpy",
                                        "clEnqueueSVMMemFill", "clFinish",  NULL};
    device = info;
    return rb_bind("libOpenCL.so.1", names, &cl);
}

static void *queue_of(hipStream_t stream)
{
    return stream ? stream : device->native_queue;
}

static void *opencl_alloc(size_t size)
{
    return cl.alloc(device->native_context, CL_MEM_READ_WRITE, size, 0);
}

static void opencl_free(void *memory)
{
    cl.free(device->native_context, memory);
}

static bool opencl_copy(void *to, const void *from, size_t size, hipStream_t stream)
{
    return to == from || cl.copy(queue_of(stream), false, to, from, size, 0, NULL, NULL) == 0;
}

static bool opencl_fill(void *to, unsigned char byte, size_t size, hipStream_t stream)
{
    return cl.fill(queue_of(stream), to, &byte, 1, size, 0, NULL, NULL) == 0;
}

static bool opencl_wait(hipStream_t stream)
{
    return cl.finish(queue_of(stream)) == 0;
}

static bool opencl_wait_all(void)
{
    return opencl_wait(NULL);
}

/* HIP orders the default stream with all others. Being one queue is the cheapest way to do so. */
static bool opencl_create_stream(hipStream_t *stream)
{
    *stream = device->native_queue;
    return true;
}

const struct driver rb_opencl_driver = {
    .load = opencl_load,
    .alloc = opencl_alloc,
    .free = opencl_free,
    .copy = opencl_copy,
    .fill = opencl_fill,
    .wait = opencl_wait,
    .wait_all = opencl_wait_all,
    .create_stream = opencl_create_stream,
    .destroy_stream = opencl_wait,
};
