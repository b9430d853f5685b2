/* Sixteen threads at once, on contexts of their own and on the drop-ins; then the same work inside
 * an OpenMP region, and in a forked child.
 * Every other worker has vectors long enough for a team. Run it with PLAIT_DEVICE=cpu. */
#include "device.h"

#include <iclBLAS.h>
#include <plait/blas.h>
#include <rocblas/rocblas.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 16, SHORT = 1000, LONG = 1 << 19 };

struct job {
    int n;
    float factor, *x, *y; /* x holds ones */
};

/* Each way adds factor * x to y, and gives the sum of y, or -1 after a failure. */
typedef double way(const struct job *job);

static double by_formula(const struct job *job)
{
    plait_context *ctx = NULL;
    const plait_kernel *kernel = NULL;
    double sum = -1;
    plait_view x = plait_f32(job->x, job->n), xs[] = {x, x, x, x, x};
    plait_view args[] = {plait_val(job->factor - 5), x, plait_list(xs, COUNT(xs)),
                         plait_f32(job->y, job->n), plait_f64(&sum, 1)};
    if (plait_open("cpu", &ctx) == PLAIT_OK &&
        plait_set_reproducible(ctx, job->factor > 8) == PLAIT_OK &&
        plait_compile(ctx,
                      "kernel f(scalar a, in x, in v[k], inout y) -> (r) {\n"
                      "    y += a * x; y += v[k]; r = sum(y)\n"
                      "}",
                      NULL, &kernel) == PLAIT_OK)
        CHECK_OK(plait_run(ctx, kernel, args, COUNT(args)));
    plait_close(ctx);
    return sum;
}

static double by_batch(const struct job *job)
{
    plait_context *ctx = NULL;
    float sums[4] = {-1};
    plait_view x = plait_split(plait_f32(job->x, job->n), 4);
    plait_view y = plait_split(plait_f32(job->y, job->n), 4);
    if (CHECK_OK(plait_open("cpu", &ctx)) &&
        CHECK_OK(plait_axpy(ctx, plait_val(job->factor), x, y)))
        CHECK_OK(plait_asum(ctx, y, plait_f32(sums, 4)));
    plait_close(ctx);
    return (double)sums[0] + sums[1] + sums[2] + sums[3];
}

static double by_blas(const struct job *job)
{
    cblas_saxpy(job->n, job->factor, job->x, 1, job->y, 1);
    return cblas_sdot(job->n, job->x, 1, job->y, 1);
}

static double by_rocblas(const struct job *job)
{
    rocblas_handle handle = NULL;
    float sum = -1;
    if (rocblas_create_handle(&handle) == rocblas_status_success &&
        rocblas_saxpy(handle, job->n, &job->factor, job->x, 1, job->y, 1) == rocblas_status_success)
        rocblas_sdot(handle, job->n, job->x, 1, job->y, 1, &sum);
    rocblas_destroy_handle(handle);
    return sum;
}

static double by_iclblas(const struct job *job)
{
    iclblasHandle_t handle = NULL;
    float sum = -1;
    if (iclblasCreate(&handle) == ICLBLAS_STATUS_SUCCESS &&
        iclblasSaxpy(handle, job->n, &job->factor, job->x, 1, job->y, 1) == ICLBLAS_STATUS_SUCCESS)
        iclblasSdot(handle, job->n, job->x, 1, job->y, 1, &sum);
    iclblasDestroy(handle);
    return sum;
}

static float ones[LONG];

static bool works(int id, int n)
{
    static way *const ways[] = {by_formula, by_batch, by_blas, by_rocblas, by_iclblas};
    struct job job = {n, (float)id + 1, ones, require_memory(n * sizeof(float))};
    bool right = true;
    for (int i = 0; i < COUNT(ways); i++) {
        int which = (id / 2 + i) % COUNT(ways);
        double sum = ways[which](&job), want = (i + 1.0) * job.factor * n;
        right &= CHECKF(sum == want, "worker %d, way %d: %g, not %g", id, which, sum, want);
    }
    free(job.y);
    return right;
}

static pthread_barrier_t start;
static atomic_int next_id;

static void *worker(void *unused)
{
    int id = next_id++;
    pthread_barrier_wait(&start);
    for (int round = 0; round < (id % 2 ? 1 : 20); round++)
        works(id, id % 2 ? LONG : SHORT);
    return unused;
}

static void check_fork(void)
{
    struct job job = {LONG, 2, ones, require_memory(sizeof ones)};
    CHECK(by_blas(&job) == 2.0 * LONG && by_batch(&job) == 4.0 * LONG);
    pid_t child = fork();
    if (child == 0) {
        alarm(120); /* a hang becomes a failure */
        _exit(by_blas(&job) != 6.0 * LONG || by_batch(&job) != 8.0 * LONG);
    }
    int status = -1;
    CHECK(child > 0 && waitpid(child, &status, 0) == child && status == 0);
    free(job.y);
}

int main(void)
{
    pthread_t threads[WORKERS];
    for (int i = 0; i < LONG; i++)
        ones[i] = 1;
    pthread_barrier_init(&start, NULL, WORKERS);
    for (int i = 0; i < WORKERS; i++)
        if (pthread_create(&threads[i], NULL, worker, NULL) != 0)
            give_up("cannot start a thread");
    for (int i = 0; i < WORKERS; i++)
        pthread_join(threads[i], NULL);

#ifdef _OPENMP
#pragma omp parallel for num_threads(4)
    for (int id = 0; id < 4; id++)
        works(id, LONG);
#else
    check_skip("calls in a parallel region: the compiler has no OpenMP");
#endif
    check_fork();
    return check_summary();
}
