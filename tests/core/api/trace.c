/* What PLAIT_TRACE prints when a process ends, on the device in $PLAIT_DEVICE. The calls are made
 * in children, which must not report their parent's. */
#include "device.h"

#include <iclBLAS.h>
#include <math.h>
#include <plait/blas.h>
#include <pthread.h>
#include <rocblas/rocblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { N = 1000, THREADS = 8, ROUNDS = 500, NAMES = 1010 };

struct row {
    char name[64], engine[64];
    double calls, seconds, share, megabytes, rate;
};

static struct row rows[NAMES + 10];
static int row_count;
static double process_share, process_seconds;
static float ones[N];

static void run_named(const char *name, plait_view x)
{
    char formula[100];
    const plait_kernel *kernel = NULL;
    snprintf(formula, sizeof formula, "kernel %s(inout x) { x = -x }", name);
    require_ok(plait_compile(device.ctx, formula, NULL, &kernel));
    require_ok(plait_prepare(device.ctx, kernel, &x, 1));
    require_ok(plait_run(device.ctx, kernel, &x, 1));
    plait_kernel_free(kernel);
}

static void native_calls(void)
{
    device_open(getenv("PLAIT_DEVICE"));
    float sums[4];
    plait_view x = put_filled(PLAIT_F32, N, 1), y = put_filled(PLAIT_F32, N, 1), both[] = {x, y};
    const plait_kernel *axpy = NULL;
    plait_bound *bound = NULL;
    require_ok(plait_find_kernel("axpy", &axpy));
    require_ok(plait_bind(device.ctx, axpy, (plait_view[]){plait_val(2), x, y}, 3, &bound));
    require_ok(plait_axpy(device.ctx, plait_val(2), x, y));
    for (int i = 0; i < 2; i++)
        require_ok(plait_bound_run(bound));
    require_ok(plait_axpy(device.ctx, plait_val(2), plait_split(x, 4), plait_split(y, 4)));
    if (plait_axpy(device.ctx, plait_val(2), x, plait_at(y, 0)) == PLAIT_OK)
        give_up("a call with two lengths succeeds");
    require_ok(plait_mdot(device.ctx, plait_list(both, 2), put_filled(PLAIT_F32, N, 1),
                          plait_f32(sums, 2)));
    run_named("own", x);
    run_named("own", y);
    device_finish();
}

static void *flat_calls(void *unused)
{
    float sum;
    for (int i = 0; i < ROUNDS; i++) {
        require_ok(plait_asum_f32(N, ones, 1, &sum));
        cblas_sdot(N / 2, ones, 1, ones + N / 2, 1);
    }
    return unused;
}

static void last_call(void)
{
    cblas_sscal(N, 2, ones, 1);
}

static void other_ways(void)
{
    atexit(last_call);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, flat_calls, NULL) != 0)
            give_up("cannot start a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    rocblas_handle roc;
    iclblasHandle_t icl;
    float norm;
    int position;
    if (rocblas_create_handle(&roc) || rocblas_snrm2(roc, N, ones, 1, &norm) ||
        rocblas_destroy_handle(roc) || iclblasCreate(&icl) ||
        iclblasIsamax(icl, N, ones, 1, &position) || iclblasDestroy(icl))
        give_up(plait_last_error());
}

static void many_names(void)
{
    device_open("cpu");
    for (int i = 0; i < NAMES; i++) {
        char name[16];
        snprintf(name, sizeof name, "f%d", i);
        run_named(name, plait_f32(ones, N));
    }
    device_finish();
}

static void no_calls(void)
{
}

static void mostly_asleep(void)
{
    for (int i = 0; i < ROUNDS; i++)
        cblas_sscal(N, 2, ones, 1);
    usleep(100000);
}

