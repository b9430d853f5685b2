/* Text that is being built: generated source, cache keys and reports. */
#ifndef PLAIT_BASE_TEXT_H
#define PLAIT_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Text that grows. Start it zeroed, and free `data`. */
struct pl_text {
    char *data;
    size_t size, capacity;
    bool failed; /* memory ran out */
    int depth;   /* of open braces */
};

/* Appends. Lines are indented by their braces, so formats need no leading spaces. */
__attribute__((format(printf, 2, 3))) void pl_put(struct pl_text *text, const char *format, ...);

/* Appends text that has its own layout. */
void pl_put_bytes(struct pl_text *text, const char *bytes, size_t size);
void pl_put_verbatim(struct pl_text *text, const char *source);

/* A short piece of text, returned by value. */
struct pl_word {
    char s[200];
};

__attribute__((format(printf, 1, 2))) struct pl_word pl_word(const char *format, ...);

/* FNV-1a, continued from `hash`, which is PL_HASH_START at first. */
#define PL_HASH_START 0xCBF29CE484222325U
uint64_t pl_hash(uint64_t hash, const void *bytes, size_t size);

#endif
