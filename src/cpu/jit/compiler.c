/* Finds the compiler, and gives it a folder, a command line and a time limit. */
#include "cpu/jit/compiler.h"
#include "base/settings.h"
#include "cpu/jit/spawn.h"
#include "cpu/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

/* This text never varies: the folder, the entry, the time limit and the command are its arguments.
 * It gives the entry the form of base/cache.c. */
static const char script[] =
    "export TMPDIR=\"$1\"; entry=$2; shift 2; exec >>log 2>&1\n"
    "if timeout -s KILL \"$@\"; then\n"
    "    cat key >>loops.so && cksum <loops.so >sum && cat sum >>loops.so &&\n"
    "        chmod 600 loops.so && mv -fT loops.so \"$entry\"\n"
    "fi\n"
    "cd / && rm -rf \"$TMPDIR\"\n";

/* The flags name an ISA and never this CPU, as machines of several kinds may share the cache. Those
 * of cmake/kernels.cmake are the same. */
#define FLAGS \
    "-std=gnu11 -O2 -w -shared -fPIC -ffp-contract=off -fno-math-errno -fstack-clash-protection"
#define AVX2_FLAGS " -mavx2 -mfma -mf16c"
static const char *const flags[PL_ISA_COUNT] = {
    [PL_BASELINE] = FLAGS,
    [PL_NEON] = FLAGS " -DPL_ISA_NEON",
    [PL_AVX2] = FLAGS " -DPL_ISA_AVX2" AVX2_FLAGS,
    [PL_AVX512] =
        FLAGS " -DPL_ISA_AVX512" AVX2_FLAGS " -mavx512f -mavx512bw -mavx512dq -mavx512vl -mbmi2"};

enum { MOST_SECONDS = 86400, SECONDS_TO_CLEAN_UP = 5 };
static int seconds = 45;

/* Hashes: of the entry that this process started last, and of a compiler with a cache folder. */
static _Atomic uint64_t last_started, known_good, known_bad;

__attribute__((constructor(101))) static void read_environment(void)
{
    seconds = pl_read_count("PLAIT_CC_TIMEOUT", MOST_SECONDS, seconds);
}

static const char *chosen_name(void)
{
    const char *name = secure_getenv("PLAIT_CC");
    return name && *name ? name : NULL;
}

bool pl_compiler_is_off(void)
{
    return chosen_name() && strcmp(chosen_name(), "none") == 0;
}

const char *pl_compiler_flags(void)
{
    return flags[pl_isa];
}

int pl_compiler_lifetime(void)
{
    return seconds + SECONDS_TO_CLEAN_UP;
}

