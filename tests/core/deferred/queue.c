/* The rules of deferred mode's queue: what waits, what makes it run, and what it keeps. */
#include "device.h"

#include <math.h>
#include <plait/deferred.h>
#include <stdlib.h>
#include <string.h>

enum { N = 20000 };

static plait_context *ctx;
static plait_view x, y;
/* On the CPU the interpreter runs these, and so joins them with no compiler. */
static const plait_kernel *add, *inner;

static plait_deferral deferral(void)
{
    plait_deferral state;
    require_ok(plait_get_deferral(ctx, &state));
    return state;
}

static void start(void)
{
    free_vectors();
    x = put_filled(PLAIT_F64, N, 1);
    y = put_filled(PLAIT_F64, N, 2);
}

static plait_status add_to(plait_view to, double a, plait_view from)
{
    return plait_run(ctx, add, (plait_view[]){plait_val(a), from, to}, 3);
}

static double inner_product(void)
{
    double result = 0;
    CHECK_OK(plait_run(ctx, inner, (plait_view[]){x, y, plait_f64(&result, 1)}, 3));
    return result;
}

static void test_switch(void)
{
    plait_deferral state;
    CHECK(plait_set_deferred(NULL, 1) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_flush(NULL) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_prepare_deferred(NULL) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_get_deferral(NULL, &state) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_get_deferral(ctx, NULL) == PLAIT_ERR_ARGUMENT);
    start();
    for (int on = 0; on < 2; on++) {
        CHECK_OK(plait_set_deferred(ctx, on));
        for (int i = 0; i < 2; i++) /* the second time it fits a pattern */
            CHECK_OK(plait_axpy(ctx, plait_val(1), x, y));
        CHECK(deferral().on == on && deferral().queued == 2 * on);
    }
    CHECK(get_number(y, N - 1).re == 6);
}

static void test_errors(void)
{
    start();
    CHECK_OK(plait_axpy(ctx, plait_val(3), x, y));
    CHECK(plait_axpy(ctx, plait_val(1), plait_slice(x, 0, N - 1, 1), y) == PLAIT_ERR_ARGUMENT);
    CHECK(strstr(plait_last_error(), "plait_axpy: argument 'y' has length"));
    CHECK(plait_swap(ctx, y, y) == PLAIT_ERR_OVERLAP);
    CHECK(plait_transfer(ctx, x, plait_at(y, 0)) == PLAIT_ERR_ARGUMENT);
    CHECK(deferral().queued == 1);
    CHECK(inner_product() == 5 * N && deferral().queued == 0);
}

