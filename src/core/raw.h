/* A back end's part of <plait/raw.h>. Arguments arrive checked, and sizes are not 0. The functions
 * only read the device, since any thread may call them. */
#ifndef PLAIT_CORE_RAW_H
#define PLAIT_CORE_RAW_H

#include <plait/raw.h>

#include <stdbool.h>

struct pl_raw {
    plait_status (*alloc)(void *device, size_t size, void **pointer);
    plait_status (*free)(void *device, void *pointer);
    plait_status (*copy)(void *device, void *queue, void *to, const void *from, size_t size);
    plait_status (*fill)(void *device, void *queue, void *to, unsigned char byte, size_t size);
    plait_status (*wait)(void *device, void *queue);
    plait_status (*wait_all)(void *device);
    plait_status (*create_queue)(void *device, void **queue);
    plait_status (*destroy_queue)(void *device, void *queue);

    /* These two may be NULL. */
    bool (*on_device)(void *device, const void *address);
    plait_status (*current_device)(int *index);
};

#endif
