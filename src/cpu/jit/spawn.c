/* A helper process starts the program and ends at once, which hands the program to init. The helper
 * is a clone with no exit signal, which wait() does not see. It shares this process's memory while
 * the calling thread sleeps, so a large process copies no page tables and runs no fork handlers. */
#include "cpu/jit/spawn.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* ThreadSanitizer takes every call of clone for a fork. */
#ifdef __GLIBC__
extern __typeof__(clone) __clone; // NOLINT(bugprone-reserved-identifier)
#define clone __clone
#endif

#ifndef SYS_close_range
#define SYS_close_range 436
#endif

enum { STACK_BYTES = 256 << 10, NICENESS = 10 };

struct request {
    const char *path, *folder;
    char *const *argv;
    char **environment;
    posix_spawnattr_t attributes;
};

/* It makes system calls by number, as a library that wraps them would take it for its process. */
__attribute__((no_sanitize("address", "thread"))) static int help(void *argument)
{
    const struct request *request = argument;
    if (syscall(SYS_close_range, 0, ~0U, 0) != 0) /* before Linux 5.9 */
        for (int fd = getdtablesize(); fd-- > 0;)
            syscall(SYS_close, fd);
    for (int fd = 0; fd < 3; fd++)
        syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR);
    syscall(SYS_setsid);
    syscall(SYS_setpriority, PRIO_PROCESS, 0, NICENESS);
    pid_t pid;
    return syscall(SYS_chdir, request->folder) != 0 ||
           posix_spawn(&pid, request->path, NULL, &request->attributes, request->argv,
                       request->environment) != 0;
}

/* From malloc. The strings are the process's own. */
static char **clean_environment(void)
{
    size_t count = 0, kept = 0;
    while (environ && environ[count])
        count++;
    char **clean = calloc(count + 1, sizeof *clean);
    for (size_t i = 0; clean && i < count; i++)
        if (strncmp(environ[i], "LD_PRELOAD=", 11) != 0 && strncmp(environ[i], "PLAIT_", 6) != 0)
            clean[kept++] = environ[i];
    return clean;
}

bool pl_spawn_detached(const char *path, const char *const *argv, const char *folder)
{
    struct request request = {path, folder, (char *const *)argv, clean_environment(), {0}};
    char *stack = malloc(STACK_BYTES);
    int status = -1;
    if (stack && request.environment && posix_spawnattr_init(&request.attributes) == 0) {
        sigset_t all, none, callers;
        sigfillset(&all);
        sigemptyset(&none);
        posix_spawnattr_setsigdefault(&request.attributes, &all);
        posix_spawnattr_setsigmask(&request.attributes, &none);
        posix_spawnattr_setflags(&request.attributes,
                                 POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
        pthread_sigmask(SIG_SETMASK, &all, &callers); /* no handler may run in the helper */
        const pid_t helper = clone(help, stack + STACK_BYTES, CLONE_VM | CLONE_VFORK, &request);
        if (helper > 0)
            waitpid(helper, &status, __WCLONE);
        pthread_sigmask(SIG_SETMASK, &callers, NULL);
        posix_spawnattr_destroy(&request.attributes);
    }
    free(stack);
    free(request.environment);
    return status == 0;
}
