/* An entry is one file: the code, the key, and a line with their checksum and size as cksum(1)
 * prints them. So a script can make one, and a shared library can be loaded where it lies. The key
 * holds all that decides the code, so a clash of file names is only a miss. A file appears by
 * rename, complete; the checksum catches what a crash of the machine or a bad disk leaves. */
#include "base/cache.h"
#include "base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ENTRY_BYTES = 1 << 28, ORPHAN_SECONDS = 3600 };

/* The line that cksum prints for the code and the key together. */
static struct pl_word checksum(const void *code, size_t size, const char *key)
{
    uint32_t table[256], crc = 0;
    for (uint32_t i = 0; i < 256; i++) {
        table[i] = i << 24;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] << 1 ^ (table[i] >> 31 ? 0x04C11DB7U : 0);
    }
    const size_t all = size + strlen(key);
    for (size_t i = 0; i < all; i++)
        crc = crc << 8 ^
              table[crc >> 24 ^ (uint8_t)(i < size ? ((const char *)code)[i] : key[i - size])];
    for (size_t rest = all; rest > 0; rest >>= 8)
        crc = crc << 8 ^ table[crc >> 24 ^ (rest & 0xFF)];
    return pl_word("%u %zu\n", ~crc, all);
}

__attribute__((format(printf, 1, 0))) static char *join(const char *format, const char *a,
                                                        const char *b, const char *c)
{
    char *text;
    return asprintf(&text, format, a, b, c) < 0 ? NULL : text;
}

/* Entries are code, so a set-user-ID program does not take the folder from its environment. */
struct pl_cache_entry *pl_cache_find(const char *identity, const char *name, const char *source,
                                     const char **why)
{
    const char *use = getenv("PLAIT_CACHE"), *xdg = secure_getenv("XDG_CACHE_HOME");
    const char *root = xdg && *xdg == '/' ? xdg : secure_getenv("HOME");
    *why = use && strcmp(use, "0") == 0 ? "PLAIT_CACHE is 0"
           : !root || *root != '/'
               ? "there is no cache folder: HOME is not set, or the program is set-user-ID"
               : NULL;
    if (*why)
        return NULL;
    struct pl_cache_entry *entry = calloc(1, sizeof *entry);
    if (entry && (entry->folder = join("%s%s/%s", root, root == xdg ? "" : "/.cache", "plait")) &&
        (entry->key = join("\nPlait's key:\n%s\n%s\n%s\n", identity, name, source))) {
        entry->hash = pl_hash(PL_HASH_START, entry->key, strlen(entry->key));
        entry->path = join("%s/%s.%s", entry->folder,
                           pl_word("%016llx", (unsigned long long)entry->hash).s, "bin");
    }
    if (entry && entry->path)
        return entry;
    pl_cache_free(entry);
    *why = "out of memory";
    return NULL;
}

void pl_cache_free(struct pl_cache_entry *entry)
{
    if (entry) {
        free(entry->folder);
        free(entry->path);
        free(entry->key);
    }
    free(entry);
}

static bool is_own(const struct stat *facts)
{
    return facts->st_uid == geteuid() && !(facts->st_mode & (S_IWGRP | S_IWOTH));
}

/* The size of the code in a whole entry with this key, or 0. */
static size_t code_size(const char *data, size_t size, const char *key)
{
    const char *before_line = memrchr(data, '\n', size - 1);
    size_t line = before_line ? (size_t)(before_line + 1 - data) : 0, key_size = strlen(key);
    if (line <= key_size || memcmp(data + line - key_size, key, key_size) != 0)
        return 0;
    const struct pl_word sum = checksum(data, line - key_size, key);
    bool whole = strlen(sum.s) == size - line && memcmp(data + line, sum.s, size - line) == 0;
    return whole ? line - key_size : 0;
}

void *pl_cache_read(const struct pl_cache_entry *entry, size_t *size)
{
    struct stat facts;
    char *data = NULL;
    int fd = open(entry->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    if (stat(entry->folder, &facts) == 0 && is_own(&facts) && fstat(fd, &facts) == 0 &&
        is_own(&facts) && facts.st_size > 0 && facts.st_size <= MAX_ENTRY_BYTES)
        data = malloc((size_t)facts.st_size);
    if (data && (read(fd, data, (size_t)facts.st_size) != facts.st_size ||
                 !(*size = code_size(data, (size_t)facts.st_size, entry->key)))) {
        free(data);
        data = NULL;
    }
    close(fd);
    return data;
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void pl_cache_remove(const char *path)
{
    nftw(path, remove_one, 4, FTW_DEPTH | FTW_PHYS);
}

/* Removes what writers that were killed have left. */
static void remove_orphans(const char *folder)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return;
    for (const struct dirent *file; (file = readdir(dir));) {
        struct stat facts;
        if (strncmp(file->d_name, PL_CACHE_PARTIAL, strlen(PL_CACHE_PARTIAL)) != 0)
            continue;
        char *path = join("%s%s%s", folder, "/", file->d_name);
        if (path && lstat(path, &facts) == 0 && time(NULL) - facts.st_mtime > ORPHAN_SECONDS)
            pl_cache_remove(path);
        free(path);
    }
    closedir(dir);
}

const char *pl_cache_open_folder(const struct pl_cache_entry *entry)
{
    for (char *slash = entry->folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(entry->folder, 0700);
        *slash = '/';
    }
    (void)mkdir(entry->folder, 0700);
    struct stat facts;
    bool exists = stat(entry->folder, &facts) == 0 && S_ISDIR(facts.st_mode);
    if (exists && !is_own(&facts))
        return "the cache folder is not the user's own, or others can write to it";
    if (!exists || access(entry->folder, W_OK | X_OK) != 0)
        return "the cache folder cannot be written";
    remove_orphans(entry->folder);
    return NULL;
}

/* Writes up to three pieces, and closes the file. */
static bool write_and_close(int fd, const void *data, size_t size, const char *more,
                            const char *last)
{
    FILE *file = fdopen(fd, "wb");
    if (!file) {
        close(fd);
        return false;
    }
    bool written = fwrite(data, size, 1, file) == 1 && fprintf(file, "%s%s", more, last) >= 0;
    return fclose(file) == 0 && written;
}

bool pl_write_file(int at, const char *name, const char *text)
{
    int fd = openat(at, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return fd >= 0 && write_and_close(fd, text, strlen(text), "", "");
}

void pl_cache_store(struct pl_cache_entry *entry, const void *code, size_t size)
{
    char *partial =
        entry && size > 0 ? join("%s/%s%s", entry->folder, PL_CACHE_PARTIAL, "XXXXXX") : NULL;
    int fd = partial ? mkostemp(partial, O_CLOEXEC) : -1;
    if (fd >= 0 &&
        (!write_and_close(fd, code, size, entry->key, checksum(code, size, entry->key).s) ||
         rename(partial, entry->path) != 0))
        unlink(partial);
    free(partial);
    pl_cache_free(entry);
}
