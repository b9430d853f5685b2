/* The disk cache, over a driver whose "binary" is the source repeated. */
#include "expect.h"

#include "gpu/cache.h"

#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

enum { BINARY_BYTES = 200000, NOBODY = 65534 };
enum outcome { WRONG, HIT, BUILT, BUILT_UNCACHED };

static char binary[BINARY_BYTES];
static enum outcome outcome;
static bool stale;

static plait_status build(struct gpu_device *device, const char *source, const char *name,
                          struct gpu_program **program, struct pl_cache_entry *entry)
{
    (void)device, (void)name, (void)program;
    if (strcmp(source, "malformed") == 0)
        return PLAIT_ERR_DEVICE;
    outcome = entry ? BUILT : BUILT_UNCACHED;
    pl_cache_store(entry, binary, sizeof binary);
    return PLAIT_OK;
}

static plait_status load(struct gpu_device *device, struct gpu_binary given, const char *name,
                         struct gpu_program **program)
{
    (void)device, (void)name, (void)program;
    bool same = given.size == sizeof binary && memcmp(given.data, binary, sizeof binary) == 0;
    outcome = same ? HIT : WRONG;
    return stale ? PLAIT_ERR_DEVICE : PLAIT_OK;
}

static enum outcome get(const char *identity, const char *source)
{
    static const struct gpu_driver driver = {.build = build, .load = load};
    for (size_t i = 0, length = strlen(source); i < sizeof binary; i++)
        binary[i] = source[i % length];
    struct gpu_device device = {.identity = identity};
    struct gpu_program *program = NULL;
    return pl_cached_program(&driver, &device, source, "k", &program) == PLAIT_OK ? outcome : WRONG;
}

static bool builds_once(const char *source)
{
    enum outcome first = get("gpu", source);
    return first == BUILT && get("gpu", source) == HIT;
}

/* Counts the files that match, and gives the name of the first. */
static size_t find(const char *pattern, char first[256])
{
    glob_t found;
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (first)
        snprintf(first, 256, "%s", count ? found.gl_pathv[0] : "");
    globfree(&found);
    return count;
}

static void set_folder(const char *variable, const char *name)
{
    char here[256], path[512];
    snprintf(path, sizeof path, "%s/%s", getcwd(here, sizeof here), name);
    unsetenv("XDG_CACHE_HOME");
    setenv(variable, path, 1);
}

static void test_keys(void)
{
    set_folder("XDG_CACHE_HOME", "keys/deep");
    CHECK(builds_once("one"));
    CHECK(get("gpu", "two") == BUILT && get("new driver", "one") == BUILT);
    CHECK(get("gpu", "one") == HIT && get("gpu", "two") == HIT);
    CHECK(get("gpu", "malformed") == WRONG && find("keys/deep/plait/*", NULL) == 3);
    stale = true;
    CHECK(get("gpu", "one") == BUILT);
    stale = false;
    setenv("PLAIT_CACHE", "0", 1);
    CHECK(get("gpu", "one") == BUILT_UNCACHED);
    unsetenv("PLAIT_CACHE");

    set_folder("HOME", "home");
    CHECK(get("gpu", "one") == BUILT && find("home/.cache/plait/*", NULL) == 1);
    setenv("XDG_CACHE_HOME", "relative", 1); /* which the XDG rules say to ignore */
    CHECK(get("gpu", "one") == HIT);
    unsetenv("HOME");
    CHECK(get("gpu", "one") == BUILT_UNCACHED);
}

static void test_damage(void)
{
    char path[256], other[256];
    struct stat facts = {0};
    set_folder("XDG_CACHE_HOME", "damage");
    if (!CHECK(get("gpu", "one") == BUILT && find("damage/plait/*", path) && !stat(path, &facts)))
        return;
    /* Each byte of the header and the key, then some of the binary, up to its last. */
    for (long at = 0, last = facts.st_size - 1; at <= last;
         at += at < 48 ? 1 : (last - at) / 2 + 1) {
        FILE *file = fopen(path, "r+b");
        fseek(file, at, SEEK_SET);
        int byte = fgetc(file);
        fseek(file, at, SEEK_SET);
        fputc(byte ^ 0x10, file);
        fclose(file);
        CHECKF(builds_once("one"), "byte %ld damaged", at);
        CHECKF(truncate(path, at) == 0 && get("gpu", "one") == BUILT, "cut to %ld bytes", at);
    }
    /* A whole entry under another's name. */
    set_folder("XDG_CACHE_HOME", "clash");
    CHECK(get("gpu", "two") == BUILT && find("clash/plait/*", other) && rename(path, other) == 0);
    CHECK(get("gpu", "two") == BUILT);
}

