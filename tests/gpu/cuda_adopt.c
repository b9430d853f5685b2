/* Plait inside a CUDA application: its contexts, streams, pointers and graphs. It runs on a GPU,
 * and on the mock driver. */
#include "caller_api.h"
#include "expect.h"

#include <dlfcn.h>
#include <math.h>

enum { N = 20000 };

static struct cuda_api cu;
static struct caller_api app;
static plait_context *ctx;
static CUstream stream;

#define CU(call) CHECKF((call) == CUDA_SUCCESS, "%s", #call)

static plait_view as_view(CUdeviceptr pointer, int64_t length)
{
    return plait_vector(PLAIT_DEVICE_POINTER, PLAIT_F64, (void *)pointer, length);
}

static plait_view new_ramp(int64_t length, double first, double step)
{
    CUdeviceptr pointer = 0;
    CU(cu.cuMemAlloc_v2(&pointer, (size_t)length * sizeof(double)));
    NEED(fill_ramp(ctx, as_view(pointer, length), first, step));
    return as_view(pointer, length);
}

static void release(int count, const plait_view *vectors)
{
    for (int i = 0; i < count; i++)
        CU(cu.cuMemFree_v2((CUdeviceptr)vectors[i].data));
}

static CUcontext current(void)
{
    CUcontext context = NULL;
    CU(cu.cuCtxGetCurrent(&context));
    return context;
}

static void test_no_current_context(void)
{
    plait_view x;
    double sum = 0;
    NEED(plait_alloc(ctx, PLAIT_F64, N, &x));
    OK(fill_ramp(ctx, x, 2, 0));
    OK(plait_dot(ctx, x, x, plait_f64(&sum, 1)));
    CHECK(sum == 4 * N);
    OK(plait_free(ctx, &x));
    CHECK(current() == NULL);
}

static void test_pointers(void)
{
    /* The caller's own copy follows on the stream, and y is off its 16-byte boundary. */
    static double host[N];
    plait_view x = new_ramp(N, 0, 1), y = new_ramp(N, 1, 0), two = plait_val(2);
    OK(plait_axpy(ctx, two, plait_slice(x, 0, N - 1, 1), as_view((CUdeviceptr)y.data + 8, N - 1)));
    CU(cu.cuMemcpyDtoHAsync_v2(host, (CUdeviceptr)y.data, sizeof host, stream));
    CU(cu.cuStreamSynchronize(stream));
    CHECK(host[0] == 1 && host[2] == 3 && host[N - 1] == 2 * N - 3);

    CUdeviceptr managed = 0, mapped = 0;
    void *pinned = NULL;
    CU(app.cuMemAllocManaged(&managed, sizeof host, CU_MEM_ATTACH_GLOBAL));
    CU(cu.cuMemHostAlloc(&pinned, sizeof host, CU_MEMHOSTALLOC_DEVICEMAP));
    CU(cu.cuMemHostGetDevicePointer_v2(&mapped, pinned, 0));
    OK(fill_ramp(ctx, as_view(managed, N), 5, 0));
    OK(fill_ramp(ctx, as_view(mapped, N), 0, 1));
    OK(plait_axpy(ctx, two, as_view(managed, N), as_view(mapped, N)));
    OK(plait_wait(ctx));
    CHECK(((double *)pinned)[N - 1] == N + 9);

    plait_view table = new_ramp(2, 0, 0);
    void *members[] = {y.data, (void *)managed};
    OK(fill_ramp(ctx, y, 7, 0));
    CU(cu.cuMemcpyHtoDAsync_v2((CUdeviceptr)table.data, members, sizeof members, stream));
    OK(plait_axpy(ctx, two, x, plait_pointers(PLAIT_DEVICE_POINTER, PLAIT_F64, table.data, N, 2)));
    CHECK(holds_ramp(ctx, y, 7, 2) && holds_ramp(ctx, as_view(managed, N), 5, 2));

    FAILS(plait_axpy(ctx, two, as_view((CUdeviceptr)host, N), y), PLAIT_ERR_ARGUMENT,
          "is not CUDA memory");
    FAILS(plait_axpy(ctx, two, plait_f64(host, N), y), PLAIT_ERR_ARGUMENT, "'x'");
    FAILS(plait_scal(ctx, two, as_view((CUdeviceptr)y.data, (int64_t)1 << 50)), PLAIT_ERR_ARGUMENT,
          "past the end");
    CHECK(holds_ramp(ctx, y, 7, 2));
    CU(cu.cuMemFreeHost(pinned));
    release(4, (plait_view[]){x, y, table, as_view(managed, N)});
}