static bool is_program(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

/* Gives an absolute path. The parts of $PATH that depend on the working folder are passed over. */
static bool find_program(const char *name, char path[static PATH_MAX])
{
    const char *setting = getenv("PATH"), *folders = setting ? setting : "/usr/bin:/bin";
    if (strchr(name, '/')) {
        const size_t used = *name != '/' && getcwd(path, PATH_MAX) ? strlen(path) : 0;
        return snprintf(path + used, PATH_MAX - used, "%s%s", used ? "/" : "", name) <
                   (int)(PATH_MAX - used) &&
               is_program(path);
    }
    for (size_t size; *folders; folders += size + (folders[size] == ':')) {
        size = strcspn(folders, ":");
        if (*folders == '/' &&
            snprintf(path, PATH_MAX, "%.*s/%s", (int)size, folders, name) < PATH_MAX &&
            is_program(path))
            return true;
    }
    return false;
}

static bool find_compiler(char path[static PATH_MAX])
{
    if (chosen_name())
        return find_program(chosen_name(), path);
    return find_program("cc", path) || find_program("gcc", path) || find_program("clang", path);
}

static uint64_t setup_of(const struct pl_cache_entry *entry)
{
    const char *name = chosen_name() ? chosen_name() : "";
    return pl_hash(pl_hash(PL_HASH_START, name, strlen(name) + 1), entry->folder,
                   strlen(entry->folder));
}

static bool name_folder(const struct pl_cache_entry *entry, uint64_t hash,
                        char path[static PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/" PL_CACHE_PARTIAL "%016llx", entry->folder,
                    (unsigned long long)hash) < PATH_MAX;
}

/* A folder that outlives its script, which must have been killed, is removed. */
static bool is_at_work(const struct pl_cache_entry *entry, uint64_t hash)
{
    char folder[PATH_MAX];
    struct stat facts;
    if (!name_folder(entry, hash, folder) || lstat(folder, &facts) != 0)
        return false;
    if (llabs(time(NULL) - facts.st_mtime) <= pl_compiler_lifetime())
        return true;
    pl_cache_remove(folder);
    return false;
}

bool pl_is_compiling(const struct pl_cache_entry *entry)
{
    return is_at_work(entry, entry->hash);
}

bool pl_has_compiler_at_work(const struct pl_cache_entry *entry)
{
    return is_at_work(entry, last_started);
}

/* Why this process can get no code through the entry's folder, or NULL. */
static const char *find_obstacle(const struct pl_cache_entry *entry)
{
    struct statvfs facts;
    const char *why = pl_cache_open_folder(entry);
    if (!why && statvfs(entry->folder, &facts) == 0 && facts.f_flag & ST_NOEXEC)
        return "the cache folder is mounted noexec";
    return !why && known_bad == setup_of(entry) ? "the compiler failed on an earlier formula" : why;
}

static bool write_files(const char *folder, const char *key, const char *source, int *log)
{
    const int at = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const bool written =
        at >= 0 && pl_write_file(at, "key", key) && pl_write_file(at, "loops.c", source);
    if (written && log && *log < 0)
        *log = openat(at, "log", O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (at >= 0)
        close(at);
    return written;
}

static bool launch(const struct pl_cache_entry *entry, const char *folder, const char *compiler)
{
    struct pl_word limit = pl_word("%d", seconds), words = pl_word("%s", flags[pl_isa]);
    const char *argv[40] = {"sh", "-c", script, "plait", folder, entry->path, limit.s, compiler};
    int count = 8;
    for (char *rest = words.s; rest;)
        argv[count++] = strsep(&rest, " ");
    memcpy(argv + count, (const char *[]){"-o", "loops.so", "loops.c", "-lm"}, 4 * sizeof *argv);
    return pl_spawn_detached("/bin/sh", argv, folder);
}

enum pl_start pl_start_compiler(const struct pl_cache_entry *entry, const char *source, int *log,
                                struct pl_word *why)
{
    char compiler[PATH_MAX], folder[PATH_MAX];
    if (!find_compiler(compiler)) {
        *why = chosen_name() ? pl_word("PLAIT_CC is '%.100s', which is no program", chosen_name())
                             : pl_word("there is no cc, gcc or clang on the PATH");
        return PL_CANNOT_START;
    }
    const char *obstacle = find_obstacle(entry);
    *why = pl_word("%s", obstacle ? obstacle : "the cache folder is full, or cannot be written");
    uint64_t before = last_started;
    if (obstacle || !name_folder(entry, entry->hash, folder))
        return PL_CANNOT_START;
    if (is_at_work(entry, before))
        return PL_BUSY;
    if (mkdir(folder, 0700) != 0)
        return errno == EEXIST && pl_is_compiling(entry) ? PL_BUSY : PL_CANNOT_START;

    /* Another thread may have started a compiler, or another process finished this entry. */
    size_t size;
    void *finished = pl_cache_read(entry, &size);
    enum pl_start outcome = PL_CANNOT_START;
    if (finished || !atomic_compare_exchange_strong(&last_started, &before, entry->hash)) {
        outcome = PL_BUSY;
    } else if (write_files(folder, entry->key, source, log)) {
        *why = pl_word("the system does not let the compiler start");
        outcome = launch(entry, folder, compiler) ? PL_STARTED : PL_CANNOT_START;
    }
    if (outcome != PL_STARTED)
        pl_cache_remove(folder);
    free(finished);
    return outcome;
}

struct pl_word pl_note_outcome(const struct pl_cache_entry *entry, bool has_worked, int log)
{
    if (has_worked)
        known_good = setup_of(entry);
    else if (known_good != setup_of(entry))
        known_bad = setup_of(entry);
    char line[100] = "";
    if (log >= 0 && read(log, line, sizeof line - 1) > 0)
        line[strcspn(line, "\n")] = '\0';
    return pl_word("the compiler failed, or took over %d s%s%s", seconds, *line ? ": " : "", line);
}
