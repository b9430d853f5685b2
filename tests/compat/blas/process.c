/* What libplait_blas does to its process: loading, threads, fork, rounding modes and unloading.
 * Usage: PLAIT_THREADS=8 blas_process LIBRARY */
#include <plait/blas.h>

#include "check.h"

#include <dlfcn.h>
#include <fenv.h>
#include <glob.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LENGTH = 1000000, CALLERS = 12 };

static __typeof__(cblas_ddot) *ddot;
static __typeof__(cblas_dscal) *dscal;
static double x[LENGTH + 1];

static size_t count_threads(void)
{
    glob_t tasks;
    size_t count = glob("/proc/self/task/*", 0, NULL, &tasks) == 0 ? tasks.gl_pathc : 0;
    globfree(&tasks);
    return count;
}

static bool is_mapped(const char *name)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    bool found = false;
    for (char line[4096]; maps && fgets(line, sizeof line, maps);)
        found |= strstr(line, name) != NULL;
    if (maps)
        fclose(maps);
    return found;
}

static void *dot_into(void *result)
{
    *(double *)result = ddot(LENGTH, x, 1, x, 1);
    return NULL;
}

static void test_same_bits(void)
{
    pthread_t callers[CALLERS];
    double results[CALLERS], alone;
    for (int i = 0; i < CALLERS; i++)
        if (!CHECK(pthread_create(&callers[i], NULL, dot_into, &results[i]) == 0))
            exit(1);
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
    dot_into(&alone);
    for (int i = 0; i < CALLERS; i++)
        CHECK(results[i] == alone);

    /* A forked child works on one thread, so this also compares 1 thread with 8. */
    int status = -1;
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(ddot(LENGTH, x, 1, x, 1) != alone);
    }
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);

    memmove(x + 1, x, LENGTH * sizeof *x);
    CHECK(ddot(LENGTH, x + 1, 1, x + 1, 1) == alone);
}

static void test_workers_round_as_the_caller(void)
{
    for (int i = 0; i < LENGTH; i++)
        x[i] = 1 + 0x1p-52;
    fesetround(FE_UPWARD);
    dscal(LENGTH, 1 + 0x1p-52, x, 1);
    CHECK(fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
    int wrong = 0;
    for (int i = 0; i < LENGTH; i++)
        wrong += x[i] != 1 + 3 * 0x1p-52;
    CHECKF(wrong == 0, "%d elements were not rounded upward", wrong);
}

int main(int argc, char **argv)
{
    size_t threads = count_threads();
    void *library = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!CHECKF(library, "%s", argc == 2 ? dlerror() : "no library was named"))
        return check_summary();
    ddot = dlsym(library, "cblas_ddot");
    dscal = dlsym(library, "cblas_dscal");

    volatile double subnormal = 0x1p-1060;
    CHECK(subnormal / 2 * 0x1p1000 == 0x1p-61 && fegetround() == FE_TONEAREST);

    unsigned seed = 1;
    for (int i = 0; i < LENGTH; i++)
        x[i] = rand_r(&seed) / (double)RAND_MAX - 0.5;
    dscal(1000, 2, x, 1);
    CHECKF(threads > 0 && count_threads() == threads, "loading or a short call started a thread");

    test_same_bits();
    CHECKF(count_threads() > threads, "long calls started no thread");
    test_workers_round_as_the_caller();
    CHECK(!is_mapped("libOpenCL") && !is_mapped("libcuda") && !is_mapped("libnvrtc"));

    CHECK(dlclose(library) == 0);
    CHECKF(is_mapped("libplait_blas"), "dlclose unmapped code that idle workers may be in");
    return check_summary();
}