/* Reductions on several streams at once must not share their scratch memory. */
static void test_streams(void)
{
    enum { STREAMS = 3, ROUNDS = 4 };
    CUstream streams[STREAMS];
    plait_view x[STREAMS], sums = new_ramp(STREAMS * ROUNDS, 0, 0), ones = new_ramp(N, 1, 0);
    for (int s = 0; s < STREAMS; s++) {
        CU(cu.cuStreamCreate(&streams[s], CU_STREAM_NON_BLOCKING));
        x[s] = new_ramp(N, s - STREAMS, 0);
    }
    for (int i = 0; i < STREAMS * ROUNDS; i++) {
        OK(plait_set_queue(ctx, streams[i % STREAMS]));
        OK(plait_axpy(ctx, plait_val(STREAMS), ones, x[i % STREAMS]));
        OK(plait_dot(ctx, x[i % STREAMS], ones, plait_at(sums, i)));
    }
    CHECK(plait_get_info(ctx)->native_queue == streams[STREAMS - 1]);
    for (int s = 0; s < STREAMS; s++) {
        CU(cu.cuStreamSynchronize(streams[s]));
        CU(cu.cuStreamDestroy_v2(streams[s]));
    }
    OK(plait_set_queue(ctx, stream));
    CHECK(holds_ramp(ctx, sums, 0, N));
    release(STREAMS, x);
    release(2, (plait_view[]){sums, ones});
}

/* Conjugate gradients on a diagonal matrix from 1 to 2, with every scalar on the device. */
struct solver {
    plait_view diagonal, x, r, p, q, scalars;
};

static struct solver new_solver(void)
{
    return (struct solver){new_ramp(N, 1, 1.0 / N), new_ramp(N, 0, 0), new_ramp(N, 1, 0),
                           new_ramp(N, 1, 0),       new_ramp(N, 0, 0), new_ramp(3, N, 0)};
}

static void iterate(const struct solver *s, const plait_kernel *times)
{
    plait_view rho = plait_at(s->scalars, 0), pq = plait_at(s->scalars, 1);
    plait_view rr = plait_at(s->scalars, 2);
    OK(plait_run(ctx, times, (plait_view[]){s->diagonal, s->p, s->q}, 3));
    OK(plait_dot(ctx, s->p, s->q, pq));
    OK(plait_cg_update(ctx, rho, pq, s->p, s->q, s->x, s->r, rr));
    OK(plait_cg_direction(ctx, rr, rho, s->r, s->p));
    OK(plait_transfer(ctx, rr, rho));
}

static void finish_solver(struct solver *s, double *x)
{
    OK(plait_transfer(ctx, s->x, plait_f64(x, N)));
    release(6, (plait_view[]){s->diagonal, s->x, s->r, s->p, s->q, s->scalars});
}

/* None of these may run, and none may spoil the capture. */
static void check_refusals(plait_view x, plait_readback *readback)
{
    double value = 0;
    plait_view host = plait_f64(&value, 1), first = plait_at(x, 0);
    FAILS(plait_dot(ctx, x, x, host), PLAIT_ERR_UNSUPPORTED, "capture");
    FAILS(plait_wait(ctx), PLAIT_ERR_UNSUPPORTED, "capture");
    FAILS(plait_transfer(ctx, host, first), PLAIT_ERR_UNSUPPORTED, "capture");
    FAILS(plait_transfer(ctx, first, host), PLAIT_ERR_UNSUPPORTED, "capture");
    FAILS(plait_readback_start(readback, first), PLAIT_ERR_UNSUPPORTED, "capture");
}

