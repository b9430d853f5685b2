/* Plait inside a CUDA or HIP application: its contexts, streams, pointers and graphs. It runs on a
 * GPU, and on the mock. */
#include "caller.h"
#include "core/context.h"

#include <math.h>
#include <pthread.h>

enum { N = 20000 };

static plait_context *ctx;
static gpu_stream stream;

static plait_view new_ramp(int64_t length, double first, double step)
{
    gpu_address pointer = NULL;
    GPU(gpu.allocate(&pointer, (size_t)length * sizeof(double)));
    NEED(fill_ramp(ctx, as_view(pointer, length), first, step));
    return as_view(pointer, length);
}

static void release(int count, const plait_view *vectors)
{
    GPU(gpu.wait_for_stream(stream));
    for (int i = 0; i < count; i++)
        GPU(gpu.release(vectors[i].data));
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
    CHECK(caller_current() == 0);
}

static void test_pointers(void)
{
    /* The caller's own copy follows on the stream, and y is off its 16-byte boundary. */
    static double host[N];
    plait_view x = new_ramp(N, 0, 1), y = new_ramp(N, 1, 0), two = plait_val(2);
    OK(plait_axpy(ctx, two, plait_slice(x, 0, N - 1, 1), as_view((char *)y.data + 8, N - 1)));
    OK(vendor->copy(host, y.data, sizeof host, stream));
    GPU(gpu.wait_for_stream(stream));
    CHECK(host[0] == 1 && host[2] == 3 && host[N - 1] == 2 * N - 3);

    gpu_address managed = NULL, mapped = NULL;
    void *pinned = NULL;
    GPU(app.allocate_managed(&managed, sizeof host, GPU_ATTACH_GLOBAL));
    GPU(gpu.allocate_host(&pinned, sizeof host, GPU_HOST_MAPPED));
    GPU(gpu.map_host(&mapped, pinned, 0));
    OK(fill_ramp(ctx, as_view(managed, N), 5, 0));
    OK(fill_ramp(ctx, as_view(mapped, N), 0, 1));
    OK(plait_axpy(ctx, two, as_view(managed, N), as_view(mapped, N)));
    OK(plait_wait(ctx));
    CHECK(((double *)pinned)[N - 1] == N + 9);

    plait_view table = new_ramp(2, 0, 0);
    void *members[] = {y.data, managed};
    OK(fill_ramp(ctx, y, 7, 0));
    OK(vendor->copy(table.data, members, sizeof members, stream));
    OK(plait_axpy(ctx, two, x, plait_pointers(PLAIT_DEVICE_POINTER, PLAIT_F64, table.data, N, 2)));
    CHECK(holds_ramp(ctx, y, 7, 2) && holds_ramp(ctx, as_view(managed, N), 5, 2));

    FAILS(plait_axpy(ctx, two, plait_f64(host, N), y), PLAIT_ERR_ARGUMENT, "'x'");
    FAILS(plait_scal(ctx, two, as_view(y.data, (int64_t)1 << 50)), PLAIT_ERR_ARGUMENT,
          "past the end");
    CHECK(holds_ramp(ctx, y, 7, 2));
    GPU(gpu.release_host(pinned));
    release(4, (plait_view[]){x, y, table, as_view(managed, N)});
}

/* With HMM, or on Grace Hopper and MI300A, a kernel reaches what malloc gives. */
static void test_pageable_memory(void)
{
    static double host[N] = {3};
    int reaches = 0;
    GPU(gpu.device_attribute(&reaches, vendor->attributes.reaches_pageable, 0));
    FAILS(plait_scal(ctx, plait_val(2), as_view(host, N)), reaches ? PLAIT_OK : PLAIT_ERR_ARGUMENT,
          is_hip ? "is not HIP memory" : "is not CUDA memory");
    OK(plait_wait(ctx));
    CHECK(host[0] == (reaches ? 6 : 3));
}