static pid_t spawn(bool (*child)(void))
{
    pid_t pid = fork();
    if (pid == 0)
        _exit(child() ? 0 : 1);
    return pid;
}

static int join(pid_t pid)
{
    int status = -1;
    waitpid(pid, &status, 0);
    return status;
}

/* Once there is an entry, a reader finds a whole one, however often others replace it. */
static bool rewrite_and_read(void)
{
    bool good = get("gpu", "one") != WRONG;
    for (int i = 0; good && i < 40; i++) {
        stale = i % 2;
        good = get("gpu", "one") == (stale ? BUILT : HIT);
    }
    return good;
}

static void test_concurrency(void)
{
    set_folder("XDG_CACHE_HOME", "shared");
    pid_t children[6];
    for (int i = 0; i < 6; i++)
        children[i] = spawn(rewrite_and_read);
    for (int i = 0; i < 6; i++)
        CHECK(join(children[i]) == 0);
    CHECK(find("shared/plait/*", NULL) == 1);
}

static bool die_in_mid_write(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){BINARY_BYTES / 2, BINARY_BYTES / 2});
    return get("gpu", "one") == BUILT;
}

static bool fill_the_disk(void)
{
    signal(SIGXFSZ, SIG_IGN);
    return die_in_mid_write();
}

static void test_broken_writes(void)
{
    char orphan[256];
    set_folder("XDG_CACHE_HOME", "killed");
    signal(SIGXFSZ, SIG_DFL);
    CHECK(join(spawn(fill_the_disk)) == 0 && find("killed/plait/*", NULL) == 0);
    int status = join(spawn(die_in_mid_write));
    CHECK(WIFSIGNALED(status) && find("killed/plait/*", orphan) == 1);
    CHECK(builds_once("one"));
    CHECK(access(orphan, F_OK) == 0); /* for all that the cache knows, its writer is at work */
    CHECK(utime(orphan, &(struct utimbuf){0, 0}) == 0 && get("gpu", "two") == BUILT);
    CHECK(access(orphan, F_OK) != 0);
}

static bool read_only(void)
{
    const bool is_own = geteuid() != 0; /* code is not taken from another's folder */
    if (!is_own && setuid(NOBODY) != 0) /* root may write anywhere */
        _exit(77);
    bool good =
        get("gpu", "one") == (is_own ? HIT : BUILT_UNCACHED) && get("gpu", "two") == BUILT_UNCACHED;
    set_folder("HOME", "frozen/plait");
    return good && get("gpu", "one") == BUILT_UNCACHED;
}

static void test_read_only(void)
{
    char path[256];
    set_folder("XDG_CACHE_HOME", "frozen");
    CHECK(get("gpu", "one") == BUILT && find("frozen/plait/*", path) == 1);
    CHECK(!chmod(".", 0755) && !chmod("frozen", 0755) && !chmod("frozen/plait", 0555) &&
          !chmod(path, 0444));
    int status = join(spawn(read_only));
    if (WIFEXITED(status) && WEXITSTATUS(status) == 77)
        check_skip("a read-only home: cannot stop being root");
    else
        CHECK(status == 0);
    chmod("frozen/plait", 0755);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

int main(void)
{
    char root[] = P_tmpdir "/plait-cache-XXXXXX";
    if (!CHECK(mkdtemp(root) && chdir(root) == 0))
        return check_summary();
    unsetenv("PLAIT_CACHE");
    test_keys();
    test_damage();
    test_concurrency();
    test_broken_writes();
    test_read_only();
    CHECK(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0);
    return check_summary();
}
