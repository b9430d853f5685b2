/* Runs each scenario once for every allocation and driver call in it, with that one failing, and
 * again with all from there on failing until the library has said so. The failed call is repeated,
 * and the scenario must end with the right values and hold nothing.
 * Usage: test_faults DEVICE [SCENARIO...] */
#include "check.h"
#include "faults.h"

#include <plait/deferred.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100, ENTRIES = 9 };

static struct {
    enum fault kind;
    bool lasting, armed;
    long countdown;
    const char *scenario, *fired;
} plan;

bool must_fail(enum fault kind, const char *what)
{
    if (!plan.armed || kind != plan.kind || plan.countdown-- > 0)
        return false;
    plan.armed = plan.lasting;
    plan.fired = plan.fired ? plan.fired : what;
    return true;
}

#define EXPECT(condition) \
    CHECKF(condition, "%s, with %s failing: %s", plan.scenario, plan.fired, #condition)

/* Whether the call has failed as planned. Any other failure ends the program. */
static bool must_repeat(plait_status status, const char *call)
{
    if (status == PLAIT_OK)
        return false;
    const char *message = plait_last_error();
    bool planned =
        plan.fired && plan.countdown < 0 &&
        (plan.kind == ALLOCATION ? status == PLAIT_ERR_MEMORY && strstr(message, "memory")
                                 : (status == PLAIT_ERR_DEVICE || status == PLAIT_ERR_MEMORY) &&
                                       strstr(message, "CL_OUT_OF_RESOURCES"));
    if (!CHECKF(planned, "%s, with %s failing: %s gives %s: %s", plan.scenario, plan.fired, call,
                plait_status_name(status), message))
        exit(check_summary());
    plan.armed = false;
    plan.countdown = 0;
    return true;
}

#define TRY(call)                    \
    while (must_repeat(call, #call)) \
    continue

static const char *device;
static plait_context *ctx;
static plait_view x, y; /* 1, 2, 3, ... at the start */
static float host[N];
static double results[ENTRIES];

static const double total = N * (N + 1) / 2.0, squares = total * (2 * N + 1) / 3;

/* After a failure of the driver outputs are unspecified, so no call here reads what it writes. */
static void run_formula(const char *formula, const plait_view *args, int count)
{
    const plait_kernel *kernel = NULL;
    TRY(plait_compile(ctx, formula, NULL, &kernel));
    TRY(plait_run(ctx, kernel, args, count));
    TRY(plait_transfer(ctx, y, plait_f32(host, N)));
    plait_kernel_free(kernel);
}

static void opening(void)
{
    plait_context *other = NULL;
    TRY(plait_open(device, &other));
    TRY(plait_wait(other));
    plait_close(other);
}

static void memory(void)
{
    plait_view z;
    plait_readback *readback = NULL;
    TRY(plait_alloc(ctx, PLAIT_F32, N, &z));
    TRY(plait_transfer(ctx, x, z));
    TRY(plait_readback_create(ctx, PLAIT_F32, N, &readback));
    memset(host, 0, sizeof host);
    plait_status status;
    do
        status = plait_readback_start(readback, z);
    while (must_repeat(status ? status : plait_readback_wait(readback, host), "a read-back"));
    EXPECT(host[N - 1] == N);
    TRY(plait_free(ctx, &z));
}

static void builtin(void)
{
    const plait_kernel *kernel = NULL;
    plait_cost cost;
    TRY(plait_find_kernel("mdot", &kernel));
    TRY(plait_kernel_cost(kernel, PLAIT_F32, ENTRIES, &cost));
    EXPECT(cost.reads == ENTRIES + 1);
    TRY(plait_asum(ctx, plait_split(x, 2), plait_f64(results, 2)));
    EXPECT(results[0] + results[1] == total);
}

static void formula(void)
{
    run_formula("kernel f(scalar a, in x, out y) -> (r) { y = a * x; r = max(y) }",
                (plait_view[]){plait_val(2), x, y, plait_f64(results, 1)}, 4);
    EXPECT(host[N - 1] == 2 * N && results[0] == 2 * N);
}

static void lists(void)
{
    plait_view v[ENTRIES];
    for (int k = 0; k < ENTRIES; k++)
        v[k] = x;
    run_formula("kernel f(in v[k], out y) -> (r) { y = 0; r = 0; y += v[k]; r += sum(v[k]) }",
                (plait_view[]){plait_list(v, ENTRIES), y, plait_f64(results, 1)}, 3);
    EXPECT(host[N - 1] == ENTRIES * N && results[0] == ENTRIES * total);
}

static void folds(void)
{
    plait_view v[ENTRIES];
    const plait_kernel *kernels[2];
    int count = 0;
    for (int k = 0; k < ENTRIES; k++)
        v[k] = x;
    TRY(plait_compile_all(ctx,
                          "const two = 2; kernel idle(out y) { y = 1 }\n"
                          "kernel f(in v[k], out y) { y = two * total(v[k]) }",
                          NULL, kernels, 2, &count));
    plait_kernel_free(kernels[0]);
    TRY(plait_run(ctx, kernels[1], (plait_view[]){plait_list(v, ENTRIES), y}, 2));
    TRY(plait_transfer(ctx, y, plait_f32(host, N)));
    EXPECT(host[N - 1] == 2 * ENTRIES * N);
    plait_kernel_free(kernels[1]);
}

static void indices(void)
{
    int32_t backwards[N];
    for (int i = 0; i < N; i++)
        backwards[i] = N - 1 - i;
    plait_view index;
    TRY(plait_alloc(ctx, PLAIT_I32, N, &index));
    TRY(plait_transfer(ctx, plait_i32(backwards, N), index));
    run_formula("kernel f(index i, in x[i], out y) { y = x[i] }", (plait_view[]){index, x, y}, 3);
    EXPECT(host[0] == N && host[N - 1] == 1);
    TRY(plait_free(ctx, &index));
}

static void bound_call(void)
{
    const plait_kernel *kernel = NULL;
    plait_bound *bound = NULL;
    plait_view index;
    TRY(plait_alloc(ctx, PLAIT_I32, 2, &index));
    TRY(plait_transfer(ctx, plait_i32((int32_t[]){4, 6}, 2), index));
    TRY(plait_compile(ctx, "kernel f(index i, in x[i]) -> (r) { r = sum(x[i]) }", NULL, &kernel));
    TRY(plait_bind(ctx, kernel, (plait_view[]){index, x, plait_f64(results, 1)}, 3, &bound));
    TRY(plait_set_reproducible(ctx, 1));
    TRY(plait_bound_run(bound));
    EXPECT(results[0] == 12);
    TRY(plait_free(ctx, &index));
}

static void reproducible(void)
{
    TRY(plait_set_reproducible(ctx, 1));
    TRY(plait_dot(ctx, x, y, plait_f64(results, 1)));
    EXPECT(results[0] == squares);
}

/* Memory that a sequence lacks is no error: its calls run one by one. */
static void deferred(void)
{
    static float ones[40000];
    const plait_view z = plait_f32(ones, sizeof ones / sizeof *ones);
    const plait_kernel *kernel = NULL;
    TRY(plait_set_deferred(ctx, 1));
    TRY(plait_compile(ctx, "kernel f(inout z) { z += 1 }", NULL, &kernel));
    if (plait_get_info(ctx)->memory != PLAIT_HOST)
        return;
    memset(ones, 0, sizeof ones);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 2; i++)
            TRY(plait_run(ctx, kernel, &z, 1));
        TRY(plait_prepare_deferred(ctx));
    }
    EXPECT(ones[0] == 4);
}

/* As if a second rank had the same values. */
static const char *second_rank(void *user, const plait_packet *packet, int wait)
{
    (void)user, (void)wait;
    double copy[1024];
    if (packet->size > sizeof copy)
        return "the packet is too large";
    memcpy(copy, packet->data, packet->size);
    for (size_t i = 0; packet->is_sum && i < packet->size / sizeof *copy; i++)
        ((double *)packet->data)[i] += copy[i];
    if (!packet->is_sum)
        plait_merge_packets(copy, packet->data, packet->size);
    return NULL;
}

/* All three calls of the split form are made, whatever fails. */
static bool must_repeat_split_form(void)
{
    bool failed = false;
    for (int step = 0; step < 5; step++) {
        plait_status status = step == 0   ? plait_reduce_defer(ctx)
                              : step == 3 ? plait_reduce_begin(ctx)
                              : step == 4 ? plait_reduce_end(ctx)
                                          : plait_asum(ctx, x, plait_f64(results + step - 1, 1));
        failed = failed || must_repeat(status, "the split form");
    }
    return failed;
}

static void exchange(void)
{
    TRY(plait_set_exchange(ctx, &(plait_exchange){sizeof(plait_exchange), .begin = second_rank}));
    TRY(plait_asum(ctx, x, plait_f64(results + 2, 1)));
    while (must_repeat_split_form())
        continue;
    EXPECT(results[0] == 2 * total && results[1] == 2 * total && results[2] == 2 * total);
}

/* With no fault: a formula that is freed leaves nothing in a context that stays open. */
static void cycles(void)
{
    plan.armed = false;
    formula();
    int blocks = live_blocks(), objects = live_objects();
    for (int i = 0; i < 3; i++)
        formula();
    EXPECT(live_blocks() == blocks && live_objects() == objects);
}

static void run_once(void (*scenario)(void))
{
    int blocks = live_blocks(), objects = live_objects();
    memset(results, 0, sizeof results);
    for (int i = 0; i < N; i++)
        host[i] = (float)i + 1;
    TRY(plait_open(device, &ctx));
    for (plait_view *v = &x; v; v = v == &x ? &y : NULL) {
        TRY(plait_alloc(ctx, PLAIT_F32, N, v));
        TRY(plait_transfer(ctx, plait_f32(host, N), *v));
    }
    plan.armed = true;
    scenario();
    EXPECT(live_blocks() > blocks);
    TRY(plait_free(ctx, &x));
    TRY(plait_free(ctx, &y));
    plait_close(ctx);
    plan.armed = false;
    EXPECT(live_blocks() == blocks);
    EXPECT(live_objects() == objects);
}

/* Gives the number of chances for a fault. */
static long fail_in_turn(void (*scenario)(void), enum fault kind, bool lasting)
{
    plan.kind = kind;
    plan.lasting = lasting;
    for (long turn = 0;; turn++) {
        plan.countdown = turn;
        plan.fired = NULL;
        run_once(scenario);
        if (!plan.fired)
            return turn;
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {{"opening", opening},  {"memory", memory},     {"builtin", builtin},
                     {"formula", formula},  {"lists", lists},       {"folds", folds},
                     {"indices", indices},  {"exchange", exchange}, {"reproducible", reproducible},
                     {"bound", bound_call}, {"deferred", deferred}};
    device = argc > 1 ? argv[1] : "cpu";
    plait_context *first = NULL; /* keeps the driver loaded and warm */
    if (plait_open(device, &first) != PLAIT_OK || !plait_get_info(first)->has_f64)
        check_skip_all("no %s device with f64: %s", device, plait_last_error());
    bool opencl = !strcmp(plait_get_info(first)->backend, "opencl");
    if (opencl)
        intercept_opencl();
    for (size_t s = 0; s < sizeof scenarios / sizeof *scenarios; s++) {
        bool named = argc <= 2;
        for (int i = 2; i < argc; i++)
            named |= !strcmp(argv[i], scenarios[s].name);
        plan.scenario = scenarios[s].name;
        for (int kind = ALLOCATION; named && kind <= (opencl ? DRIVER_CALL : ALLOCATION); kind++) {
            long chances = fail_in_turn(scenarios[s].run, kind, false);
            fail_in_turn(scenarios[s].run, kind, true);
            printf("%s: %ld %s\n", plan.scenario, chances, kind ? "driver calls" : "allocations");
            EXPECT(chances > 0);
        }
    }
    plan.scenario = "cycles";
    run_once(cycles);
    plait_close(first);
    return check_summary();
}
