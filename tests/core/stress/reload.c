/* Loads a library, makes a long call from a new thread, and unloads it, over and over. Idle OpenMP
 * workers and thread-local destructors must never return into code that is gone.
 * Usage: test_reload LIBPLAIT LIBPLAIT_BLAS */
#include "check.h"
#include "usage.h"

#include <dlfcn.h>
#include <plait/blas.h>
#include <plait/plait.h>
#include <pthread.h>

enum { N = 1 << 19, ROUNDS = 40 };

#define FROM(library, name) ((__typeof__(name) *)dlsym(library, #name))

static double x[N];
static char **paths;

static void *use_both(void *unused)
{
    void *plait = dlopen(paths[0], RTLD_NOW), *blas = dlopen(paths[1], RTLD_NOW);
    if (!CHECKF(plait && blas, "%s", dlerror()))
        exit(check_summary());
    plait_context *ctx = NULL;
    double sum = 0;
    plait_view vector = plait_f64(x, N), result = plait_f64(&sum, 1);
    CHECK(FROM(plait, plait_open)("cpu", &ctx) == PLAIT_OK &&
          FROM(plait, plait_call_asum)(ctx, &vector, &result) == PLAIT_OK && sum == N);
    FROM(plait, plait_close)(ctx);
    CHECK(FROM(blas, cblas_ddot)(N, x, 1, x, 1) == N);
    CHECK(dlclose(plait) == 0 && dlclose(blas) == 0);
    return unused;
}

int main(int argc, char **argv)
{
    if (!CHECK(argc == 3))
        return check_summary();
    paths = argv + 1;
    for (int i = 0; i < N; i++)
        x[i] = 1;
    long before = 0;
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t thread;
        if (round == ROUNDS / 4)
            before = heap_bytes();
        if (round % 2)
            use_both(NULL);
        else if (CHECK(pthread_create(&thread, NULL, use_both, NULL) == 0))
            pthread_join(thread, NULL);
    }
    CHECKF(heap_bytes() - before < 32768, "the heap grew by %ld bytes", heap_bytes() - before);
    return check_summary();
}
