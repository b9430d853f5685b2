/* CUDA: the device's primary context, which the CUDA runtime shares. A stream is a CUstream. */
#include "driver.h"

#include <string.h>

enum { CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2, CU_MEMORYTYPE_DEVICE = 2 };

typedef int copy_function(void *to, const void *from, size_t size, hipStream_t stream);

/* A CUdeviceptr is a 64-bit integer, which is passed as a pointer is. */
static struct {
    int (*push)(void *context);
    int (*pop)(void **context);
    int (*alloc)(void **memory, size_t size);
    int (*free)(void *memory);
    int (*attributes)(unsigned count, unsigned *what, void **values, const void *address);
    copy_function *upload, *download, *copy;
    int (*fill)(void *to, unsigned char byte, size_t size, hipStream_t stream);
    int (*wait)(hipStream_t stream);
    int (*wait_all)(void);
    int (*create_stream)(hipStream_t *stream, unsigned flags);
    int (*destroy_stream)(hipStream_t stream);
} cu;
static void *context;

static bool cuda_load(const plait_info *info)
{
    static const char *const names[] = {"cuCtxPushCurrent_v2",    "cuCtxPopCurrent_v2",
                                        "cuMemAlloc_v2",          "cuMemFree_v2",
                                        "cuPointerGetAttributes", "cuMemcpyHtoDAsync_v2",
                                        "cuMemcpyDtoHAsync_v2",   "cuMemcpyDtoDAsync_v2",
                                        "cuMemsetD8Async",        "cuStreamSynchronize",
                                        "cuCtxSynchronize",       "cuStreamCreate",
                                        "cuStreamDestroy_v2",     NULL};
    context = info->native_context;
    return rb_bind("libcuda.so.1", names, &cu);
}

/* Each call is `enter() && leave(call)`, which leaves the caller's current context as it was. */
static bool enter(void)
{
    return cu.push(context) == 0;
}

static bool leave(int error)
{
    cu.pop(&(void *){NULL});
    return error == 0;
}

static void *cuda_alloc(size_t size)
{
    void *memory = NULL;
    return enter() && leave(cu.alloc(&memory, size)) ? memory : NULL;
}

static void cuda_free(void *memory)
{
    if (enter())
        leave(cu.free(memory));
}

static bool cuda_owns(const void *address)
{
    unsigned what = CU_POINTER_ATTRIBUTE_MEMORY_TYPE, type = 0;
    return enter() && leave(cu.attributes(1, &what, &(void *){&type}, address)) &&
           type == CU_MEMORYTYPE_DEVICE;
}

static bool cuda_wait(hipStream_t stream)
{
    return enter() && leave(cu.wait(stream));
}

static bool cuda_copy(void *to, const void *from, size_t size, hipStream_t stream)
{
    bool to_device = cuda_owns(to), from_device = cuda_owns(from);
    if (!to_device && !from_device)
        return cuda_wait(stream) && memmove(to, from, size);
    copy_function *copy = !from_device ? cu.upload : !to_device ? cu.download : cu.copy;
    return enter() && leave(copy(to, from, size, stream));
}

static bool cuda_fill(void *to, unsigned char byte, size_t size, hipStream_t stream)
{
    return enter() && leave(cu.fill(to, byte, size, stream));
}

static bool cuda_wait_all(void)
{
    return enter() && leave(cu.wait_all());
}

static bool cuda_create_stream(hipStream_t *stream)
{
    return enter() && leave(cu.create_stream(stream, 0));
}

static bool cuda_destroy_stream(hipStream_t stream)
{
    return enter() && leave(cu.destroy_stream(stream));
}

const struct driver rb_cuda_driver = {
    .load = cuda_load,
    .alloc = cuda_alloc,
    .free = cuda_free,
    .owns = cuda_owns,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .wait = cuda_wait,
    .wait_all = cuda_wait_all,
    .create_stream = cuda_create_stream,
    .destroy_stream = cuda_destroy_stream,
};
