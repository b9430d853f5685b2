/* Memory that only grows, so that a warm call allocates nothing. */
#ifndef PLAIT_BASE_BUFFER_H
#define PLAIT_BASE_BUFFER_H

#include "base/error.h"

#include <stdlib.h>

/* Start it zeroed, and free `data`. */
struct pl_buffer {
    void *data;
    size_t capacity;
};

/* Keeps the contents. */
static inline plait_status pl_reserve(struct pl_buffer *buffer, size_t size)
{
    if (size <= buffer->capacity)
        return PLAIT_OK;
    size = size > 2 * buffer->capacity ? size : 2 * buffer->capacity;
    void *data = realloc(buffer->data, size);
    if (!data)
        return pl_out_of_memory();
    *buffer = (struct pl_buffer){data, size};
    return PLAIT_OK;
}

#endif
