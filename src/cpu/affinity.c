/* Keeps the program's threads on the CPUs that they had. */
#include "cpu/affinity.h"
#include "cpu/process.h"

#ifdef _OPENMP

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The resolver below runs before the library's table of calls is filled in, and before a sanitizer
 * has started. So the call goes through a pointer, and this file is never instrumented. */
static long (*volatile const ask_kernel)(long, ...) = syscall;

void pl_note_affinity(struct pl_affinity *affinity)
{
    affinity->bytes = ask_kernel(SYS_sched_getaffinity, 0, sizeof affinity->cpus, affinity->cpus);
}

void pl_restore_affinity(const struct pl_affinity *affinity)
{
    struct pl_affinity now;
    pl_note_affinity(&now);
    if (affinity->bytes > 0 && now.bytes == affinity->bytes &&
        memcmp(now.cpus, affinity->cpus, (size_t)now.bytes) != 0 && !pl_program_has_openmp())
        ask_kernel(SYS_sched_setaffinity, 0, affinity->bytes, affinity->cpus);
}

#ifdef __GLIBC__

/* libgomp pins in its constructor, which runs before Plait's and keeps no record. The resolver of
 * an indirect function is the one thing that runs earlier, as the library is relocated. */
static struct pl_affinity before_loading;

typedef const struct pl_affinity *getter(void);

static const struct pl_affinity *get_noted(void)
{
    return &before_loading;
}

__attribute__((used)) static getter *note_while_loading(void)
{
    pl_note_affinity(&before_loading);
    return get_noted;
}

__attribute__((visibility("hidden"), ifunc("note_while_loading")))
getter pl_affinity_before_loading;

__attribute__((constructor(101))) static void undo_loading(void)
{
    pl_restore_affinity(pl_affinity_before_loading());
}

#endif
#endif
