/* How many threads a call gets, and running a team of them. */
#include "cpu/threads.h"
#include "base/error.h"
#include "base/settings.h"
#include "cpu/machine.h"

#include <fenv.h>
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

static atomic_int chosen_limit; /* by plait_set_threads */
static int environment_limit;
static bool forked; /* libgomp's team does not survive a fork, and using it hangs */

static void note_fork(void)
{
    forked = true;
}

__attribute__((constructor(101))) static void read_environment(void)
{
    pthread_atfork(NULL, NULL, note_fork);
    environment_limit = pl_read_count("PLAIT_THREADS", MOST_THREADS, 0);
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

int pl_thread_limit(void)
{
    int chosen = atomic_load_explicit(&chosen_limit, memory_order_relaxed);
    if (forked || omp_in_parallel())
        return 1;
    return chosen ? chosen : environment_limit ? environment_limit : omp_get_max_threads();
}

/* On x86 only the SSE modes matter, and they are far cheaper to reach than the whole environment.
 */
#if defined(__x86_64__)
typedef unsigned modes;
#define get_modes(m) (*(m) = _mm_getcsr())
#define set_modes(m) _mm_setcsr(*(m))
#else
typedef fenv_t modes;
#define get_modes fegetenv
#define set_modes fesetenv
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

static void run_team(int threads, int64_t parts, void (*work)(void *, int64_t, int64_t), void *job)
{
    modes callers;
    get_modes(&callers);
    before(job);
#pragma omp parallel num_threads(threads) firstprivate(callers, parts, work, job)
    {
        after(job);
        int64_t index = omp_get_thread_num(), count = omp_get_num_threads();
        int64_t each = parts / count, extra = parts % count;
        int64_t from = index * each + (index < extra ? index : extra);
        modes own;
        get_modes(&own);
        if (index > 0)
            set_modes(&callers);
        work(job, from, from + each + (index < extra));
        if (index > 0)
            set_modes(&own);
        before((char *)job + 1);
    }
    after((char *)job + 1);
}

#else

int pl_thread_limit(void)
{
    return 1;
}

#define run_team(threads, parts, work, job) work(job, 0, parts)

#endif

int pl_threads_for(double bytes, int64_t parts)
{
    double paid = bytes / pl_machine()->thresholds.per_thread;
    if (paid < 2 || parts < 2)
        return 1;
    int threads = pl_thread_limit();
    threads = paid < threads ? (int)paid : threads;
    return parts < threads ? (int)parts : threads;
}

void pl_share(int threads, int64_t parts, void (*work)(void *job, int64_t from, int64_t to),
              void *job)
{
    if (threads > 1)
        run_team(threads, parts, work, job);
    else
        work(job, 0, parts);
}