#define CHECK_FLUSHES(call)                            \
    do {                                               \
        CHECK_OK(plait_axpy(ctx, plait_val(1), x, y)); \
        CHECK(deferral().queued == 1);                 \
        CHECK_OK(call);                                \
        CHECKF(deferral().queued == 0, "%s", #call);   \
    } while (0)

static void test_flushes(void)
{
    plait_view spare;
    plait_readback *readback = NULL;
    double value = 0;
    start();
    require_ok(plait_alloc(ctx, PLAIT_F64, 1, &spare));
    require_ok(plait_readback_create(ctx, PLAIT_F64, 1, &readback));
    CHECK_FLUSHES(plait_flush(ctx));
    CHECK_FLUSHES(plait_wait(ctx));
    CHECK_FLUSHES(plait_free(ctx, &spare));
    CHECK_FLUSHES(plait_set_reproducible(ctx, 0));
    CHECK_FLUSHES(plait_set_position_offset(ctx, 7));
    CHECK_FLUSHES(plait_set_exchange(ctx, NULL));
    CHECK_FLUSHES(plait_set_deferred(ctx, 0));
    CHECK_OK(plait_set_deferred(ctx, 1));
    CHECK_FLUSHES(plait_readback_start(readback, plait_at(y, 0)));
    CHECK(plait_readback_wait(readback, &value) == PLAIT_OK && value == 10);
    plait_readback_free(readback);
}

/* A short call, a bound one and one through indices each see what the queue has to do. */
static void test_order(void)
{
    start();
    const plait_view few = plait_slice(y, 0, 4, 1), copy = put_filled(PLAIT_F64, 4, 0);
    const plait_view indices = put_bytes(PLAIT_I32, 4, (int32_t[]){3, 2, 1, 0});
    const plait_kernel *kernel = NULL;
    plait_bound *bound = NULL;
    require_ok(plait_find_kernel("copy", &kernel));
    require_ok(plait_bind(ctx, kernel, (plait_view[]){few, copy}, 2, &bound));
    for (int i = 0; i < 6; i++) {
        for (int half = 0; half < 2; half++)
            CHECK_OK(plait_axpy(ctx, plait_val(0.5), x, y));
        CHECK(deferral().queued == 2);
        CHECK_OK(i < 2   ? plait_copy(ctx, few, copy)
                 : i < 4 ? plait_bound_run(bound)
                         : plait_gather(ctx, indices, y, copy));
        CHECK(!device.is_cpu || deferral().queued == 0);
        CHECK(get_number(copy, 3).re == 3 + i);
    }
    plait_bound_free(bound);
}

/* The CPU runs a short call at once, and in the end also a middling one that nothing joins. */
static void test_lengths(void)
{
    start();
    for (int i = 0; i < 20 && device.is_cpu; i++) {
        CHECK_OK(plait_scal(ctx, plait_val(2), plait_slice(x, 0, 4096, 1)));
        CHECK(deferral().queued == 0);
        CHECK_OK(plait_scal(ctx, plait_val(2), x));
        CHECK(deferral().queued == (i < 16));
        CHECK_OK(plait_flush(ctx));
    }
}

static void test_bounds(void)
{
    start();
    int most = 0;
    for (int i = 0; i < 100; i++) {
        CHECK_OK(plait_axpy(ctx, plait_val(1), x, y));
        most = deferral().queued > most ? deferral().queued : most;
    }
    CHECK(most > 8 && most <= 32 && get_number(y, 0).re == 102);
    /* More sequences than are remembered, each of which adds 0 in the end. */
    for (int bits = 0; bits < 1024 && device.is_cpu; bits++) {
        for (int i = 0; i < 10; i++)
            require_ok(bits >> i & 1 ? plait_copy(ctx, x, x) : plait_copy(ctx, y, y));
        require_ok(plait_flush(ctx));
    }
    CHECK(inner_product() == 102 * N);
}

/* One that recurs is joined unasked. */
static void test_joining(void)
{
    start();
    const plait_deferral before = deferral();
    for (int i = 1; i <= 100; i++) {
        CHECK_OK(add_to(y, 3, x));
        CHECK_OK(add_to(y, 0, y));
        CHECK_OK(add_to(y, -1, x));
        CHECK(inner_product() == (2 + 2 * i) * N);
    }
    const int64_t passes = deferral().joined_passes - before.joined_passes;
    CHECK(passes > 50 && passes < 100);
    CHECK(deferral().joined_calls - before.joined_calls == (device.is_cpu ? 3 : 4) * passes);

    /* A call that is skipped leaves its output alone, whatever its input holds. */
    x = put_filled(PLAIT_F64, N, NAN);
    CHECK_OK(add_to(y, 0, x));
    CHECK_OK(add_to(y, 1, y));
    CHECK_OK(add_to(y, 0, x));
    CHECK(isnan(inner_product()) && get_number(y, 5).re == 404);
}

/* An exchange with a second rank that has the same vectors. */
static const char *double_packet(void *user, const plait_packet *packet, int wait)
{
    (void)user, (void)wait;
    void *other = memcpy(require_memory(packet->size), packet->data, packet->size);
    plait_merge_packets(other, packet->data, packet->size);
    free(other);
    return NULL;
}

static void test_ranks(void)
{
    start();
    CHECK_OK(
        plait_set_exchange(ctx, &(plait_exchange){sizeof(plait_exchange), .begin = double_packet}));
    for (int i = 1; i <= 2; i++) {
        const int64_t before = deferral().joined_passes;
        CHECK_OK(add_to(y, 1, x));
        CHECK(inner_product() == 2 * (2 + i) * N);
        CHECK(i == 1 || deferral().joined_passes == before + 1);
        CHECK_OK(plait_prepare_deferred(ctx));
    }
    CHECK_OK(plait_set_exchange(ctx, NULL));
}

static void test_endings(void)
{
    start();
    CHECK_OK(add_to(y, 1, x));
    CHECK_OK(add_to(y, 1, x));
    plait_kernel_free(add);
    CHECK(deferral().queued == 0 && get_number(y, 0).re == 4);
    CHECK_OK(plait_prepare_deferred(ctx));

    static double values[N];
    plait_context *other = NULL;
    require_ok(plait_open("cpu", &other));
    CHECK_OK(plait_set_deferred(other, 1));
    CHECK_OK(plait_fill(other, plait_val(3), plait_f64(values, N)));
    CHECK(values[N - 1] == 0);
    plait_close(other);
    CHECK(values[N - 1] == 3);
}

int main(int argc, char **argv)
{
    device_open_from(argc, argv);
    ctx = device.ctx;
    require_ok(plait_compile(
        ctx, "kernel add(scalar a, in x, inout y) { skip if a == 0; y += a * x }", NULL, &add));
    require_ok(
        plait_compile(ctx, "kernel inner(in x, in y) -> (r) { r = sum(x * y) }", NULL, &inner));
    test_switch();
    test_errors();
    test_flushes();
    test_order();
    test_lengths();
    test_bounds();
    test_joining();
    test_ranks();
    test_endings();
    return device_finish();
}
