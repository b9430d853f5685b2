/* Contexts, memory, read-backs and facts about kernels. */
#include "api.h"

#include <string.h>

static void check_contexts(void)
{
    plait_context *ctx = NULL;
    int count = 0;
    REFUSED(PLAIT_ERR_ARGUMENT, "abacus", plait_open("abacus", &ctx));
    REFUSED(PLAIT_ERR_ARGUMENT, "opencl:x", plait_open("opencl:x", &ctx));
    REFUSED(PLAIT_ERR_ARGUMENT, "cuda:-1", plait_open("cuda:-1", &ctx));
    REFUSED(PLAIT_ERR_ARGUMENT, "'ctx'", plait_open("cpu", NULL));
    REFUSED(PLAIT_ERR_ARGUMENT, "'queue'", plait_open_opencl(NULL, &ctx));
    REFUSED(PLAIT_ERR_ARGUMENT, "'ctx'", plait_wait(NULL));
    REFUSED(PLAIT_ERR_ARGUMENT, "'threads'", plait_set_threads(-1));
    REFUSED(PLAIT_ERR_ARGUMENT, "abacus", plait_count_devices("abacus", &count));
    CHECK(ctx == NULL && plait_get_info(NULL) == NULL);
    plait_close(NULL);
    CHECK(plait_count_devices(device.info->backend, &count) == PLAIT_OK && count >= 1);
    CHECK(device.info->units >= 1 && *device.info->name && device.info->max_alloc_bytes > 0);
    CHECK(!strcmp(plait_status_name(PLAIT_ERR_TYPE), "PLAIT_ERR_TYPE"));
    CHECK(!strcmp(plait_type_name(PLAIT_CBF16), "cbf16") && !strcmp(plait_type_name(0), "unknown"));
}

static void check_allocation(void)
{
    plait_context *ctx = device.ctx;
    plait_view v = {0};
    REFUSED(PLAIT_ERR_ARGUMENT, "'length'", plait_alloc(ctx, PLAIT_F64, -1, &v));
    REFUSED(PLAIT_ERR_ARGUMENT, "'length'", plait_alloc(ctx, PLAIT_C64, INT64_MAX / 8, &v));
    REFUSED(PLAIT_ERR_TYPE, "'type'", plait_alloc(ctx, 0, 1, &v));
    REFUSED(PLAIT_ERR_ARGUMENT, "'vector'", plait_alloc(ctx, PLAIT_F64, 1, NULL));
    REFUSED(PLAIT_ERR_MEMORY, "", plait_alloc(ctx, PLAIT_F64, INT64_C(1) << 58, &v));
    CHECK(v.data == NULL);
    for (int64_t length = 0; length < 3000000; length = 100 * length + 1) {
        require_ok(plait_alloc(ctx, PLAIT_C32, length, &v));
        CHECK(v.length == length && v.type == PLAIT_C32 && v.memory == device.info->memory);
        CHECK(v.memory == PLAIT_CL_MEM || (uintptr_t)v.data % 64 == 0);
        CHECK(plait_free(ctx, &v) == PLAIT_OK && v.data == NULL);
    }
}

