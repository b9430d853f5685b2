/* The failures of CUDA and HIP, and what a warm call costs, on the mock. */
#include "caller.h"

#include <stdio.h>

enum { N = 20000 };

/* A whole use of Plait that stops at the first failure, and always cleans up. */
static plait_status use_device(void)
{
    plait_context *ctx = NULL;
    plait_readback *readback = NULL;
    plait_view x = {0}, result = {0};
    double on_host = 0, read_back = 0;
    plait_status status = plait_open(vendor->backend, &ctx);
    status = status ? status : plait_alloc(ctx, PLAIT_F64, N, &x);
    status = status ? status : plait_alloc(ctx, PLAIT_F64, 1, &result);
    status = status ? status : plait_readback_create(ctx, PLAIT_F64, 1, &readback);
    status = status ? status : fill_ramp(ctx, x, 3, 0);
    status = status ? status : plait_dot(ctx, x, x, plait_f64(&on_host, 1));
    status = status ? status : become_one_rank(ctx);
    status = status ? status : plait_dot(ctx, x, x, result);
    status = status ? status : plait_readback_start(readback, result);
    status = status ? status : plait_readback_wait(readback, &read_back);
    CHECK(status != PLAIT_OK || (on_host == 9 * N && read_back == 9 * N));
    CHECKF(status == PLAIT_OK || mock->fail_at == 0 || strstr(plait_last_error(), " failed: "),
           "the driver's call is not in \"%s\"", plait_last_error());

    plait_readback_free(readback);
    if (x.data)
        plait_free(ctx, &x);
    if (result.data)
        plait_free(ctx, &result);
    plait_close(ctx);
    CHECKF(mock->live == 0, "%ld leaked after call %ld failed", mock->live, mock->fail_at);
    return status;
}

static void test_failed_compile(void)
{
    setenv("MOCK_GPU_PREFIX", "#error a planted fault", 1);
    FAILS(use_device(), PLAIT_ERR_DEVICE, "a planted fault");
    unsetenv("MOCK_GPU_PREFIX");
    OK(use_device());

    /* Now the cache spares it the compiler, but not for another GPU or driver. */
    setenv("MOCK_GPU_PREFIX", "#error a planted fault", 1);
    OK(use_device());
    const char *variable = is_hip ? "MOCK_HIP_ARCH" : "MOCK_CUDA_ARCH";
    if (!is_hip) {
        setenv("MOCK_CUDA_VERSION", "13010", 1);
        FAILS(use_device(), PLAIT_ERR_DEVICE, "a planted fault");
        unsetenv("MOCK_CUDA_VERSION");
    }
    setenv(variable, is_hip ? "gfx90a:sramecc+:xnack+" : "80", 1);
    FAILS(use_device(), PLAIT_ERR_DEVICE, "a planted fault");
    unsetenv("MOCK_GPU_PREFIX");

    /* A GPU that is newer than the compiler gets PTX, for which HIP has no match. */
    setenv(variable, is_hip ? "gfx950:sramecc+" : "130", 1);
    FAILS(use_device(), is_hip ? PLAIT_ERR_NO_DEVICE : PLAIT_OK, "cannot compile for gfx950");
    setenv(variable, is_hip ? "gfx90" : "20", 1);
    FAILS(use_device(), PLAIT_ERR_NO_DEVICE, is_hip ? "gfx90;" : "sm_20");
    unsetenv(variable);
}

/* A failure may be harmless: in cleaning up, or in loading a cached binary. */
static void test_each_call_failing(void)
{
    int seen[PLAIT_ERR_DEVICE + 1] = {0};
    for (long call = 1;; call++) {
        mock->calls = 0;
        mock->fail_at = call;
        seen[use_device()]++;
        if (mock->calls < call)
            break;
    }
    mock->fail_at = 0;
    CHECK(seen[PLAIT_ERR_MEMORY] >= 5 && seen[PLAIT_ERR_DEVICE] >= 10);
    CHECK(seen[PLAIT_ERR_ARGUMENT] == 0 && seen[PLAIT_ERR_UNSUPPORTED] == 0);
}