/* The first capture is cold: it compiles and allocates as it goes. */
static void solve_by_graph(const plait_kernel *times, int iterations, double *x)
{
    struct solver s = new_solver();
    plait_readback *readback = NULL;
    NEED(plait_readback_create(ctx, PLAIT_F64, 1, &readback));
    CUgraph graph = NULL;
    CUgraphExec replay = NULL;
    CU(app.cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    iterate(&s, times);
    check_refusals(s.x, readback);
    if (CU(app.cuStreamEndCapture(stream, &graph)) &&
        CU(app.cuGraphInstantiateWithFlags(&replay, graph, 0))) {
        CHECK(holds_ramp(ctx, s.x, 0, 0));
        for (int i = 0; i < iterations; i++)
            CU(app.cuGraphLaunch(replay, stream));
        double rr = 1;
        OK(plait_readback_start(readback, plait_at(s.scalars, 2)));
        OK(plait_readback_wait(readback, &rr));
        CHECKF(rr >= 0 && rr < 1e-12, "the residual is %g", rr);
        CU(app.cuGraphExecDestroy(replay));
        CU(app.cuGraphDestroy(graph));
    }
    plait_readback_free(readback);
    finish_solver(&s, x);
}

static void test_graphs(void)
{
    enum { ITERATIONS = 14 };
    static double cold[N], warm[N], direct[N];
    const plait_kernel *times = NULL;
    NEED(plait_compile(ctx, "kernel times(in d, in p, out q) { q = d * p }", NULL, &times));
    solve_by_graph(times, ITERATIONS, cold);
    solve_by_graph(times, ITERATIONS, warm);
    struct solver s = new_solver();
    for (int i = 0; i < ITERATIONS; i++)
        iterate(&s, times);
    finish_solver(&s, direct);
    plait_kernel_free(times);

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += !(fabs(direct[i] * (1 + (double)i / N) - 1) < 1e-8);
    CHECK(wrong == 0);
    CHECK(memcmp(cold, direct, sizeof direct) == 0 && memcmp(warm, direct, sizeof direct) == 0);
}

static void test_out_of_memory(void)
{
    /* All of the device's memory is within the limit, but some of it is in use. */
    plait_view x = new_ramp(N, 1, 0), all;
    int64_t length = plait_get_info(ctx)->max_alloc_bytes / 8;
    FAILS(plait_alloc(ctx, PLAIT_F64, length, &all), PLAIT_ERR_MEMORY, "CUDA_ERROR_OUT_OF_MEMORY");
    double sum = 0;
    OK(plait_dot(ctx, x, x, plait_f64(&sum, 1)));
    CHECK(sum == N);
    release(1, &x);
}

static void test_other_device(void)
{
    int count = 0;
    if (!OK(plait_count_devices("cuda", &count)) || count < 2) {
        check_skip("there is no second GPU");
        return;
    }
    CUcontext ours = current();
    plait_context *other = NULL;
    plait_view x;
    NEED(plait_open("cuda:1", &other));
    NEED(plait_alloc(other, PLAIT_F64, N, &x));
    OK(fill_ramp(other, x, 0, 1));
    OK(plait_scal(other, plait_val(2), x));
    FAILS(plait_scal(ctx, plait_val(2), x), PLAIT_ERR_ARGUMENT, "another CUDA device");
    CHECK(holds_ramp(other, x, 0, 2));
    OK(plait_free(other, &x));
    plait_close(other);
    CHECK(current() == ours);
}

int main(void)
{
    static const char *const names[] = {CUDA_FUNCTIONS(API_NAME) NULL};
    static const char *const app_names[] = {CALLER_FUNCTIONS(API_NAME) NULL};
    need_device("cuda");
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!CHECK(!pl_find_symbols(library, names, &cu) && !pl_find_symbols(library, app_names, &app)))
        return check_summary();
    NEED(plait_open("cuda:0", &ctx));
    test_no_current_context();

    CUcontext primary = NULL;
    CU(cu.cuDevicePrimaryCtxRetain(&primary, 0));
    CU(cu.cuCtxPushCurrent_v2(primary));
    CHECK(plait_get_info(ctx)->native_context == primary);
    CU(cu.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(plait_set_queue(ctx, stream));
    test_graphs();
    test_pointers();
    test_streams();
    test_out_of_memory();
    test_other_device();

    CU(cu.cuStreamDestroy_v2(stream));
    plait_close(ctx);
    CU(cu.cuCtxPopCurrent_v2(&primary));
    CU(cu.cuDevicePrimaryCtxRelease_v2(0));
    return check_summary();
}