/* Reductions on several streams at once must not share their scratch memory. */
static void test_streams(void)
{
    enum { STREAMS = 3, ROUNDS = 4 };
    gpu_stream streams[STREAMS];
    plait_view x[STREAMS], sums = new_ramp(STREAMS * ROUNDS, 0, 0), ones = new_ramp(N, 1, 0);
    for (int s = 0; s < STREAMS; s++) {
        streams[s] = new_stream();
        x[s] = new_ramp(N, s - STREAMS, 0);
    }
    for (int i = 0; i < STREAMS * ROUNDS; i++) {
        OK(plait_set_queue(ctx, streams[i % STREAMS]));
        OK(plait_axpy(ctx, plait_val(STREAMS), ones, x[i % STREAMS]));
        OK(plait_dot(ctx, x[i % STREAMS], ones, plait_at(sums, i)));
    }
    CHECK(plait_get_info(ctx)->native_queue == streams[STREAMS - 1]);
    for (int s = 0; s < STREAMS; s++) {
        GPU(gpu.wait_for_stream(streams[s]));
        GPU(gpu.destroy_stream(streams[s]));
    }
    OK(plait_set_queue(ctx, stream));
    CHECK(holds_ramp(ctx, sums, 0, N));
    release(STREAMS, x);
    release(2, (plait_view[]){sums, ones});
}

/* A stream that is destroyed may have work left when the next one gets its handle. */
static void test_handle_used_again(void)
{
    plait_view sums = new_ramp(2, 0, 0), ones = new_ramp(N, 1, 0);
    for (int i = 0; i < 2; i++) {
        gpu_stream brief = new_stream();
        OK(plait_set_queue(ctx, brief));
        OK(plait_dot(ctx, ones, ones, plait_at(sums, i)));
        GPU(gpu.destroy_stream(brief));
    }
    GPU(gpu.wait_for_device());
    OK(plait_set_queue(ctx, stream));
    CHECK(holds_ramp(ctx, sums, N, 0));
    release(2, (plait_view[]){sums, ones});
}

/* The memory in which the current queue folds a long list. */
static void *borrow(void)
{
    void *memory = NULL;
    OK(ctx->backend->borrow(ctx->device, 64, &memory));
    return memory;
}

static void *square_first_into_second(void *views)
{
    const plait_view *v = views;
    void *borrowed = borrow();
    OK(plait_dot(ctx, v[0], v[0], v[1]));
    return borrowed;
}

/* One handle is another stream in each thread that the context moves to. */
static void test_default_streams(void)
{
    plait_view sums = new_ramp(3, 0, 0), ones = new_ramp(N, 1, 0);
    OK(plait_set_queue(ctx, GPU_PER_THREAD_STREAM));
    OK(plait_dot(ctx, ones, ones, plait_at(sums, 0)));
    void *ours = borrow(), *theirs = ours;
    pthread_t thread;
    plait_view views[] = {ones, plait_at(sums, 1)};
    CHECK(!pthread_create(&thread, NULL, square_first_into_second, views) &&
          !pthread_join(thread, &theirs));
    CHECK(theirs != ours && borrow() == ours);
    OK(plait_set_queue(ctx, GPU_LEGACY_STREAM));
    OK(plait_dot(ctx, ones, ones, plait_at(sums, 2)));
    GPU(gpu.wait_for_device());
    OK(plait_set_queue(ctx, stream));
    CHECK(holds_ramp(ctx, sums, N, 0));
    release(2, (plait_view[]){sums, ones});
}

