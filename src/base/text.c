/* Growing text that indents itself. */
#include "base/text.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void pl_put_bytes(struct pl_text *text, const char *bytes, size_t size)
{
    if (text->size + size >= text->capacity) {
        size_t capacity = 2 * (text->size + size) + 4096;
        char *data = text->failed ? NULL : realloc(text->data, capacity);
        text->failed = !data;
        if (!data)
            return;
        text->data = data;
        text->capacity = capacity;
    }
    memcpy(text->data + text->size, bytes, size);
    text->data[text->size += size] = '\0';
}

void pl_put_verbatim(struct pl_text *text, const char *source)
{
    pl_put_bytes(text, source, strlen(source));
}

void pl_put(struct pl_text *text, const char *format, ...)
{
    char *piece;
    va_list args;
    va_start(args, format);
    int size = vasprintf(&piece, format, args);
    va_end(args);
    if (size < 0) {
        text->failed = true;
        return;
    }
    for (const char *p = piece; *p; p++) {
        text->depth -= *p == '}';
        if (text->size > 0 && text->data[text->size - 1] == '\n' && *p != '\n' && *p != '#')
            for (int i = 0; i < text->depth; i++)
                pl_put_bytes(text, "    ", 4);
        pl_put_bytes(text, p, 1);
        text->depth += *p == '{';
    }
    free(piece);
}

struct pl_word pl_word(const char *format, ...)
{
    struct pl_word word;
    va_list args;
    va_start(args, format);
    __attribute__((unused)) int size = vsnprintf(word.s, sizeof word.s, format, args);
    va_end(args);
    assert(size < (int)sizeof word.s);
    return word;
}

uint64_t pl_hash(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    return hash;
}
