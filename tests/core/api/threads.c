/* Many callers, fork, OpenMP regions, and the floating-point modes of workers. */
#include "api.h"

#include <dirent.h>
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLERS = 8, LONG = 1 << 20 }; /* LONG elements are enough for several threads */

/* ThreadSanitizer starts a thread of its own with the program's first. */
#ifndef EXTRA_THREADS
#define EXTRA_THREADS 0
#endif

static pthread_barrier_t start;

/* Works on a context of its own, in a signature that is not compiled ahead. */
static bool works_alone(int64_t n, int factor, int rounds)
{
    plait_context *ctx = NULL;
    plait_view x = {0};
    float one = 1;
    double total = 0;
    if (plait_open(device.name, &ctx) != PLAIT_OK)
        return false;
    bool right = plait_alloc(ctx, PLAIT_F32, n, &x) == PLAIT_OK &&
                 plait_transfer(ctx, plait_f32(&one, 1), plait_at(x, 0)) == PLAIT_OK &&
                 plait_copy(ctx, plait_slice(x, 0, n - 1, 0), plait_slice(x, 1, n - 1, 1)) == 0;
    for (int64_t want = n * factor; right && rounds-- > 0; want *= factor)
        right = plait_scal(ctx, plait_val(factor), x) == PLAIT_OK &&
                plait_asum(ctx, x, plait_f64(&total, 1)) == PLAIT_OK && total == (double)want;
    plait_free(ctx, &x);
    plait_close(ctx);
    return right;
}

static void *caller(void *argument)
{
    int id = *(int *)argument;
    double x = 1;
    pthread_barrier_wait(&start);
    CHECKF(works_alone(device.is_cpu && id % 2 ? LONG : 1000 + id, id + 2, 5), "caller %d: %s", id,
           plait_last_error());

    /* Each thread has its own last message. */
    plait_axpy_f64(1, 2, id % 2 ? NULL : &x, 1, id % 2 ? &x : NULL, 1);
    pthread_barrier_wait(&start);
    CHECK(strstr(plait_last_error(), id % 2 ? "'x'" : "'y'"));
    return NULL;
}

void check_callers(void)
{
    if (strncmp(device.info->name, "Mock GPU", 8) == 0) {
        check_skip("callers on several threads: the mock driver serves one at a time");
        return;
    }
    pthread_t threads[CALLERS];
    int ids[CALLERS], count = device.is_cpu ? CALLERS : 3;
    pthread_barrier_init(&start, NULL, (unsigned)count);
    for (int i = 0; i < count; i++) {
        ids[i] = i;
        if (pthread_create(&threads[i], NULL, caller, &ids[i]) != 0)
            give_up("cannot start a thread");
    }
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    pthread_barrier_destroy(&start);
}

static int thread_count(void)
{
    int count = 0;
    DIR *tasks = opendir("/proc/self/task");
    if (!tasks)
        return 0;
    for (struct dirent *entry; (entry = readdir(tasks));)
        count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

/* It comes before any other threaded call. It also shows that LONG does reach the workers. */
static void check_when_threads_start(void)
{
    int before = thread_count();
    if (before == 0) {
        check_skip("threads cannot be counted without /proc");
        return;
    }
    require_ok(plait_set_threads(1));
    CHECK(works_alone(LONG, 2, 1) && thread_count() == before);
    require_ok(plait_set_threads(3));
    CHECK(works_alone(1000, 2, 1) && thread_count() == before);
#ifdef _OPENMP
    CHECK(works_alone(LONG, 2, 1) && thread_count() > before &&
          thread_count() <= before + 2 + EXTRA_THREADS);
#endif
}

static void check_fork(void)
{
    CHECK(works_alone(LONG, 2, 1));
    pid_t child = fork();
    if (child == 0) {
        alarm(120); /* a hang becomes a failure */
        _exit(!works_alone(LONG, 3, 2));
    }
    int status = -1;
    CHECK(works_alone(LONG, 4, 2));
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

static void check_parallel_region(void)
{
#ifdef _OPENMP
#pragma omp parallel for num_threads(3)
    for (int i = 0; i < 3; i++)
        CHECK(works_alone(LONG, i + 2, i + 1));
#else
    check_skip("calls in a parallel region: the compiler has no OpenMP");
#endif
}

static int64_t count_of(double value, const double *x)
{
    int64_t count = 0;
    for (int i = 0; i < LONG; i++)
        count += same_real(x[i], value);
    return count;
}

static void scale_all(double *x, double value, double factor)
{
    for (int i = 0; i < LONG; i++)
        x[i] = value;
    CHECK_OK(plait_scal(device.ctx, plait_val(factor), plait_f64(x, LONG)));
}

static void set_flush_to_zero(bool on)
{
    fenv_t modes;
    fegetenv(&modes);
#ifdef __x86_64__
    modes.__mxcsr = (modes.__mxcsr & ~0x8000u) | (on ? 0x8000u : 0);
#else
    modes.__fpcr = (modes.__fpcr & ~0x1000000u) | (on ? 0x1000000u : 0);
#endif
    fesetenv(&modes);
}

static void check_modes(void)
{
    static const struct {
        int mode;
        double square; /* of 1 + 2^-52 */
    } cases[] = {{FE_UPWARD, 1 + 0x3p-52}, {FE_TONEAREST, 1 + 0x2p-52}};
    double *x = require_memory(LONG * sizeof *x);
    for (int i = 0; i < COUNT(cases); i++) {
        fesetround(cases[i].mode);
        scale_all(x, 1 + 0x1p-52, 1 + 0x1p-52);
        CHECK(fegetround() == cases[i].mode && count_of(cases[i].square, x) == LONG);
#ifdef _OPENMP
        /* The workers are the application's too, and get their own modes back. */
        fesetround(FE_TONEAREST);
#pragma omp parallel num_threads(3)
        CHECK(fegetround() == FE_TONEAREST);
#endif
    }
    for (int flush = 1; flush >= 0; flush--) {
        set_flush_to_zero(flush);
        scale_all(x, 0x1p-1022, 0.5);
        set_flush_to_zero(false);
        CHECK(count_of(flush ? 0 : 0x1p-1023, x) == LONG);
    }
    free(x);
}

void check_cpu_threads(void)
{
    check_when_threads_start();
    require_ok(plait_set_threads(3));
    check_modes();
    check_fork();
    check_parallel_region();
    require_ok(plait_set_threads(0));
}
