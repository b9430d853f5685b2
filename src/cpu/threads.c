/* The limit on threads, and running a team of them. */
#include "cpu/threads.h"
#include "base/error.h"
#include "base/inline.h"
#include "base/settings.h"
#include "cpu/affinity.h"
#include "cpu/process.h"
#include "cpu/quota.h"

#include <fenv.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifdef _OPENMP
#include <omp.h>
#endif
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

enum { MOST_THREADS = 4096 };

/* libplait_blas defines this as true. */
__attribute__((weak)) bool pl_replaces_blas;

static atomic_int chosen_limit; /* by plait_set_threads */
static int environment_limit;   /* from $PLAIT_THREADS */
static int blas_limit;          /* from the variables of the BLAS that Plait replaces */
static bool openmp_is_told;     /* its count is the user's, and not that of the CPUs */
static bool forked;             /* libgomp's team does not survive a fork, and using it hangs */

static void note_fork(void)
{
    forked = true;
}

/* The variables of other libraries are theirs to judge, so a wrong one counts as not set. */
static int foreign_count(const char *name)
{
    const char *text = getenv(name);
    const long count = text ? strtol(text, NULL, 10) : 0;
    return count < 1 ? 0 : count < MOST_THREADS ? (int)count : MOST_THREADS;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

__attribute__((constructor(101))) static void read_environment(void)
{
    static const char *const of_blas[] = {"OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS",
                                          "BLIS_NUM_THREADS"};
    pthread_atfork(NULL, NULL, note_fork);
    environment_limit = pl_read_count("PLAIT_THREADS", MOST_THREADS, 0);
    openmp_is_told = foreign_count("OMP_NUM_THREADS") > 0;
    for (size_t i = 0; i < sizeof of_blas / sizeof *of_blas && pl_replaces_blas; i++) {
        const int count = foreign_count(of_blas[i]);
        blas_limit = count && blas_limit ? least(count, blas_limit) : count + blas_limit;
    }
}

plait_status plait_set_threads(int threads)
{
    if (threads < 0 || threads > MOST_THREADS)
        return pl_blame(pl_fail(PLAIT_ERR_ARGUMENT, "argument 'threads' is %d, not from 0 to %d",
                                threads, MOST_THREADS),
                        "set_threads");
    atomic_store_explicit(&chosen_limit, threads, memory_order_relaxed);
    return PLAIT_OK;
}

#ifdef _OPENMP

static int quota, usable_cpus;
static bool inherited;

static void survey(void)
{
    quota = pl_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
    inherited = pl_inherits_openmp();
    usable_cpus = blas_limit ? least(omp_get_num_procs(), quota) : 1;
}

/* OpenMP keeps a pool of workers for each thread that opens teams. */
struct pool {
    int size;          /* of the largest team so far, with the caller. 0 before OpenMP is asked */
    int programs;      /* the size of the program's own team, once that has been seen */
    int calls_to_wait; /* before the next try to grow, after one that failed */
};

static _Thread_local struct pool pool;

PL_APART void meet_openmp(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct pl_affinity affinity;
    pl_note_affinity(&affinity);
    pthread_once(&once, survey);
    omp_get_max_threads(); /* LLVM's runtime pins at the first question */
    pl_restore_affinity(&affinity);
    pool.size = 1;
}

int pl_thread_limit(void)
{
    const int chosen = atomic_load_explicit(&chosen_limit, memory_order_relaxed);
    if (forked || (chosen ? chosen : environment_limit) == 1)
        return 1;
    if (pool.size == 0)
        meet_openmp();
    if (inherited || omp_get_level() > 0) /* a nested team would start new threads each time */
        return 1;
    if (chosen || environment_limit)
        return chosen ? chosen : environment_limit;
    const int usual = least(omp_get_max_threads(), openmp_is_told ? INT_MAX : quota);
    return blas_limit ? least(blas_limit, usual > usable_cpus ? usual : usable_cpus) : usual;
}

/* libgomp ends the workers that a team leaves out, and with them their threadprivate values. So a
 * team is as large as the program's own. Threads above the limit are woken only if they exist. */
static int team_for(int limit)
{
    const int programs = omp_get_max_threads();
    if (programs > limit && pool.programs != programs && pl_program_has_openmp() &&
        pl_count_threads() >= least(programs, omp_get_thread_limit()))
        pool.programs = programs;
    return programs > limit && pool.programs == programs ? programs : limit;
}

/* On x86 only SSE's modes and flags matter, and they are far cheaper to reach than the whole
 * environment. */
#if defined(__x86_64__)
typedef unsigned modes;
#define get_modes(m) (*(m) = _mm_getcsr())
#define set_modes(m) _mm_setcsr(*(m))
#define get_flags() ((int)_MM_GET_EXCEPTION_STATE())
#define add_flags(flags) _mm_setcsr(_mm_getcsr() | (unsigned)(flags))
#else
typedef fenv_t modes;
#define get_modes fegetenv
#define set_modes fesetenv
#define get_flags() fetestexcept(FE_ALL_EXCEPT)
#define add_flags feraiseexcept
#endif

/* OpenMP orders a team's work after its start and before its end. LLVM 14's runtime now and then
 * fails to tell ThreadSanitizer so. */
#ifdef PL_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#define before(point) __tsan_release(point)
#define after(point) __tsan_acquire(point)
#else
#define before(point) (void)(point)
#define after(point) (void)(point)
#endif

/* The part at which a thread starts. Giving all that is left over to the first threads, as OpenMP
 * does with elements, would shift the later shares by many parts. */
static int64_t share_start(int64_t parts, int64_t index, int64_t count)
{
    return parts / count * index + (parts % count * index + count / 2) / count;
}

/* The first `threads` of the team work. A worker takes on the caller's floating-point environment,
 * hands over the flags that it raised, and gets its own back. */
static void run_team(int team, int threads, int64_t parts, pl_work *work, void *job)
{
    modes callers;
    get_modes(&callers);
    const int known = get_flags();
    atomic_int raised = 0;
    before(job);
#pragma omp parallel num_threads(team) firstprivate(callers, known, threads, parts, work, job)
    {
        after(job);
        const int64_t index = omp_get_thread_num(), count = least(omp_get_num_threads(), threads);
        const int64_t from = share_start(parts, index, count);
        const int64_t to = index < count ? share_start(parts, index + 1, count) : from;
        if (from < to && index == 0) {
            work(job, from, to);
        } else if (from < to) {
            modes own;
            get_modes(&own);
            set_modes(&callers);
            work(job, from, to);
            if (get_flags() & ~known)
                atomic_fetch_or_explicit(&raised, get_flags() & ~known, memory_order_relaxed);
            set_modes(&own);
        }
        before((char *)job + 1);
    }
    after((char *)job + 1);
    if (raised)
        add_flags(raised);
}

/* If OpenMP could not start the new workers, those that Plait has already do the work. */
PL_APART void run_larger_team(int team, int threads, int64_t parts, pl_work *work, void *job)
{
    enum { CALLS_BETWEEN_TRIES = 64 };
    if (pool.calls_to_wait > 0 || !pl_can_start_threads(team - pool.size)) {
        pool.calls_to_wait = pool.calls_to_wait > 0 ? pool.calls_to_wait - 1 : CALLS_BETWEEN_TRIES;
        if (pool.size > 1 && !pl_program_has_openmp())
            run_team(pool.size, threads, parts, work, job);
        else
            work(job, 0, parts);
        return;
    }
    struct pl_affinity affinity;
    pl_note_affinity(&affinity);
    pool.size = team;
    run_team(team, threads, parts, work, job);
    pl_restore_affinity(&affinity);
}

static void share(int threads, int64_t parts, pl_work *work, void *job)
{
    const int team = team_for(threads);
    if (team > pool.size) {
        run_larger_team(team, threads, parts, work, job);
        return;
    }
    /* A lowered limit ends workers. In the program's pool they come and go unseen anyway. */
    if (team < pool.size && team == threads && !pl_program_has_openmp())
        pool.size = team;
    run_team(team, threads, parts, work, job);
}

#else

int pl_thread_limit(void)
{
    return 1;
}

#define share(threads, parts, work, job) work(job, 0, parts)

#endif

void pl_share(int threads, int64_t parts, pl_work *work, void *job)
{
    if (threads > 1 && parts > 1)
        share(threads, parts, work, job);
    else
        work(job, 0, parts);
}
