#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void append(struct text *text, const char *format, ...)
{
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args);
    if (text->capacity <= text->size + size) {
        text->capacity = 2 * (text->size + size + 1);
        if (!(text->chars = realloc(text->chars, text->capacity)))
            abort();
    }
    vsnprintf(text->chars + text->size, size + 1, format, again);
    text->size += size;
    va_end(again);
    va_end(args);
}
