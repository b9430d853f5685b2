/* The reader of the kernel cache. The input's first byte says how the rest damages a good entry, or
 * replaces it. The driver must never be given a binary that the file's checksum does not cover. */
#include "gpu/cache.h"

#include <assert.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char binary[] = "the compiled kernel";
static bool loaded, loaded_other;

static plait_status build(struct gpu_device *device, const char *source, const char *name,
                          struct gpu_program **program, struct pl_cache_entry *entry)
{
    (void)device, (void)source, (void)name, (void)program;
    pl_cache_store(entry, binary, sizeof binary);
    return PLAIT_OK;
}

static plait_status load(struct gpu_device *device, struct gpu_binary given, const char *name,
                         struct gpu_program **program)
{
    (void)device, (void)name, (void)program;
    loaded = true;
    loaded_other = given.size != sizeof binary || memcmp(given.data, binary, sizeof binary) != 0;
    return loaded_other ? PLAIT_ERR_DEVICE : PLAIT_OK;
}

static void get(void)
{
    static const struct gpu_driver driver = {.build = build, .load = load};
    struct gpu_program *program = NULL;
    loaded = loaded_other = false;
    plait_status status =
        pl_cached_program(&driver, &(struct gpu_device){.identity = "gpu"}, "text", "k", &program);
    assert(status == PLAIT_OK);
}

static char path[4096];
static uint8_t good[256];
static size_t good_size;

static void find_entry(void)
{
    get();
    glob_t found;
    snprintf(path, sizeof path, "%s/plait/*.bin", getenv("XDG_CACHE_HOME"));
    if (glob(path, 0, NULL, &found) != 0 || found.gl_pathc != 1)
        abort();
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    FILE *file = fopen(path, "rbe");
    assert(file);
    good_size = fread(good, 1, sizeof good, file);
    fclose(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!good_size)
        find_entry();
    if (size-- == 0)
        return 0;
    int way = *data++ % 3;
    FILE *file = fopen(path, "wbe");
    assert(file);
    size_t length = way == 0 && size < good_size ? good_size : size, changed = 0;
    for (size_t i = 0; i < length; i++) {
        uint8_t old = i < good_size ? good[i] : 0, byte = i < size ? data[i] : 0;
        byte ^= way < 2 ? old : 0;
        changed += byte != old;
        fputc(byte, file);
    }
    fclose(file);

    /* Another binary needs its checksum too, which the fuzzer can learn from the comparison. */
    get();
    assert(!loaded_other || changed > 2);
    assert(loaded || changed > 0 || length != good_size);
    get();
    assert(loaded && !loaded_other);
    return 0;
}