/* The memory outlasts the work that is queued, on this stream or on one that was left. */
static void test_early_free(void)
{
    plait_view sums = new_ramp(2, 0, 0);
    gpu_stream other = new_stream();
    for (int i = 0; i < 2; i++) {
        plait_view x;
        NEED(plait_alloc(ctx, PLAIT_F64, N, &x));
        OK(plait_set_queue(ctx, i == 0 ? stream : other));
        OK(fill_ramp(ctx, x, 1, 0));
        OK(plait_dot(ctx, x, x, plait_at(sums, i)));
        OK(plait_set_queue(ctx, stream));
        long frees = mock ? mock->frees : 0;
        OK(plait_free(ctx, &x));
        OK(plait_wait(ctx));
        CHECK(!mock || mock->frees == frees + 1);
    }
    GPU(gpu.wait_for_stream(other));
    GPU(gpu.destroy_stream(other));
    CHECK(holds_ramp(ctx, sums, N, 0));
    release(1, &sums);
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
    /* So many results need more room on the device, which must not be made yet. */
    static double results[N];
    long frees = mock ? mock->frees : 0, allocations = mock ? mock->allocations : 0;
    FAILS(plait_dot(ctx, plait_split(x, N), plait_split(x, N), plait_f64(results, N)),
          PLAIT_ERR_UNSUPPORTED, "capture");
    CHECK(!mock || (mock->frees == frees && mock->allocations == allocations));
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
    GPU(app.begin_capture(stream, GPU_MODE_GLOBAL));
    OK(plait_set_queue(ctx, stream)); /* as a binding does before each call */
    iterate(&s, times);
    check_refusals(s.x, readback);
    gpu_replay replay = end_capture(stream);
    if (replay) {
        CHECK(holds_ramp(ctx, s.x, 0, 0));
        for (int i = 0; i < iterations; i++)
            GPU(app.replay(replay, stream));
        double rr = 1;
        OK(plait_readback_start(readback, plait_at(s.scalars, 2)));
        OK(plait_readback_wait(readback, &rr));
        CHECKF(rr >= 0 && rr < 1e-12, "the residual is %g", rr);
        GPU(app.destroy_replay(replay));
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

/* A bound call has checked its own copy of the indices, so it need not wait. */
static void test_bound_indices(void)
{
    const plait_kernel *kernel = NULL;
    plait_bound *bound = NULL;
    int32_t at[] = {2, 0, 1}, wild[] = {0, 1 << 30, -5};
    plait_view args[] = {{0}, new_ramp(3, 2, -1), new_ramp(3, 0, 0)};
    NEED(plait_alloc(ctx, PLAIT_I32, 3, &args[0]));
    NEED(plait_transfer(ctx, plait_i32(at, 3), args[0]));
    NEED(plait_compile(ctx, "kernel f(index i, in x, inout y[i]) { y[i] += x }", NULL, &kernel));
    NEED(plait_bind(ctx, kernel, args, 3, &bound));
    NEED(plait_transfer(ctx, plait_i32(wild, 3), args[0]));
    FAILS(plait_run(ctx, kernel, args, 3), PLAIT_ERR_ARGUMENT, "out of range");

    GPU(app.begin_capture(stream, GPU_MODE_GLOBAL));
    FAILS(plait_run(ctx, kernel, args, 3), PLAIT_ERR_UNSUPPORTED, "plait_bind");
    OK(plait_bound_run(bound));
    gpu_replay replay = end_capture(stream);
    double y[3] = {0};
    CHECK(replay && !app.replay(replay, stream) && !app.replay(replay, stream));
    OK(plait_transfer(ctx, args[2], plait_f64(y, 3)));
    CHECK(y[0] == 2 && y[1] == 0 && y[2] == 4);
    CHECK(replay && !app.destroy_replay(replay));
    plait_bound_free(bound);
    plait_kernel_free(kernel);
    OK(plait_free(ctx, &args[0]));
    release(2, args + 1);
}

/* What a graph allocates has an address during the capture, but no memory yet. */
static void test_memory_of_a_graph(void)
{
    plait_view ones = new_ramp(N, 1, 0), sum = new_ramp(1, 0, 0);
    gpu_address pointer = NULL;
    GPU(app.begin_capture(stream, GPU_MODE_GLOBAL));
    GPU(app.allocate_on(&pointer, N * sizeof(double), stream));
    plait_view copy = as_view(pointer, N);
    OK(plait_transfer(ctx, ones, copy));
    OK(plait_dot(ctx, copy, copy, sum));
    gpu_replay replay = end_capture(stream);
    CHECK(replay && !app.replay(replay, stream) && holds_ramp(ctx, sum, N, 0));
    release(3, (plait_view[]){ones, sum, copy});
    CHECK(replay && !app.destroy_replay(replay));
}

/* The graph holds the memory in which a long list is folded, and a longer call needs more. */
static void test_fold_in_a_graph(void)
{
    enum { MEMBERS = 9, SHORT = 100 };
    const plait_kernel *kernel = NULL;
    plait_view x = new_ramp(N, 0, 1), y = new_ramp(N, 0, 0), z = new_ramp(SHORT, 0, 0);
    plait_view whole[MEMBERS], start[MEMBERS];
    for (int k = 0; k < MEMBERS; k++)
        whole[k] = x, start[k] = plait_slice(x, 0, SHORT, 1);
    NEED(plait_compile(ctx, "kernel f(in v[k], out y) { y = total(v[k]) }", NULL, &kernel));
    GPU(app.begin_capture(stream, GPU_MODE_GLOBAL));
    OK(plait_run(ctx, kernel, (plait_view[]){plait_list(start, MEMBERS), z}, 2));
    gpu_replay replay = end_capture(stream);
    OK(plait_run(ctx, kernel, (plait_view[]){plait_list(whole, MEMBERS), y}, 2));
    CHECK(holds_ramp(ctx, y, 0, MEMBERS));
    CHECK(replay && !app.replay(replay, stream) && holds_ramp(ctx, z, 0, MEMBERS));
    CHECK(replay && !app.destroy_replay(replay));
    release(3, (plait_view[]){x, y, z});
    plait_kernel_free(kernel);
}

static void test_out_of_memory(void)
{
    /* All of the device's memory is within the limit, but some of it is in use. */
    plait_view x = new_ramp(N, 1, 0), all;
    int64_t length = plait_get_info(ctx)->max_alloc_bytes / 8;
    FAILS(plait_alloc(ctx, PLAIT_F64, length, &all), PLAIT_ERR_MEMORY,
          is_hip ? "hipErrorOutOfMemory" : "CUDA_ERROR_OUT_OF_MEMORY");
    (void)caller_last_error();
    double sum = 0;
    OK(plait_dot(ctx, x, x, plait_f64(&sum, 1)));
    CHECK(sum == N);
    release(1, &x);
}

static void test_other_device(void)
{
    int count = 0;
    if (!OK(plait_count_devices(vendor->backend, &count)) || count < 2) {
        check_skip("there is no second GPU");
        return;
    }
    uintptr_t ours = caller_current();
    plait_context *other = NULL;
    plait_view x;
    NEED(plait_open(is_hip ? "hip:1" : "cuda:1", &other));
    NEED(plait_alloc(other, PLAIT_F64, N, &x));
    OK(fill_ramp(other, x, 0, 1));
    OK(plait_scal(other, plait_val(2), x));
    FAILS(plait_scal(ctx, plait_val(2), x), PLAIT_ERR_ARGUMENT, vendor->refusals.foreign);
    CHECK(holds_ramp(other, x, 0, 2));
    OK(plait_free(other, &x));
    plait_close(other);
    CHECK(caller_current() == ours);
}

int main(int argc, char **argv)
{
    caller_start(argc, argv);
    NEED(plait_open(is_hip ? "hip:0" : "cuda:0", &ctx));
    test_no_current_context();

    caller_enter();
    CHECK((uintptr_t)plait_get_info(ctx)->native_context == caller_current());
    stream = new_stream();
    OK(plait_set_queue(ctx, stream));
    test_graphs();
    test_bound_indices();
    test_memory_of_a_graph();
    test_fold_in_a_graph();
    test_pointers();
    test_pageable_memory();
    test_streams();
    test_handle_used_again();
    test_default_streams();
    test_early_free();
    CHECK(caller_last_error() == GPU_SUCCESS);
    test_out_of_memory();
    test_other_device();

    GPU(gpu.destroy_stream(stream));
    plait_close(ctx);
    caller_leave();
    return check_summary();
}
