/* Flat entries and BLAS under PLAIT_REPRODUCIBLE=1, where each thread has a hidden context. */
#include "check.h"

#include <plait/blas.h>
#include <plait/plait.h>

#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 4096, THREADS = 200 };

static double terms[N], ones[N];
static pthread_key_t late;

/* Plain sums lose the small terms, in any order of lanes: the large ones cancel only at the end. */
static bool sums_exactly(void)
{
    double forward = 0;
    plait_dot_f64(N, terms, 1, ones, 1, &forward);
    return forward == N / 2.0 && cblas_ddot(N, terms, -1, ones, 1) == N / 2.0;
}

static void sum_again(void *unused)
{
    (void)unused;
    CHECK(sums_exactly());
}

/* Its second sum comes as it ends, when the hidden context has been closed. */
static void *sum_twice(void *unused)
{
    pthread_setspecific(late, &late);
    sum_again(unused);
    return NULL;
}

static void run_threads(int count)
{
    for (int i = 0; i < count; i++) {
        pthread_t thread;
        if (CHECK(pthread_create(&thread, NULL, sum_twice, NULL) == 0))
            pthread_join(thread, NULL);
    }
}

/* What flat entries take and views refuse. */
static void check_liberties(void)
{
    double x[] = {1, 2, 3, 4, 5};
    cblas_dcopy(4, x + 1, 1, x, 1);
    CHECK(x[0] == 2 && x[1] == 3 && x[2] == 4 && x[3] == 5 && x[4] == 5);
    cblas_dswap(5, x, 1, x, 1);
    CHECK(x[0] == 2 && x[4] == 5);
    CHECK(plait_axpy_f64(1, 2, x, 0, x + 1, 0) == PLAIT_OK && x[1] == 7);
    CHECK(plait_asum_f64(2, x, 1, x) == PLAIT_OK && x[0] == 9);
    CHECK(plait_axpy_f64(2, 2, x, 1, x + 2, 0) == PLAIT_ERR_ARGUMENT && x[2] == 4);
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        terms[i] = i < N / 4 ? 0x1p60 : i < 3 * N / 4 ? 1 : -0x1p60;
        ones[i] = 1;
    }
    CHECK(sums_exactly());
    check_liberties();

    CHECK(pthread_key_create(&late, sum_again) == 0);
    run_threads(10);
    size_t before = mallinfo2().uordblks;
    run_threads(THREADS);
    size_t after = mallinfo2().uordblks;
    CHECKF(after < before + 64 * THREADS, "the heap grew from %zu to %zu bytes", before, after);

    int status = -1;
    pid_t child = fork();
    if (child == 0)
        _exit(!sums_exactly());
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    return check_summary();
}
