/* Bound calls: what they copy, what they read at each run, and what they outlive. */
#include "api.h"

#include <math.h>
#include <string.h>

enum { N = 100, MEMBERS = 11 };

static const plait_kernel *builtin(const char *name)
{
    const plait_kernel *kernel = NULL;
    require_ok(plait_find_kernel(name, &kernel));
    return kernel;
}

/* The caller's views are overwritten, as the call must have its own. */
static plait_bound *bind_call(const plait_kernel *kernel, plait_view *args, int count)
{
    plait_bound *bound = NULL;
    require_ok(plait_bind(device.ctx, kernel, args, count, &bound));
    memset(args, 0xFF, (size_t)count * sizeof *args);
    return bound;
}

static void check_scalars(int64_t n, int64_t inc)
{
    float rho = 0;
    double rr = -1;
    plait_view pq = put_filled(PLAIT_F64, 1, 2), one = put_filled(PLAIT_F64, n, 1);
    plait_view x = plait_slice(put_filled(PLAIT_F64, n * inc, 0), 0, n, inc);
    plait_view r = put_filled(PLAIT_F64, n, 0);
    plait_view args[] = {plait_f32(&rho, 1), pq, one, one, x, r, plait_f64(&rr, 1)};
    plait_bound *bound = bind_call(builtin("cg_update"), args, COUNT(args));
    CHECKF(rr == -1, "binding has run the call");
    for (int step = 1, total = 1; step <= 3; total += ++step) {
        rho = (float)(2 * step * step);
        require_ok(plait_fill(device.ctx, plait_val(2 * step), pq));
        CHECK_OK(plait_bound_run(bound));
        CHECK(rr == (double)total * total * (double)n && get_number(x, n - 1).re == total);
    }
    plait_bound_free(bound);
}

static void check_skips(void)
{
    double a = 0;
    plait_view y = put_filled(PLAIT_F64, N, 1);
    plait_view args[] = {plait_f64(&a, 1), put_filled(PLAIT_F64, N, INFINITY), y};
    plait_bound *bound = bind_call(builtin("axpy"), args, COUNT(args));
    CHECK(plait_bound_run(bound) == PLAIT_OK && get_number(y, 0).re == 1);
    a = -1;
    CHECK(plait_bound_run(bound) == PLAIT_OK && get_number(y, 0).re == -INFINITY);
    const char *engine = device.is_cpu ? "compiled ahead" : device.info->backend;
    CHECKF(!strcmp(plait_bound_engine(bound), engine), "%s", plait_bound_engine(bound));
    plait_bound_free(bound);
}

static void check_lists_and_batches(void)
{
    double dots[MEMBERS] = {0}, sums[4] = {0};
    plait_view list[MEMBERS], x = put_filled(PLAIT_F64, N, 1);
    for (int k = 0; k < MEMBERS; k++)
        list[k] = put_filled(PLAIT_F64, N, k);
    plait_view args[] = {plait_list(list, MEMBERS), x, plait_f64(dots, MEMBERS)};
    plait_bound *mdot = bind_call(builtin("mdot"), args, COUNT(args));
    memset(list, 0xFF, sizeof list);
    plait_bound *asum =
        bind_call(builtin("asum"), (plait_view[]){plait_split(x, 4), plait_f64(sums, 4)}, 2);
    for (int value = 2; value < 4; value++) {
        require_ok(plait_fill(device.ctx, plait_val(value), x));
        CHECK(plait_bound_run(mdot) == PLAIT_OK && dots[MEMBERS - 1] == (MEMBERS - 1) * value * N);
        CHECK(plait_bound_run(asum) == PLAIT_OK && 4 * sums[3] == value * N);
    }
    plait_bound_free(mdot);
    plait_bound_free(asum);
}

/* Indices are checked once, so the call keeps those that it checked. */
static void check_indices_and_kernel(void)
{
    const plait_kernel *kernel = NULL;
    require_ok(
        plait_compile(device.ctx, "kernel f(index i, in x[i], out y) { y = x[i] }", NULL, &kernel));
    plait_view index = put_bytes(PLAIT_I32, 2, (int32_t[]){5, 0}), y = new_vector(PLAIT_F64, 2);
    plait_bound *bound = bind_call(kernel, (plait_view[]){index, watched, y}, 3), *other = NULL;
    require_ok(plait_transfer(device.ctx, plait_i32((int32_t[]){-1, WATCHED}, 2), index));
    CHECK(plait_bound_run(bound) == PLAIT_OK && get_number(y, 0).re == 6);
    REFUSED(PLAIT_ERR_ARGUMENT, "'i'",
            plait_bind(device.ctx, kernel, (plait_view[]){index, watched, y}, 3, &other));

    plait_kernel_free(kernel);
    REFUSED(PLAIT_ERR_ARGUMENT, "has been freed", plait_bound_run(bound));
    CHECK(!plait_bound_engine(bound) && !other);
    plait_bound_free(bound);
}

/* Only a reproducible sum keeps the 1 that lies between two large terms, in any order. */
static void check_mode(void)
{
    double sum = -1;
    plait_view x = put_bytes(PLAIT_F64, 4, (double[]){0x1p55, 1, -0x1p55, 0x1p-10});
    plait_view one = put_bytes(PLAIT_F64, 4, (double[]){1, 1, 1, 1});
    plait_bound *bound = bind_call(builtin("dot"), (plait_view[]){x, one, plait_f64(&sum, 1)}, 3);
    for (int turn = 0; turn < 4; turn++) {
        double direct = -2;
        require_ok(plait_set_reproducible(device.ctx, turn % 2 == 0));
        require_ok(plait_dot(device.ctx, x, one, plait_f64(&direct, 1)));
        CHECK(plait_bound_run(bound) == PLAIT_OK && sum == direct);
        CHECK(turn % 2 || sum == 1 + 0x1p-10);
    }
    /* It is left to plait_close. */
}

static void check_refusals(void)
{
    plait_context *ctx = device.ctx;
    const plait_kernel *axpy = builtin("axpy");
    plait_view x = plait_slice(watched, 0, 8, 1), two = plait_val(2);
    plait_view good[] = {two, x, x}, shifted[] = {two, x, plait_slice(watched, 1, 8, 1)};
    plait_bound *bound = NULL;
    REFUSED(PLAIT_ERR_ARGUMENT, "'ctx'", plait_bind(NULL, axpy, good, 3, &bound));
    REFUSED(PLAIT_ERR_ARGUMENT, "'kernel'", plait_bind(ctx, NULL, good, 3, &bound));
    REFUSED(PLAIT_ERR_ARGUMENT, "'args'", plait_bind(ctx, axpy, NULL, 3, &bound));
    REFUSED(PLAIT_ERR_ARGUMENT, "'count'", plait_bind(ctx, axpy, good, 2, &bound));
    REFUSED(PLAIT_ERR_ARGUMENT, "'bound'", plait_bind(ctx, axpy, good, 3, NULL));
    REFUSED(PLAIT_ERR_OVERLAP, "'y'", plait_bind(ctx, axpy, shifted, 3, &bound));
    REFUSED(PLAIT_ERR_ARGUMENT, "'bound'", plait_bound_run(NULL));
    CHECK(!bound && !plait_bound_engine(NULL));
    plait_bound_free(NULL);
}

void check_bound_calls(void)
{
    check_scalars(16, 1);
    check_scalars(N, 3);
    check_scalars(100000, 1);
    check_skips();
    check_lists_and_batches();
    check_indices_and_kernel();
    check_mode();
    check_refusals();
}
