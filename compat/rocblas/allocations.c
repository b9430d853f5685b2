/* The list of the stand-in runtime's allocations. */
#include "device.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *allocations; /* a tree of struct range */
static _Atomic size_t allocated;

struct range {
    uintptr_t first, last;
    const plait_context *ctx;
    bool on_host;
};

/* Ranges that overlap are equal, so a search finds the one that holds an address. */
static int compare(const void *left, const void *right)
{
    const struct range *a = left, *b = right;
    return a->last < b->first ? -1 : a->first > b->last;
}

static struct range *find(const void *address)
{
    struct range key = {.first = (uintptr_t)address, .last = (uintptr_t)address};
    struct range **node = tfind(&key, &allocations, compare);
    return node ? *node : NULL;
}

static void release(const struct range *range)
{
    if (range->on_host)
        free((void *)range->first);
    else
        plait_raw_free(range->ctx, (void *)range->first);
}

void *plait_rocblas_alloc(const struct device *device, size_t size, bool on_host)
{
    struct range *range = malloc(sizeof *range);
    void *memory = NULL;
    if (range && (on_host ? posix_memalign(&memory, 256, size) == 0
                          : plait_raw_alloc(device->ctx, size, &memory) == PLAIT_OK)) {
        uintptr_t first = (uintptr_t)memory;
        *range = (struct range){first, first + size - 1, device->ctx, on_host};
        pthread_mutex_lock(&lock);
        bool listed = tsearch(range, &allocations, compare) != NULL;
        pthread_mutex_unlock(&lock);
        allocated += listed && !on_host ? size : 0;
        if (listed)
            return memory; // NOLINT(clang-analyzer-unix.Malloc): the tree keeps the range
        release(range);
    }
    free(range);
    return NULL;
}

bool plait_rocblas_free(void *memory)
{
    pthread_mutex_lock(&lock);
    struct range *range = find(memory);
    bool known = range && range->first == (uintptr_t)memory;
    if (known)
        tdelete(range, &allocations, compare);
    pthread_mutex_unlock(&lock);
    if (known) {
        allocated -= range->on_host ? 0 : range->last - range->first + 1;
        plait_raw_wait_all(range->ctx);
        release(range);
        free(range);
    }
    return known;
}

size_t plait_rocblas_allocated(void)
{
    return allocated;
}

rocblas_pointer_mode rocblas_pointer_to_mode(void *ptr)
{
    pthread_mutex_lock(&lock);
    const struct range *range = find(ptr);
    bool on_device = range && !range->on_host;
    pthread_mutex_unlock(&lock);
    const struct device *device = on_device ? NULL : plait_rocblas_device();
    if (device)
        on_device = plait_raw_on_device(device->ctx, ptr);
    return on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host;
}
