/* Growing text that indents itself. */
#include "codegen/emit.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void append(struct pl_text *text, char c)
{
    if (text->size + 2 > text->capacity) {
        size_t capacity = text->capacity ? 2 * text->capacity : 4096;
        char *data = text->failed ? NULL : realloc(text->data, capacity);
        text->failed = !data;
        if (!data)
            return;
        text->data = data;
        text->capacity = capacity;
    }
    text->data[text->size++] = c;
    text->data[text->size] = '\0';
}

void pl_put_verbatim(struct pl_text *text, const char *source)
{
    while (*source)
        append(text, *source++);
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
            for (int i = 0; i < 4 * text->depth; i++)
                append(text, ' ');
        append(text, *p);
        text->depth += *p == '{';
    }
    free(piece);
}