/* Fills `rows` from the standard error of a child that makes the calls, and gives its size. */
static long trace_of(void (*calls)(void))
{
    FILE *file = tmpfile();
    pid_t child = file && fflush(stdout) == 0 ? fork() : -1;
    if (child == 0) {
        dup2(fileno(file), STDERR_FILENO);
        calls();
        exit(0);
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || (status && WEXITSTATUS(status) != 77))
        give_up("the child has failed");
    if (status)
        check_skip_all("the device is missing");
    rewind(file);
    row_count = 0;
    for (char line[200]; row_count < COUNT(rows) && fgets(line, sizeof line, file);) {
        struct row *r = &rows[row_count];
        if (sscanf(line, "Plait's share of the process's time: %lf%% of %lf seconds",
                   &process_share, &process_seconds) == 2)
            continue;
        row_count += sscanf(line, "%63s %lf %lf %lf%% %lf %lf %63[^\n]", r->name, &r->calls,
                            &r->seconds, &r->share, &r->megabytes, &r->rate, r->engine) >= 6;
    }
    long size = ftell(file);
    fclose(file);
    return size;
}

static const char *check_row(const char *name, double calls, double floats)
{
    const struct row *r = rows;
    while (r < rows + row_count && strcmp(r->name, name) != 0)
        r++;
    CHECKF(r < rows + row_count && r->calls == calls &&
               fabs(r->megabytes / (4e-6 * floats) - 1) < 1e-5,
           "%s has %g calls and %g MB, not %g and %g", name, r->calls, r->megabytes, calls,
           4e-6 * floats);
    return r->engine;
}

/* The columns agree with each other, to the digits that are printed. */
static void check_table(void)
{
    double shares = 0;
    for (const struct row *r = rows; r < rows + row_count - 1; r++) {
        CHECK(r == rows || r->seconds <= r[-1].seconds);
        CHECK(fabs(r->rate * r->seconds - r->megabytes / 1000) <=
              1e-6 * (r->rate + 0.01) + 0.01 * r->seconds);
        shares += r->share;
    }
    CHECK(fabs(shares - 100) < 1);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* With an argument it makes no call. */
int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        return 0;
    const char *on = getenv("PLAIT_TRACE"), *name = getenv("PLAIT_DEVICE");
    if (!on || !name)
        give_up("PLAIT_TRACE and PLAIT_DEVICE must be set");
    CHECK(cblas_sasum(N, ones, 1) == 0 && plait_scal_f32(N, 2, ones, 1) == PLAIT_OK);
    if (*on != '1') {
        CHECK(trace_of(native_calls) == 0 && trace_of(other_ways) == 0);
        return check_summary();
    }
    trace_of(native_calls);
    CHECK(row_count == 4);
    const bool is_cpu = strcmp(name, "cpu") == 0;
    CHECK(!strcmp(check_row("axpy", 4, 4 * 3 * N), is_cpu ? "compiled ahead" : name));
    check_row("mdot", 1, 3 * N);
    CHECK(!strcmp(check_row("own", 2, 2 * 2 * N), is_cpu ? "interpreter: PLAIT_CC is none" : name));
    check_row("(total)", 7, 19 * N);
    check_table();
    if (!is_cpu)
        return check_summary();

    /* libplait_blas has a table of its own. */
    trace_of(other_ways);
    CHECK(row_count == 7);
    check_row("asum", THREADS * ROUNDS, THREADS * ROUNDS * N);
    check_row("dot", THREADS * ROUNDS, THREADS * ROUNDS * N);
    check_row("scal", 1, 2 * N);
    check_row("nrm2", 1, N);
    check_row("iamax", 1, N);

    /* The child's time starts at the fork, and has the sleep in it. */
    double before = now();
    trace_of(mostly_asleep);
    CHECK(row_count == 2 && process_seconds >= 0.1 && process_seconds <= now() - before);
    CHECK(fabs(process_share - 100 * rows[1].seconds / process_seconds) < 0.06);
    CHECK(trace_of(no_calls) == 0);

    trace_of(many_names);
    check_row("f999", 1, 2 * N);
    check_row("(others)", 10, 10 * 2 * N);
    check_row("(total)", NAMES, NAMES * 2 * N);
    return check_summary();
}
