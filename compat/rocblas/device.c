/* Opens the device, and keeps the list of its allocations. */
#include "driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static plait_context *root; /* never runs a kernel: it keeps the native context and queue alive */
static const plait_info *info; /* asked for once: a context serves one thread at a time */
static const struct driver *_Atomic driver;
static void *allocations; /* a tree of struct range */

bool rb_bind(const char *library, const char *const *names, void *functions)
{
    /* As in Plait itself, the process's own copy comes first. */
    void *source = dlsym(RTLD_DEFAULT, names[0]) ? RTLD_DEFAULT : dlopen(library, RTLD_NOW);
    for (void **slot = functions; *names; names++, slot++) {
        *slot = dlsym(source, *names);
        if (!*slot)
            return false;
    }
    return true;
}

static void open_device(void)
{
    if (plait_open(NULL, &root) != PLAIT_OK)
        return;
    info = plait_get_info(root);
    const struct driver *found = strcmp(info->backend, "opencl") == 0 ? &rb_opencl_driver
                                 : strcmp(info->backend, "cuda") == 0 ? &rb_cuda_driver
                                                                      : &rb_cpu_driver;
    if (info->has_pointers && found->load(info))
        driver = found;
    else
        plait_close(root);
}

const struct driver *plait_rocblas_driver(void)
{
    if (!driver) {
        pthread_mutex_lock(&lock);
        if (!driver)
            open_device();
        pthread_mutex_unlock(&lock);
    }
    return driver;
}

const plait_info *plait_rocblas_info(void)
{
    return plait_rocblas_driver() ? info : NULL;
}

void rocblas_initialize(void)
{
    plait_rocblas_driver();
}

struct range {
    uintptr_t first, last;
    const struct driver *owner;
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

void *plait_rocblas_alloc(size_t size, bool on_host)
{
    const struct driver *owner = on_host ? &rb_cpu_driver : driver;
    struct range *range = malloc(sizeof *range);
    void *memory = range ? owner->alloc(size) : NULL;
    if (memory) {
        *range = (struct range){(uintptr_t)memory, (uintptr_t)memory + size - 1, owner, on_host};
        pthread_mutex_lock(&lock);
        bool listed = tsearch(range, &allocations, compare) != NULL;
        pthread_mutex_unlock(&lock);
        if (listed)
            return memory; // NOLINT(clang-analyzer-unix.Malloc): the tree keeps the range
        owner->free(memory);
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
        driver->wait_all();
        range->owner->free(memory);
        free(range);
    }
    return known;
}

rocblas_pointer_mode rocblas_pointer_to_mode(void *ptr)
{
    pthread_mutex_lock(&lock);
    const struct range *range = find(ptr);
    bool on_device = range && !range->on_host;
    pthread_mutex_unlock(&lock);
    if (!on_device && plait_rocblas_driver() && driver->owns)
        on_device = driver->owns(ptr);
    return on_device ? rocblas_pointer_mode_device : rocblas_pointer_mode_host;
}
