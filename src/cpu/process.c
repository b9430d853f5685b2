/* Asks the dynamic linker and the kernel what OpenMP has no call for. */
#include "cpu/process.h"

#ifdef _OPENMP

#include <ctype.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (const ElfW(Phdr) *p = object->dlpi_phdr; p < object->dlpi_phdr + object->dlpi_phnum; p++)
        if (p->p_type == PT_LOAD && address - object->dlpi_addr - p->p_vaddr < p->p_memsz)
            return true;
    return false;
}

static bool is_named(const char *path, const char *start)
{
    const char *slash = strrchr(path, '/');
    return strncmp(slash ? slash + 1 : path, start, strlen(start)) == 0;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the dynamic linker gives addresses as integers */
static bool needs_openmp(const struct dl_phdr_info *object)
{
    const ElfW(Dyn) *entries = NULL;
    uintptr_t names = 0;
    for (const ElfW(Phdr) *p = object->dlpi_phdr; p < object->dlpi_phdr + object->dlpi_phnum; p++)
        if (p->p_type == PT_DYNAMIC)
            entries = (const ElfW(Dyn) *)(object->dlpi_addr + p->p_vaddr);
    for (const ElfW(Dyn) *e = entries; e && e->d_tag != DT_NULL; e++)
        if (e->d_tag == DT_STRTAB) /* relocated in most objects, but not in all */
            names = e->d_un.d_ptr + (holds(object, e->d_un.d_ptr) ? 0 : object->dlpi_addr);
    for (const ElfW(Dyn) *e = entries; names && e->d_tag != DT_NULL; e++) {
        const char *name = e->d_tag == DT_NEEDED ? (const char *)names + e->d_un.d_val : "";
        if (is_named(name, "libgomp") || is_named(name, "libomp") || is_named(name, "libiomp"))
            return true;
    }
    return false;
}
/* NOLINTEND(performance-no-int-to-ptr) */

struct search {
    unsigned long long loads; /* of objects into the process, when the search was last made */
    bool found;
};

static int look_for_openmp(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    const bool is_program = !*object->dlpi_name; /* it comes first */
    if (is_program && search->loads == object->dlpi_adds)
        return 1;
    search->loads = object->dlpi_adds;
    search->found = (is_program && holds(object, (uintptr_t)omp_get_max_threads)) ||
                    (!is_named(object->dlpi_name, "libplait") && needs_openmp(object));
    return search->found;
}

bool pl_program_has_openmp(void)
{
    static _Thread_local struct search search = {ULLONG_MAX, false};
    if (!search.found)
        dl_iterate_phdr(look_for_openmp, &search);
    return search.found;
}

enum { PLAIT_IS_FIRST = 1, OPENMP_IS_FIRST };

static int find_first(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size, (void)data;
    if (holds(object, (uintptr_t)find_first))
        return PLAIT_IS_FIRST;
    return holds(object, (uintptr_t)omp_get_max_threads) ? OPENMP_IS_FIRST : 0;
}

bool pl_inherits_openmp(void)
{
    enum { FLAGS_FIELD = 9, FORKED_WITHOUT_EXEC = 0x40 }; /* proc(5), and the kernel's sched.h */
    if (dl_iterate_phdr(find_first, NULL) != OPENMP_IS_FIRST)
        return false;
    char line[256];
    const int file = open("/proc/self/stat", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const ssize_t length = read(file, line, sizeof line - 1);
    close(file);
    line[length > 0 ? length : 0] = 0;
    const char *at = strrchr(line, ')'); /* the end of the second field, a name of any characters */
    for (int field = 2; at && field < FLAGS_FIELD; field++)
        at = strchr(at + 1, ' ');
    return at && strtoul(at, NULL, 10) & FORKED_WITHOUT_EXEC;
}

int pl_count_threads(void)
{
    struct stat folder;
    return stat("/proc/self/task", &folder) == 0 && folder.st_nlink > 2 ? (int)folder.st_nlink - 2
                                                                        : INT_MAX;
}

/* The stack that OpenMP gives a thread, or more. */
static size_t stack_bytes(void)
{
    static const char *const variables[] = {"OMP_STACKSIZE", "GOMP_STACKSIZE", "KMP_STACKSIZE"};
    static const char units[] = {'b', 'k', 'm', 'g'};
    size_t bytes = 0;
    pthread_attr_t defaults;
    pthread_attr_init(&defaults);
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
        const char *text = getenv(variables[i]);
        char *end = NULL;
        const size_t number = text ? strtoul(text, &end, 10) : 0;
        const char *unit =
            end ? memchr(units, tolower((unsigned char)end[strspn(end, " ")]), sizeof units) : NULL;
        const int shift = unit ? 10 * (int)(unit - units) : 10;
        if (number < (size_t)1 << (48 - shift) && number << shift > bytes)
            bytes = number << shift;
    }
    return bytes;
}

/* A thread that only shows that it can exist. This lies above its stack. */
struct trial {
    pthread_t thread;
    pthread_mutex_t *gate;
    long id;
};

static void *wait_at_gate(void *data)
{
    struct trial *trial = data;
    trial->id = syscall(SYS_gettid);
    pthread_mutex_lock(trial->gate);
    pthread_mutex_unlock(trial->gate);
    return NULL;
}

/* The stacks are mapped here, as the C library would keep its own from OpenMP's use. */
bool pl_can_start_threads(int count)
{
    enum { PAGE = 1 << 16, FOR_THE_HEAP = 1 << 20 };
    const size_t stack = (stack_bytes() / PAGE + 1) * PAGE, each = stack + PAGE;
    const size_t size = (size_t)count * each + FOR_THE_HEAP;
    char *room = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (room == MAP_FAILED)
        return false;
    pthread_mutex_t gate = PTHREAD_MUTEX_INITIALIZER;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_mutex_lock(&gate);
    int started = 0;
    for (char *at = room; started < count; started++, at += each) {
        struct trial *trial = (struct trial *)(at + stack);
        trial->gate = &gate;
        if (pthread_attr_setstack(&attributes, at, stack) != 0 ||
            pthread_create(&trial->thread, &attributes, wait_at_gate, trial) != 0)
            break;
    }
    pthread_mutex_unlock(&gate);
    for (int i = 0; i < started; i++) {
        const struct trial *trial = (struct trial *)(room + (size_t)i * each + stack);
        pthread_join(trial->thread, NULL);
        /* A thread counts against the limits for a moment after it is joined. */
        for (int turn = 0; turn < 1000 && syscall(SYS_tgkill, getpid(), trial->id, 0) == 0; turn++)
            sched_yield();
    }
    pthread_attr_destroy(&attributes);
    munmap(room, size);
    return started == count;
}

#endif
