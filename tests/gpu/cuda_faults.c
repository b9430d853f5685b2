/* CUDA's failures, and what a warm call costs, on the mock driver. */
#include "caller_api.h"
#include "expect.h"
#include "mock/mock.h"

#include <dlfcn.h>

enum { N = 20000 };

static struct mock_control *mock;

/* A whole use of Plait that stops at the first failure, and always cleans up. */
static plait_status use_device(void)
{
    plait_context *ctx = NULL;
    plait_readback *readback = NULL;
    plait_view x = {0}, result = {0};
    double on_host = 0, read_back = 0;
    plait_status status = plait_open("cuda", &ctx);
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
    setenv("MOCK_NVRTC_PREFIX", "#error a planted fault", 1);
    FAILS(use_device(), PLAIT_ERR_DEVICE, "a planted fault");
    unsetenv("MOCK_NVRTC_PREFIX");
    OK(use_device());

    /* Now the cache spares it the compiler, but not for another GPU or driver. */
    setenv("MOCK_NVRTC_PREFIX", "#error a planted fault", 1);
    OK(use_device());
    setenv("MOCK_CUDA_VERSION", "13010", 1);
    FAILS(use_device(), PLAIT_ERR_DEVICE, "a planted fault");
    unsetenv("MOCK_CUDA_VERSION");
    setenv("MOCK_CUDA_ARCH", "80", 1);
    FAILS(use_device(), PLAIT_ERR_DEVICE, "a planted fault");
    unsetenv("MOCK_NVRTC_PREFIX");

    setenv("MOCK_CUDA_ARCH", "130", 1); /* newer than NVRTC, so it gets PTX */
    OK(use_device());
    setenv("MOCK_CUDA_ARCH", "20", 1);
    FAILS(use_device(), PLAIT_ERR_NO_DEVICE, "sm_20");
    unsetenv("MOCK_CUDA_ARCH");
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
    static const char *const names[] = {CUDA_FUNCTIONS(API_NAME) NULL};
    static const char *const app_names[] = {CALLER_FUNCTIONS(API_NAME) NULL};
    struct cuda_api cu;
    struct caller_api app;
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!CHECK(!pl_find_symbols(library, names, &cu) && !pl_find_symbols(library, app_names, &app)))
        return;
    CUcontext primary = plait_get_info(ctx)->native_context;
    CUstream streams[STREAMS];
    CUgraph graph = NULL;
    CUgraphExec replay = NULL;
    cu.cuCtxPushCurrent_v2(primary);
    for (int s = 0; s < STREAMS; s++)
        cu.cuStreamCreate(&streams[s], CU_STREAM_NON_BLOCKING);
    OK(plait_set_queue(ctx, streams[0]));
    app.cuStreamBeginCapture_v2(streams[0], CU_STREAM_CAPTURE_MODE_GLOBAL);
    OK(plait_dot(ctx, ones, ones, result));
    CHECK(!app.cuStreamEndCapture(streams[0], &graph));
    CHECK(!app.cuGraphInstantiateWithFlags(&replay, graph, 0));

    long before = mock->live;
    for (int s = 1; s < STREAMS; s++)
        OK(plait_set_queue(ctx, streams[s]));
    CHECK(mock->live <= before + KEPT);
    OK(plait_set_queue(ctx, NULL));
    OK(fill_ramp(ctx, result, 0, 0));
    CHECK(!app.cuGraphLaunch(replay, NULL) && holds_ramp(ctx, result, N, 0));

    app.cuGraphExecDestroy(replay);
    app.cuGraphDestroy(graph);
    for (int s = 0; s < STREAMS; s++)
        cu.cuStreamDestroy_v2(streams[s]);
    cu.cuCtxPopCurrent_v2(&primary);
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

static void test_lost_device(plait_context *ctx, plait_view x)
{
    plait_readback *readback = NULL;
    plait_view first = plait_at(x, 0), y;
    double value = 0;
    int done = 0;
    OK(plait_readback_create(ctx, PLAIT_F64, 1, &readback));
    OK(plait_readback_start(readback, first));
    mock->lost = true;
    const char *words = "CUDA_ERROR_LAUNCH_FAILED";
    FAILS(plait_readback_poll(readback, &value, &done), PLAIT_ERR_DEVICE, words);
    FAILS(plait_dot(ctx, x, x, plait_f64(&value, 1)), PLAIT_ERR_DEVICE, words);
    FAILS(plait_transfer(ctx, first, plait_f64(&value, 1)), PLAIT_ERR_DEVICE, words);
    FAILS(plait_alloc(ctx, PLAIT_F64, 1, &y), PLAIT_ERR_DEVICE, words);
    FAILS(plait_wait(ctx), PLAIT_ERR_DEVICE, words);
    plait_readback_free(readback);
}

int main(void)
{
    mock = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "mock_cuda");
    if (!CHECK(mock))
        return check_summary();
    test_failed_compile();
    test_each_call_failing();

    plait_context *ctx = NULL;
    plait_view x, results;
    FAILS(plait_open("cuda:2", &ctx), PLAIT_ERR_NO_DEVICE, "cuda:2");
    NEED(plait_open("cuda", &ctx));
    NEED(plait_alloc(ctx, PLAIT_F64, N, &x));
    NEED(plait_alloc(ctx, PLAIT_F64, 4, &results));
    OK(fill_ramp(ctx, x, 1, 0));
    test_warm_calls(ctx, x, results);
    test_context_survives(ctx, x);
    test_many_streams(ctx, x, plait_at(results, 0));
    test_lost_device(ctx, x);
    plait_free(ctx, &x);
    plait_free(ctx, &results);
    plait_close(ctx);
    CHECK(mock->live == 0);
    return check_summary();
}
