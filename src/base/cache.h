/* The disk cache of compiled code, for the CPU and the GPUs. Trouble with it is never an error: an
 * entry that is missing, stale or damaged is a miss. */
#ifndef PLAIT_BASE_CACHE_H
#define PLAIT_BASE_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The place of one entry, which may not exist. */
struct pl_cache_entry {
    char *folder, *path, *key;
    uint64_t hash;
};

/* For the code that these three texts decide. NULL if there is no cache; *why then says why. */
struct pl_cache_entry *pl_cache_find(const char *identity, const char *name, const char *source,
                                     const char **why);

/* Accepts NULL. */
void pl_cache_free(struct pl_cache_entry *entry);

/* The code, from malloc; NULL unless the entry is whole, is the user's own and has this key. */
void *pl_cache_read(const struct pl_cache_entry *entry, size_t *size);

/* Makes the folder if need be. Gives NULL, or why entries cannot be kept there. */
const char *pl_cache_open_folder(const struct pl_cache_entry *entry);

/* Writes the entry, unless there is no code, and frees it. Accepts NULL. */
void pl_cache_store(struct pl_cache_entry *entry, const void *code, size_t size);

/* What is being written in the folder has a name that starts so. */
#define PL_CACHE_PARTIAL "partial-"

/* Removes such a file or folder, with all in it. */
void pl_cache_remove(const char *path);

/* Creates a file in the open folder `at` that only the user can read. */
bool pl_write_file(int at, const char *name, const char *text);

#endif
