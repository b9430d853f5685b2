/* The mock driver's memory and copies. */
#include "state.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 256, TOTAL_BYTES = 1 << 30, GARBAGE = 0xff };

enum kind { DEVICE, MANAGED, PINNED };

/* `pages` has a guard page on each side, and `data` ends as near the second as alignment allows. */
struct block {
    char *pages, *data;
    size_t page_bytes, size;
    enum kind kind;
    int device;
    bool in_graph; /* the driver does not know it during the capture */
    struct block *next;
};

static struct block *blocks;
static size_t used;

static struct block *find(CUdeviceptr pointer)
{
    struct block *block = blocks;
    while (block && pointer - (uintptr_t)block->data >= block->size)
        block = block->next;
    return block;
}

bool mock_reaches(CUdeviceptr pointer, size_t size)
{
    const struct block *block = find(pointer);
    if (!block && mock_setting("MOCK_GPU_PAGEABLE", 0))
        return true;
    return block && block == find(pointer + size - 1) &&
           (block->kind != DEVICE || block->device == mock_device());
}

void mock_expose(bool exposed)
{
    for (const struct block *block = blocks; block; block = block->next)
        if (block->kind == DEVICE)
            mprotect(block->pages, block->page_bytes, exposed ? PROT_READ | PROT_WRITE : PROT_NONE);
}

static CUresult allocate(CUdeviceptr *pointer, size_t size, enum kind kind)
{
    TRY(mock_enter(CUDA_ERROR_OUT_OF_MEMORY));
    TRY(mock_unsafe());
    if (size == 0 || size > TOTAL_BYTES - used)
        return size == 0 ? CUDA_ERROR_INVALID_VALUE : CUDA_ERROR_OUT_OF_MEMORY;
    size_t page = (size_t)getpagesize(), bytes = (size + page - 1) / page * page;
    char *start = mmap(NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(start != MAP_FAILED, "mmap failed");
    char *pages = start + page, *data = pages + (bytes - size) / ALIGNMENT * ALIGNMENT;
    mprotect(pages, bytes, PROT_READ | PROT_WRITE);
    memset(pages, GARBAGE, bytes);
    if (kind == DEVICE)
        mprotect(pages, bytes, PROT_NONE);

    struct block *block = mock_create(sizeof *block);
    *block = (struct block){pages, data, bytes, size, kind, mock_device(), false, blocks};
    blocks = block;
    used += size;
    mock_gpu.allocations++;
    *pointer = (uintptr_t)data;
    return CUDA_SUCCESS;
}

static CUresult release(CUdeviceptr pointer, bool pinned)
{
    TRY(mock_unsafe());
    struct block *block = find(pointer), **link = &blocks;
    REQUIRE(block && (uintptr_t)block->data == pointer && (block->kind == PINNED) == pinned,
            "a free of what was not allocated");
    if (MOCK_ROCM)
        mock_finish_all();
    while (*link != block)
        link = &(*link)->next;
    *link = block->next;
    used -= block->size;
    /* The addresses are not used again, so that work which is still queued traps. */
    void *dead = mmap(block->pages, block->page_bytes, PROT_NONE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    REQUIRE(dead != MAP_FAILED, "mmap failed");
    mock_gpu.frees++;
    mock_destroy(block);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice dev)
{
    (void)dev;
    *bytes = TOTAL_BYTES;
    return mock_count(CUDA_ERROR_UNKNOWN);
}

CUresult cuMemAlloc(CUdeviceptr *dptr, size_t bytesize)
{
    return allocate(dptr, bytesize, DEVICE);
}

CUresult cuMemAllocAsync(CUdeviceptr *dptr, size_t bytesize, CUstream hStream)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    REQUIRE(hStream && mock_in_capture(), "only a graph's allocations are mocked");
    cuThreadExchangeStreamCaptureMode(&mode);
    CUresult result = allocate(dptr, bytesize, DEVICE);
    cuThreadExchangeStreamCaptureMode(&mode);
    if (result == CUDA_SUCCESS)
        blocks->in_graph = true;
    return result;
}

CUresult cuMemAllocManaged(CUdeviceptr *dptr, size_t bytesize, unsigned flags)
{
    return flags ? allocate(dptr, bytesize, MANAGED) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemHostAlloc(void **pp, size_t bytesize, unsigned Flags)
{
    CUdeviceptr pointer = 0;
    REQUIRE(Flags == CU_MEMHOSTALLOC_DEVICEMAP, "pinned memory that is not mapped");
    TRY(allocate(&pointer, bytesize, PINNED));
    *pp = (void *)pointer;
    return CUDA_SUCCESS;
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *pdptr, void *p, unsigned Flags)
{
    TRY(mock_enter(CUDA_ERROR_UNKNOWN));
    REQUIRE(find((uintptr_t)p) && Flags == 0, "memory that is not pinned");
    *pdptr = (uintptr_t)p;
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr dptr)
{
    return release(dptr, false);
}

CUresult cuMemFreeHost(void *p)
{
    return release((uintptr_t)p, true);
}

CUresult cuPointerGetAttributes(unsigned numAttributes, CUpointer_attribute *attributes,
                                void **data, CUdeviceptr ptr)
{
    const struct block *found = find(ptr);
    found = found && found->in_graph && mock_in_capture() ? NULL : found;
    const struct block block = found ? *found : (struct block){.device = -2};
    CUmemorytype type = block.kind == PINNED ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    for (unsigned i = 0; i < numAttributes; i++) {
        void *value = data[i];
        switch (attributes[i]) {
        case CU_POINTER_ATTRIBUTE_MEMORY_TYPE: *(unsigned *)value = found ? type : 0; break;
        case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)value = block.kind == MANAGED; break;
        case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *)value = block.device; break;
        case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *)value = block.size; break;
        case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
            *(CUdeviceptr *)value = (uintptr_t)block.data;
            break;
        default: mock_fail("pointer attribute %d is not mocked", attributes[i]);
        }
    }
    return CUDA_SUCCESS;
}