/* Gathers and reduces across ranks: an index check, a pass, and an epilogue from the host. */
static plait_status gather(plait_context *ctx, const plait_kernel *kernel, const plait_view *args)
{
    plait_status status = plait_run(ctx, kernel, args, 3);
    CHECK(status != PLAIT_OK || *(const double *)args[2].data == 2);
    *(double *)args[2].data = 0;
    return status;
}

static void test_context_survives(plait_context *ctx, plait_view ones)
{
    const plait_kernel *kernel = NULL;
    int32_t at[] = {N - 1, 0};
    double sum = 0;
    plait_view args[] = {{0}, ones, plait_f64(&sum, 1)};
    NEED(plait_alloc(ctx, PLAIT_I32, 2, &args[0]));
    NEED(plait_transfer(ctx, plait_i32(at, 2), args[0]));
    NEED(plait_compile(ctx, "kernel f(index i, in x[i]) -> (r) { r = sum(x[i]) }", NULL, &kernel));
    NEED(become_one_rank(ctx));
    OK(gather(ctx, kernel, args));

    struct mock_control warm = *mock;
    int failures = 0;
    for (long call = 1, made = 1; made >= call - 1; call++) {
        mock->calls = 0;
        mock->fail_at = call;
        failures += gather(ctx, kernel, args) != PLAIT_OK;
        made = mock->calls;
        mock->fail_at = 0;
        OK(gather(ctx, kernel, args));
    }
    CHECK(failures >= 6 && mock->live == warm.live && mock->allocations == warm.allocations);
    NEED(plait_set_exchange(ctx, NULL));
    plait_free(ctx, &args[0]);
}

/* A context forgets the queues that it has not used for long, unless a graph may need them. */
static void test_many_streams(plait_context *ctx, plait_view ones, plait_view result)
{
    enum { STREAMS = 100, KEPT = 64 };
    gpu_stream streams[STREAMS];
    caller_enter();
    for (int s = 0; s < STREAMS; s++)
        streams[s] = new_stream();
    OK(plait_set_queue(ctx, streams[0]));
    app.begin_capture(streams[0], GPU_MODE_GLOBAL);
    OK(plait_dot(ctx, ones, ones, result));
    gpu_replay replay = end_capture(streams[0]);

    long before = mock->live;
    for (int s = 1; s < STREAMS; s++)
        OK(plait_set_queue(ctx, streams[s]));
    OK(plait_wait(ctx));
    CHECK(mock->live <= before + KEPT);
    OK(plait_set_queue(ctx, NULL));
    OK(fill_ramp(ctx, result, 0, 0));
    CHECK(!app.replay(replay, NULL) && holds_ramp(ctx, result, N, 0));

    app.destroy_replay(replay);
    for (int s = 0; s < STREAMS; s++)
        gpu.destroy_stream(streams[s]);
    caller_leave();
}

static void test_warm_calls(plait_context *ctx, plait_view x, plait_view results)
{
    const plait_kernel *dot = NULL;
    plait_view parts = plait_split(x, results.length), args[] = {parts, parts, results};
    OK(plait_find_kernel("dot", &dot));
    struct mock_control before = *mock;
    OK(plait_prepare(ctx, dot, args, 3));
    CHECK(mock->launches == before.launches && mock->allocations > before.allocations);

    before = *mock;
    OK(plait_run(ctx, dot, args, 3));
    CHECK(mock->launches == before.launches + 1);
    CHECK(mock->allocations == before.allocations && mock->waits == before.waits);
    CHECK(holds_ramp(ctx, results, (double)parts.length, 0));
}

