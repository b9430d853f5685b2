/* An OpenMP program that loads libplait_blas after its first parallel region.
 *   openmp_host team LIBRARY     its threads, their values and their CPUs outlive the calls
 *   openmp_host flags LIBRARY    the workers' exception flags go to the caller, and only there
 *   openmp_host forked LIBRARY   it is loaded in a forked child */
#include "check.h"
#include "tasks.h"

#include <dlfcn.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <omp.h>
#include <plait/blas.h>
#include <sched.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 1 << 21, SERIOUS = FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO };

static double x[N], y[N];
static __typeof__(cblas_daxpy) *daxpy;

static _Thread_local int mark; /* as threadprivate is made */
static _Thread_local cpu_set_t place;

static void load(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!CHECKF(library, "%s", dlerror()))
        exit(1);
    daxpy = dlsym(library, "cblas_daxpy");
}

static void test_team(void)
{
    const struct tasks before = list_tasks();
    for (int n = 4096; n <= N; n += n / 2) {
        daxpy(n, 1, x, 1, y, 1);
#pragma omp parallel
        {
            cpu_set_t now;
            CHECKF(mark == omp_get_thread_num() + 1, "a thread was replaced at %d elements", n);
            CHECK(sched_getaffinity(0, sizeof now, &now) == 0 && CPU_EQUAL(&now, &place));
        }
    }
    CHECK(list_tasks().ids == before.ids && y[0] == 16);
}

static void test_flags(void)
{
    static const struct {
        double x, y;
        int flags;
    } cases[] = {{1, 1, 0}, {DBL_MAX, DBL_MAX, FE_OVERFLOW}, {INFINITY, -INFINITY, FE_INVALID}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        x[N - 1] = cases[i].x, y[N - 1] = cases[i].y; /* the last worker's */
#pragma omp parallel
        {
            feclearexcept(FE_ALL_EXCEPT);
            if (omp_get_thread_num() > 0) {
                fesetround(FE_DOWNWARD);
                feraiseexcept(FE_DIVBYZERO);
            }
        }
        daxpy(N, 1, x, 1, y, 1);
        CHECKF(fetestexcept(SERIOUS) == cases[i].flags, "case %zu: flags %#x", i,
               fetestexcept(SERIOUS));
#pragma omp parallel
        if (omp_get_thread_num() > 0)
            CHECK(fetestexcept(SERIOUS) == FE_DIVBYZERO && fegetround() == FE_DOWNWARD);
    }
}

static void test_forked(const char *path)
{
    int status = -1;
    const pid_t child = fork();
    if (child == 0) {
        alarm(60); /* a hang becomes a failure */
        load(path);
        daxpy(N, 3, x, 1, y, 1);
        _exit(y[0] != 3 || y[N - 1] != 3);
    }
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv)
{
    if (!CHECK(argc == 3))
        return check_summary();
    for (int i = 0; i < N; i++)
        x[i] = 1;
#pragma omp parallel
    {
        mark = omp_get_thread_num() + 1;
        sched_getaffinity(0, sizeof place, &place);
    }
    if (strcmp(argv[1], "forked") == 0) {
        test_forked(argv[2]);
        return check_summary();
    }
    load(argv[2]);
    if (strcmp(argv[1], "team") == 0)
        test_team();
    else
        test_flags();
    return check_summary();
}