struct copy {
    void *to;
    const void *from; /* NULL to fill with `byte` */
    size_t size;
    unsigned char byte;
};

static void run_copy(void *data)
{
    const struct copy *copy = data;
    if (copy->from)
        memmove(copy->to, copy->from, copy->size);
    else
        memset(copy->to, copy->byte, copy->size);
}

/* `on_device` is the side of the copy that must be the device's. */
static CUresult enqueue_copy(CUstream stream, CUdeviceptr on_device, struct copy copy)
{
    TRY(mock_enter(CUDA_ERROR_UNKNOWN));
    if (copy.size > 0 && !mock_reaches(on_device, copy.size))
        return CUDA_ERROR_INVALID_VALUE;
    return mock_enqueue(stream, run_copy, &copy, sizeof copy);
}

CUresult cuMemsetD8Async(CUdeviceptr dstDevice, unsigned char uc, size_t N, CUstream hStream)
{
    return enqueue_copy(hStream, dstDevice, (struct copy){(void *)dstDevice, NULL, N, uc});
}

/* Either side may be pageable memory. */
CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t ByteCount, CUstream hStream)
{
    TRY(mock_enter(CUDA_ERROR_UNKNOWN));
    if (ByteCount > 0 && ((find(dst) && !mock_reaches(dst, ByteCount)) ||
                          (find(src) && !mock_reaches(src, ByteCount))))
        return CUDA_ERROR_INVALID_VALUE;
    struct copy copy = {(void *)dst, (void *)src, ByteCount, 0};
    return mock_enqueue(hStream, run_copy, &copy, sizeof copy);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr dstDevice, const void *srcHost, size_t ByteCount,
                           CUstream hStream)
{
    return enqueue_copy(hStream, dstDevice,
                        (struct copy){(void *)dstDevice, srcHost, ByteCount, 0});
}

CUresult cuMemcpyDtoHAsync(void *dstHost, CUdeviceptr srcDevice, size_t ByteCount, CUstream hStream)
{
    return enqueue_copy(hStream, srcDevice,
                        (struct copy){dstHost, (void *)srcDevice, ByteCount, 0});
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr dstDevice, CUdeviceptr srcDevice, size_t ByteCount,
                           CUstream hStream)
{
    if (!mock_reaches(dstDevice, ByteCount))
        return CUDA_ERROR_INVALID_VALUE;
    return cuMemcpyDtoHAsync((void *)dstDevice, srcDevice, ByteCount, hStream);
}
