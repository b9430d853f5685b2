/* The linker's --wrap sends the static library's allocations here, and not those of libc or of a
 * driver. */
#include "faults.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *__real_realloc(void *, size_t), __real_free(void *);
int __real_posix_memalign(void **, size_t, size_t);

static void *blocks[4096];
static int block_count;

int live_blocks(void)
{
    return block_count;
}

static void *remember(void *block)
{
    if (block_count == sizeof blocks / sizeof *blocks)
        abort();
    if (block)
        blocks[block_count++] = block;
    return block;
}

static void forget(const void *block)
{
    for (int i = 0; i < block_count; i++)
        if (blocks[i] == block)
            blocks[i] = blocks[--block_count];
}

void __wrap_free(void *block)
{
    forget(block);
    __real_free(block);
}

void *__wrap_realloc(void *block, size_t size)
{
    if (must_fail(ALLOCATION, "an allocation"))
        return NULL;
    forget(block);
    return remember(__real_realloc(block, size));
}

void *__wrap_malloc(size_t size)
{
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    void *block = __wrap_malloc(count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    if (must_fail(ALLOCATION, "an aligned allocation") ||
        __real_posix_memalign(block, alignment, size) != 0)
        return ENOMEM;
    remember(*block);
    return 0;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    void *block = NULL;
    __wrap_posix_memalign(&block, alignment, size);
    return block;
}

char *__wrap_strdup(const char *text)
{
    char *copy = __wrap_malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int size = must_fail(ALLOCATION, "asprintf") ? -1 : vasprintf(text, format, args);
    va_end(args);
    if (size >= 0)
        remember(*text);
    return size;
}