static void check_transfers(void)
{
    plait_context *ctx = device.ctx;
    double from[] = {1, 2, 3, 4}, back[6] = {0}, again[6] = {0}, want[] = {1, 2, 3, 4, 7, 9};
    plait_view a = put_filled(PLAIT_F64, 6, 7), b = put_filled(PLAIT_F64, 6, 9);
    CHECK_OK(plait_transfer(ctx, plait_f64(from, 4), plait_slice(a, 1, 4, 1)));
    from[0] = -1; /* the transfer is done with it */
    CHECK_OK(plait_transfer(ctx, plait_slice(a, 1, 5, 1), plait_slice(b, 0, 5, 1)));
    CHECK_OK(plait_transfer(ctx, b, plait_f64(back, 6)));
    CHECK_OK(plait_transfer(ctx, plait_f64(back, 6), plait_f64(again, 6)));
    for (int i = 0; i < 6; i++)
        CHECK(again[i] == want[i]);

    plait_view host = plait_f64(watched_host, 6);
    REFUSED(PLAIT_ERR_ARGUMENT, "'to'", plait_transfer(ctx, a, watched));
    REFUSED(PLAIT_ERR_TYPE, "'to'", plait_transfer(ctx, a, plait_c32(watched_host, 6)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'to'", plait_transfer(ctx, a, plait_slice(watched, 0, 6, 2)));
    REFUSED(PLAIT_ERR_ARGUMENT, "'from'", plait_transfer(ctx, plait_batch(a, 2, 0), host));
    REFUSED(PLAIT_ERR_ARGUMENT, "'from'", plait_transfer(ctx, plait_f64(NULL, 6), host));
}

static void check_readback(void)
{
    plait_readback *readback = NULL;
    plait_view v = put_filled(PLAIT_F64, 3, 1), tail = plait_slice(v, 1, 2, 1), two = plait_val(2);
    double got[3] = {0};
    int done = 0;
    REFUSED(PLAIT_ERR_ARGUMENT, "'length'",
            plait_readback_create(device.ctx, PLAIT_F64, -1, &readback));
    require_ok(plait_readback_create(device.ctx, PLAIT_F64, 2, &readback));
    REFUSED(PLAIT_ERR_ARGUMENT, "", plait_readback_wait(readback, watched_host));
    REFUSED(PLAIT_ERR_ARGUMENT, "'from'", plait_readback_start(readback, v));

    /* It sees the work before it, and none after. */
    CHECK_OK(plait_scal(device.ctx, two, v));
    CHECK_OK(plait_readback_start(readback, tail));
    CHECK_OK(plait_scal(device.ctx, two, v));
    REFUSED(PLAIT_ERR_ARGUMENT, "'host'", plait_readback_wait(readback, NULL));
    CHECK_OK(plait_readback_wait(readback, got));
    CHECK(got[0] == 2 && got[1] == 2 && got[2] == 0);

    /* A second copy replaces the first, and polling alone brings it in. */
    CHECK_OK(plait_readback_start(readback, tail));
    CHECK_OK(plait_scal(device.ctx, two, v));
    CHECK_OK(plait_readback_start(readback, tail));
    while (!done)
        require_ok(plait_readback_poll(readback, got, &done));
    CHECK(got[0] == 8 && got[1] == 8);

    CHECK_OK(plait_readback_start(readback, tail));
    plait_readback_free(readback);
    plait_readback_free(NULL);
}

/* Closing a context frees what was made from it; LeakSanitizer would see otherwise. */
static void check_close(void)
{
    plait_context *ctx = NULL;
    plait_readback *readback = NULL;
    const plait_kernel *kernel = NULL;
    require_ok(plait_open(device.name, &ctx));
    CHECK_OK(plait_readback_create(ctx, PLAIT_F32, 1, &readback));
    CHECK_OK(plait_compile(ctx, "kernel zero(out y) { y = 0 }", NULL, &kernel));
    CHECK(!strcmp(plait_kernel_name(kernel), "zero"));
    CHECK(strstr(plait_kernel_formula(kernel), "y = 0"));
    plait_close(ctx);
}

static void check_prepare(void)
{
    const plait_kernel *dot = NULL;
    require_ok(plait_find_kernel("dot", &dot));
    double result = -1;
    plait_view x = put_filled(PLAIT_F64, 5, 3), args[] = {x, x, plait_f64(&result, 1)};
    CHECK(plait_prepare(device.ctx, dot, args, 3) == PLAIT_OK && result == -1);
    CHECK(plait_run(device.ctx, dot, args, 3) == PLAIT_OK && result == 45);
    args[1] = watched;
    REFUSED(PLAIT_ERR_ARGUMENT, "'y'", plait_prepare(device.ctx, dot, args, 3));
}

static void check_costs(void)
{
    static const struct {
        const char *name;
        plait_type type;
        int list, reads, writes, flops;
    } costs[] = {
        {"copy", PLAIT_F32, 0, 1, 1, 0},          {"swap", PLAIT_C64, 0, 2, 2, 0},
        {"scal", PLAIT_C32, 0, 1, 1, 6},          {"axpy", PLAIT_F16, 0, 2, 1, 2},
        {"axpy", PLAIT_C64, 0, 2, 1, 8},          {"dot", PLAIT_F64, 0, 2, 0, 2},
        {"dot", PLAIT_C32, 0, 2, 0, 8},           {"nrm2", PLAIT_C64, 0, 1, 0, 4},
        {"rot", PLAIT_F32, 0, 2, 2, 6},           {"rotg", PLAIT_F64, 0, 0, 0, 0},
        {"axpy_zpbx", PLAIT_F64, 0, 3, 2, 4},     {"cg_update", PLAIT_F64, 0, 4, 2, 6},
        {"mdot", PLAIT_F64, 4, 5, 0, 8},          {"mdot", PLAIT_F32, 9, 10, 0, 18},
        {"field_add_mul", PLAIT_F64, 3, 7, 3, 6}, {"field_mul_scale", PLAIT_F32, 2, 3, 2, 4},
    };
    const plait_kernel *kernel = NULL;
    plait_cost cost = {0};
    for (int i = 0; i < COUNT(costs); i++) {
        require_ok(plait_find_kernel(costs[i].name, &kernel));
        CHECK_OK(plait_kernel_cost(kernel, costs[i].type, costs[i].list, &cost));
        CHECKF(cost.reads == costs[i].reads && cost.writes == costs[i].writes &&
                   cost.flops == costs[i].flops,
               "%s %s: %d reads, %d writes, %d flops", costs[i].name,
               plait_type_name(costs[i].type), (int)cost.reads, (int)cost.writes, (int)cost.flops);
    }
    REFUSED(PLAIT_ERR_TYPE, "'type'", plait_kernel_cost(kernel, PLAIT_I32, 2, &cost));
    REFUSED(PLAIT_ERR_ARGUMENT, "'list_count'", plait_kernel_cost(kernel, PLAIT_F32, -1, &cost));
    REFUSED(PLAIT_ERR_ARGUMENT, "'cost'", plait_kernel_cost(kernel, PLAIT_F32, 2, NULL));
}

static void check_catalog(void)
{
    const plait_kernel *kernel = NULL;
    REFUSED(PLAIT_ERR_ARGUMENT, "gemm", plait_find_kernel("gemm", &kernel));
    REFUSED(PLAIT_ERR_ARGUMENT, "'name'", plait_find_kernel(NULL, &kernel));
    REFUSED(PLAIT_ERR_ARGUMENT, "'formula'", plait_compile(device.ctx, NULL, NULL, &kernel));
    CHECK(plait_builtin(0) && !plait_builtin(-1));
    for (int i = 0; plait_builtin(i); i++) {
        plait_kernel_free(plait_builtin(i)); /* which leaves a built-in alone */
        CHECK_OK(plait_find_kernel(plait_kernel_name(plait_builtin(i)), &kernel));
        CHECK(kernel == plait_builtin(i));
    }
}

void check_services(void)
{
    check_contexts();
    check_allocation();
    check_transfers();
    check_readback();
    check_close();
    check_prepare();
    check_costs();
    check_catalog();
}
