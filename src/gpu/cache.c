/* An entry is one file: a header, the key, then the binary. The key is the whole identity and
 * source, so a clash of file names is only a miss. A file appears by rename, complete; the checksum
 * catches what a crash of the machine or a bad disk leaves. */
#include "gpu/cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { MAX_ENTRY_BYTES = 1 << 28, ORPHAN_SECONDS = 3600 };

static const uint64_t FORMAT = 0x31307469616c70; /* "plait01" */
static const char PARTIAL[] = "partial-";

struct header {
    uint64_t format, key_size, binary_size, checksum;
};

struct cache_slot {
    char folder[PATH_MAX];
    char path[PATH_MAX + 32];
    char *key;
    size_t key_size;
};

/* FNV-1a. */
static uint64_t hash(const void *data, size_t size)
{
    uint64_t h = 0xcbf29ce484222325;
    for (size_t i = 0; i < size; i++)
        h = (h ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
    return h;
}

/* Entries are code, so a set-user-ID program does not take the folder from its environment. */
static bool find_folder(char folder[PATH_MAX])
{
    const char *use = getenv("PLAIT_CACHE");
    const char *xdg = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    if (use && strcmp(use, "0") == 0)
        return false;
    if (xdg && xdg[0] == '/')
        return snprintf(folder, PATH_MAX, "%s/plait", xdg) < PATH_MAX;
    return home && home[0] == '/' && snprintf(folder, PATH_MAX, "%s/.cache/plait", home) < PATH_MAX;
}

static bool make_writable_folder(char *folder)
{
    for (char *slash = folder; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        (void)mkdir(folder, 0700);
        *slash = '/';
    }
    return (mkdir(folder, 0700) == 0 || errno == EEXIST) && access(folder, W_OK | X_OK) == 0;
}

static struct cache_slot *find_slot(const char *identity, const char *name, const char *source)
{
    struct cache_slot *slot = malloc(sizeof *slot);
    if (!slot || !find_folder(slot->folder) ||
        asprintf(&slot->key, "%s\n%s\n%s", identity, name, source) < 0) {
        free(slot);
        return NULL;
    }
    slot->key_size = strlen(slot->key);
    snprintf(slot->path, sizeof slot->path, "%s/%016llx.bin", slot->folder,
             (unsigned long long)hash(slot->key, slot->key_size));
    return slot;
}

static void free_slot(struct cache_slot *slot)
{
    if (slot)
        free(slot->key);
    free(slot);
}

/* Returns the binary, from malloc, or NULL unless the entry is whole and has the slot's key. */
static void *read_entry(const struct cache_slot *slot, size_t *size)
{
    FILE *file = fopen(slot->path, "rbe");
    if (!file)
        return NULL;
    struct header h;
    char *data = NULL;
    if (fread(&h, sizeof h, 1, file) == 1 && h.format == FORMAT && h.key_size == slot->key_size &&
        h.binary_size <= MAX_ENTRY_BYTES)
        data = malloc(h.key_size + h.binary_size);
    if (data && fread(data, h.key_size, 1, file) == 1 && memcmp(data, slot->key, h.key_size) == 0 &&
        fread(data, h.binary_size, 1, file) == 1 && hash(data, h.binary_size) == h.checksum) {
        *size = h.binary_size;
    } else {
        free(data);
        data = NULL;
    }
    fclose(file);
    return data;
}

/* Removes the partial files of writers that were killed. */
static void remove_orphans(const char *folder)
{
    DIR *dir = opendir(folder);
    if (!dir)
        return;
    struct stat facts;
    for (const struct dirent *entry; (entry = readdir(dir));)
        if (strncmp(entry->d_name, PARTIAL, strlen(PARTIAL)) == 0 &&
            fstatat(dirfd(dir), entry->d_name, &facts, 0) == 0 &&
            time(NULL) - facts.st_mtime > ORPHAN_SECONDS)
            unlinkat(dirfd(dir), entry->d_name, 0);
    closedir(dir);
}

static bool write_all(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t step = write(fd, (const char *)data + done, size - done);
        if (step > 0)
            done += (size_t)step;
        else if (step == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static void write_entry(const struct cache_slot *slot, struct gpu_binary binary)
{
    char partial[sizeof slot->path];
    snprintf(partial, sizeof partial, "%s/%sXXXXXX", slot->folder, PARTIAL);
    int fd = mkostemp(partial, O_CLOEXEC);
    if (fd < 0)
        return;
    struct header h = {FORMAT, slot->key_size, binary.size, hash(binary.data, binary.size)};
    bool written = write_all(fd, &h, sizeof h) && write_all(fd, slot->key, slot->key_size) &&
                   write_all(fd, binary.data, binary.size);
    if (close(fd) != 0 || !written || rename(partial, slot->path) != 0)
        unlink(partial);
}

void pl_cache_store(struct cache_slot *slot, struct gpu_binary binary)
{
    if (slot && binary.size > 0 && binary.size <= MAX_ENTRY_BYTES) {
        remove_orphans(slot->folder);
        write_entry(slot, binary);
    }
    free_slot(slot);
}

plait_status pl_cached_program(const struct gpu_driver *driver, struct gpu_device *device,
                               const char *source, const char *name, struct gpu_program **program)
{
    struct cache_slot *slot = find_slot(device->identity, name, source);
    size_t size = 0;
    void *data = slot ? read_entry(slot, &size) : NULL;
    bool loaded =
        data && driver->load(device, (struct gpu_binary){data, size}, name, program) == PLAIT_OK;
    free(data);

    /* Asking for a binary can cost a compile of its own, so ask only if it can be kept. */
    if (slot && (loaded || !make_writable_folder(slot->folder))) {
        free_slot(slot);
        slot = NULL;
    }
    plait_status status = loaded ? PLAIT_OK : driver->build(device, source, name, program, slot);
    if (status != PLAIT_OK)
        free_slot(slot);
    return status;
}
