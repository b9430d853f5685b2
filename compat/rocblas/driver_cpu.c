/* The CPU: device memory is host memory, and every call has finished when it returns. */
#include "driver.h"

#include <stdlib.h>
#include <string.h>

static bool cpu_load(const plait_info *info)
{
    (void)info;
    return true;
}

static void *cpu_alloc(size_t size)
{
    void *memory = NULL;
    return posix_memalign(&memory, 256, size) == 0 ? memory : NULL;
}

static bool cpu_copy(void *to, const void *from, size_t size, hipStream_t stream)
{
    (void)stream;
    memmove(to, from, size);
    return true;
}

static bool cpu_fill(void *to, unsigned char byte, size_t size, hipStream_t stream)
{
    (void)stream;
    memset(to, byte, size);
    return true;
}

static bool cpu_done_with(hipStream_t stream)
{
    (void)stream;
    return true;
}

static bool cpu_wait_all(void)
{
    return true;
}

static bool cpu_create_stream(hipStream_t *stream)
{
    static max_align_t only_stream;
    *stream = (hipStream_t)&only_stream;
    return true;
}

const struct driver rb_cpu_driver = {
    .load = cpu_load,
    .alloc = cpu_alloc,
    .free = free,
    .copy = cpu_copy,
    .fill = cpu_fill,
    .wait = cpu_done_with,
    .wait_all = cpu_wait_all,
    .create_stream = cpu_create_stream,
    .destroy_stream = cpu_done_with,
};