/* The launch is one. The others look at the thread's device, at a capture, or at a pointer. */
static void count_driver_calls(plait_context *ctx, const char *name, const plait_view *args,
                               int count)
{
    enum { MOST = 3 };
    const plait_kernel *kernel = NULL;
    plait_bound *bound = NULL;
    NEED(plait_find_kernel(name, &kernel));
    NEED(plait_bind(ctx, kernel, args, count, &bound));
    OK(plait_bound_run(bound));
    int on_device = 0;
    for (int i = 0; i < count; i++)
        on_device += args[i].layout != PLAIT_VALUE;

    const struct mock_control start = *mock;
    OK(plait_bound_run(bound));
    const long when_bound = mock->entries - start.entries;
    OK(plait_run(ctx, kernel, args, count));
    const long ordinary = mock->entries - start.entries - when_bound;
    printf("%s: %ld calls of the driver, %ld when bound\n", name, ordinary, when_bound);
    CHECK(mock->launches == start.launches + 2 && when_bound >= 1);
    CHECKF(when_bound <= MOST && ordinary <= MOST + on_device, "%s", name);
    plait_bound_free(bound);
}

static void test_driver_calls(plait_context *ctx, plait_view scalars)
{
    plait_view v[4], s[] = {plait_at(scalars, 0), plait_at(scalars, 1), plait_at(scalars, 2)};
    for (int i = 0; i < 4; i++)
        NEED(plait_alloc(ctx, PLAIT_F64, N, &v[i]));
    /* A program with no context of its own, and then one with its own stream. */
    gpu_stream stream = NULL;
    for (int round = 0; round < 2; round++) {
        count_driver_calls(ctx, "axpy", (plait_view[]){plait_val(2), v[0], v[1]}, 3);
        count_driver_calls(ctx, "dot", (plait_view[]){v[0], v[1], s[0]}, 3);
        count_driver_calls(ctx, "cg_update",
                           (plait_view[]){s[0], s[1], v[0], v[1], v[2], v[3], s[2]}, 7);
        OK(plait_wait(ctx));
        if (round == 0)
            caller_enter();
        stream = stream ? stream : new_stream();
        OK(plait_set_queue(ctx, round == 0 ? stream : NULL));
    }
    GPU(gpu.destroy_stream(stream));
    caller_leave();
    for (int i = 0; i < 4; i++)
        OK(plait_free(ctx, &v[i]));
}

static void test_lost_device(plait_context *ctx, plait_view x)
{
    plait_readback *readback = NULL;
    plait_view first = plait_at(x, 0), y;
    double value = 0;
    int done = 0;
    OK(plait_readback_create(ctx, PLAIT_F64, 1, &readback));
    OK(plait_readback_start(readback, first));
    mock->lost = true;
    const char *words = is_hip ? "hipErrorLaunchFailure" : "CUDA_ERROR_LAUNCH_FAILED";
    FAILS(plait_readback_poll(readback, &value, &done), PLAIT_ERR_DEVICE, words);
    FAILS(plait_dot(ctx, x, x, plait_f64(&value, 1)), PLAIT_ERR_DEVICE, words);
    FAILS(plait_transfer(ctx, first, plait_f64(&value, 1)), PLAIT_ERR_DEVICE, words);
    FAILS(plait_alloc(ctx, PLAIT_F64, 1, &y), PLAIT_ERR_DEVICE, words);
    FAILS(plait_wait(ctx), PLAIT_ERR_DEVICE, words);
    plait_readback_free(readback);
}

int main(int argc, char **argv)
{
    caller_start(argc, argv);
    if (!CHECK(mock))
        return check_summary();
    test_failed_compile();
    test_each_call_failing();

    plait_context *ctx = NULL;
    plait_view x, results;
    const char *third = is_hip ? "hip:2" : "cuda:2";
    FAILS(plait_open(third, &ctx), PLAIT_ERR_NO_DEVICE, third);
    NEED(plait_open(vendor->backend, &ctx));
    NEED(plait_alloc(ctx, PLAIT_F64, N, &x));
    NEED(plait_alloc(ctx, PLAIT_F64, 4, &results));
    OK(fill_ramp(ctx, x, 1, 0));
    test_warm_calls(ctx, x, results);
    test_driver_calls(ctx, results);
    test_context_survives(ctx, x);
    test_many_streams(ctx, x, plait_at(results, 0));
    test_lost_device(ctx, x);
    plait_free(ctx, &x);
    plait_free(ctx, &results);
    plait_close(ctx);
    CHECK(mock->live == 0);
    return check_summary();
}
