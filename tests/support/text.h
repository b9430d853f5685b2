/* A growing string, which starts zeroed. Free `chars`. */
#ifndef TEXT_H
#define TEXT_H

#include "check.h"

#include <stddef.h>

struct text {
    char *chars;
    size_t size, capacity;
};

/* Ends the program if memory runs out. */
void append(struct text *text, const char *format, ...) CHECK_PRINTF(2);

#endif
