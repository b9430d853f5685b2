/* Looks for a program in the disk cache before it asks the driver to build one. */
#include "gpu/cache.h"

#include <stdlib.h>

plait_status pl_cached_program(const struct gpu_driver *driver, struct gpu_device *device,
                               const char *source, const char *name, struct gpu_program **program)
{
    const char *why;
    struct pl_cache_entry *entry = pl_cache_find(device->identity, name, source, &why);
    size_t size = 0;
    void *data = entry ? pl_cache_read(entry, &size) : NULL;
    bool loaded =
        data && driver->load(device, (struct gpu_binary){data, size}, name, program) == PLAIT_OK;
    free(data);

    /* Asking for a binary can cost a compile of its own, so ask only if it can be kept. */
    if (entry && (loaded || pl_cache_open_folder(entry))) {
        pl_cache_free(entry);
        entry = NULL;
    }
    plait_status status = loaded ? PLAIT_OK : driver->build(device, source, name, program, entry);
    if (status != PLAIT_OK)
        pl_cache_free(entry);
    return status;
}
