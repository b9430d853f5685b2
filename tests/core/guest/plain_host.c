/* Plait in a program that has no OpenMP.
 *   plain_host unpinned       its threads keep their CPUs
 *   plain_host count BLAS OWN the threads of libplait_blas, and the limit of libplait
 *   plain_host room MIB       with so little address space left, a call still works
 *   plain_host grow MIB       and so does one that wants a larger team */
#include "check.h"
#include "tasks.h"

#include <plait/blas.h>
#include <plait/plait.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { N = 1 << 20 };

static double ones[N];

static void check_dots(int n)
{
    double dot = 0;
    CHECK(cblas_ddot(n, ones, 1, ones, 1) == n);
    CHECK(plait_dot_f64(n, ones, 1, ones, 1, &dot) == PLAIT_OK && dot == n);
}

static void *check_unpinned(void *wanted)
{
    for (int n = 1; n <= N; n *= 4) {
        cpu_set_t cpus;
        check_dots(n);
        CHECKF(sched_getaffinity(0, sizeof cpus, &cpus) == 0 &&
                   CPU_EQUAL(&cpus, (cpu_set_t *)wanted),
               "%d CPUs are left after %d elements", CPU_COUNT(&cpus), n);
    }
    return NULL;
}

static void test_unpinned(void)
{
    cpu_set_t cpus;
    pthread_t thread;
    if (sched_getaffinity(getppid(), sizeof cpus, &cpus) != 0 || CPU_COUNT(&cpus) < 2)
        check_skip_all("pinning does not show on one CPU");
    check_unpinned(&cpus);
    if (CHECK(pthread_create(&thread, NULL, check_unpinned, &cpus) == 0))
        pthread_join(thread, NULL);
}

static void test_count(long blas, long own)
{
    CHECK(cblas_ddot(N, ones, 1, ones, 1) == N);
    const struct tasks first = list_tasks();
    CHECKF(first.count == blas, "%ld threads, not %ld", first.count, blas);
    for (int round = 0; round < 2; round++)
        for (int n = 4096; n <= N; n *= 2)
            CHECK(cblas_ddot(n, ones, 1, ones, 1) == n);
    CHECKF(list_tasks().ids == first.ids, "shorter calls replaced threads");

    plait_context *ctx = NULL;
    CHECK(plait_open("cpu", &ctx) == PLAIT_OK && plait_get_info(ctx)->units == own);
    plait_close(ctx);
}

/* With `started`, a team of two exists, and cannot grow. */
static void test_room(long mebibytes, bool started)
{
    if (started) {
        CHECK(plait_set_threads(2) == PLAIT_OK);
        CHECK(plait_nrm2_f64(N, ones, 1, &(double){0}) == PLAIT_OK);
        CHECK(plait_set_threads(0) == PLAIT_OK);
    }
    const long threads = list_tasks().count;
    char line[128] = "";
    struct rlimit usual;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file) || getrlimit(RLIMIT_AS, &usual) != 0)
        check_skip_all("the size of the process is not known");
    fclose(file);
    const rlim_t used = strtoul(line, NULL, 10) * (rlim_t)getpagesize();
    CHECK(setrlimit(RLIMIT_AS, &(struct rlimit){used + (mebibytes << 20), usual.rlim_max}) == 0);
    check_dots(N);
    CHECK(setrlimit(RLIMIT_AS, &usual) == 0);
    CHECK(list_tasks().count == threads && threads == 1 + started);
    for (int call = 0; call < 100; call++)
        check_dots(N);
    CHECKF(list_tasks().count > threads, "no thread started once there was room");
}

int main(int argc, char **argv)
{
    for (int i = 0; i < N; i++)
        ones[i] = 1;
    if (argc == 2 && strcmp(argv[1], "unpinned") == 0)
        test_unpinned();
    else if (argc == 4 && strcmp(argv[1], "count") == 0)
        test_count(strtol(argv[2], NULL, 10), strtol(argv[3], NULL, 10));
    else if (CHECK(argc == 3 && (!strcmp(argv[1], "room") || !strcmp(argv[1], "grow"))))
        test_room(strtol(argv[2], NULL, 10), *argv[1] == 'g');
    return check_summary();
}
