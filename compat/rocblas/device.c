/* Chooses the device. It is one for the process, unless that follows ROCm's runtime, in which each
 * thread has a current one. */
#include "device.h"

#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct device *_Atomic devices; /* the first to be opened decides the kind of all */

static int is_rocm(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    const char *slash = strrchr(library->dlpi_name, '/'), stem[] = "libamdhip64";
    return strncmp(slash ? slash + 1 : library->dlpi_name, stem, strlen(stem)) == 0;
}

static const char *wanted(void)
{
    const char *name = getenv("PLAIT_DEVICE");
    return name ? name : "";
}

bool plait_rocblas_meets_rocm(void)
{
    const char *name = wanted();
    return strcmp(name, "hip") == 0 || strncmp(name, "hip:", 4) == 0 ||
           dl_iterate_phdr(is_rocm, NULL);
}

/* The CPU could not read the pointers of a program that has the real runtime. */
static bool follows_rocm(const struct device *known)
{
    if (known)
        return known->hip_index >= 0;
    const char *name = wanted();
    return *name ? strcmp(name, "hip") == 0 : dl_iterate_phdr(is_rocm, NULL);
}

static plait_status open_context(int hip_index, plait_context **ctx)
{
    char name[16];
    snprintf(name, sizeof name, "hip:%d", hip_index);
    return plait_open(hip_index < 0 ? NULL : name, ctx);
}

plait_status rb_open_beside(const struct device *device, plait_context **ctx)
{
    return device->info->memory == PLAIT_CL_MEM ? plait_open_opencl(device->info->native_queue, ctx)
                                                : open_context(device->hip_index, ctx);
}

static struct device *add_device(int hip_index)
{
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    if (open_context(hip_index, &device->ctx) != PLAIT_OK ||
        !(device->info = plait_get_info(device->ctx))->has_pointers) {
        plait_close(device->ctx);
        free(device);
        return NULL;
    }
    device->hip_index = hip_index;
    device->next = devices;
    devices = device;
    return device;
}

static struct device *find_device(bool may_add)
{
    struct device *device = devices;
    int hip_index = -1;
    if (follows_rocm(device) && plait_raw_current_device("hip", &hip_index) != PLAIT_OK)
        return NULL;
    while (device && device->hip_index != hip_index)
        device = device->next;
    return device || !may_add ? device : add_device(hip_index);
}

const struct device *plait_rocblas_device(void)
{
    const struct device *device = find_device(false);
    if (!device) {
        pthread_mutex_lock(&lock);
        device = find_device(true);
        pthread_mutex_unlock(&lock);
    }
    return device;
}

const plait_info *plait_rocblas_info(void)
{
    const struct device *device = plait_rocblas_device();
    return device ? device->info : NULL;
}

void rocblas_initialize(void)
{
    plait_rocblas_device();
}
