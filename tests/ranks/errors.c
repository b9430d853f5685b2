/* Failures: every rank gets a status, none hangs, and the context stays usable. */
#include "ranks.h"

#include <string.h>

static void check_failure(plait_status status, plait_status expected, const char *words)
{
    CHECKF(status == expected && strstr(plait_last_error(), words),
           "rank %d of %d: %s, '%s'; expected %s, '%s'", team.rank, team.size,
           plait_status_name(status), plait_last_error(), plait_status_name(expected), words);
}

static void check_usable(plait_view ones)
{
    double dot = -1;
    CHECK_OK(plait_dot(device.ctx, ones, ones, plait_f64(&dot, 1)));
    CHECK(dot == (double)ones.length * team.size);
}

/* The error is MPI's own, so it also shows that the error handler lets it return. */
static void test_mpi_error(plait_view x)
{
    double dot = -1;
    sabotage = true;
    check_failure(plait_dot(device.ctx, x, x, plait_f64(&dot, 1)), PLAIT_ERR_EXCHANGE,
                  "MPI_Allreduce: ");
    CHECK_OK(plait_reduce_defer(device.ctx));
    CHECK_OK(plait_dot(device.ctx, x, x, plait_f64(&dot, 1)));
    check_failure(plait_reduce_begin(device.ctx), PLAIT_ERR_EXCHANGE, "MPI_Iallreduce: ");
    CHECK(plait_reduce_end(device.ctx) == PLAIT_ERR_EXCHANGE);
    sabotage = false;
    CHECK(dot == -1);
    check_usable(x);
}

/* One rank passes `bad` for a vector, and gets `own` for it. */
static void test_bad_vector(plait_view x, plait_view bad, plait_status own, int culprit)
{
    bool guilty = team.rank == culprit;
    plait_view y = guilty ? bad : x, list[] = {x, x, x, x, x, x, x, x, y};
    plait_status expected = guilty ? own : PLAIT_ERR_EXCHANGE;
    const char *words = guilty ? "argument" : "rank";
    double out[COUNT(list)] = {-1, -1};
    collectives = 0;
    check_failure(plait_dot(device.ctx, x, y, plait_f64(out, 1)), expected, words);
    check_failure(plait_dot(device.ctx, y, plait_batch(x, 2, 0), plait_f64(out, 2)), expected,
                  words);
    check_failure(
        plait_mdot(device.ctx, plait_list(list, COUNT(list)), x, plait_f64(out, COUNT(out))),
        expected, words);
    check_failure(plait_mdot(device.ctx, guilty ? x : plait_list(list, 2), x, plait_f64(out, 2)),
                  guilty ? PLAIT_ERR_ARGUMENT : expected, words);

    CHECK_OK(plait_reduce_defer(device.ctx));
    CHECK_OK(plait_nrm2(device.ctx, x, plait_f64(out, 1)));
    CHECK(plait_dot(device.ctx, x, y, plait_f64(out + 1, 1)) == (guilty ? own : PLAIT_OK));
    plait_reduce_begin(device.ctx);
    CHECK(plait_reduce_end(device.ctx) != PLAIT_OK);
    CHECK(collectives == 5 && out[0] == -1 && out[1] == -1);
    check_usable(x);
}

/* A packet with positions is merged, not added. */
static void test_bad_search(plait_view x, plait_view bad)
{
    int64_t at = -2;
    plait_status status = plait_iamax(device.ctx, team.rank == 0 ? bad : x, plait_i64(&at, 1));
    CHECK(status == (team.rank == 0 ? PLAIT_ERR_ARGUMENT : PLAIT_ERR_EXCHANGE) && at == -2);
}

static void test_split_misuse(plait_view x)
{
    double dot = -1, other = -1;
    CHECK(plait_reduce_begin(device.ctx) == PLAIT_ERR_ARGUMENT);
    CHECK(plait_reduce_end(device.ctx) == PLAIT_ERR_ARGUMENT);
    CHECK_OK(plait_reduce_defer(device.ctx));
    CHECK_OK(plait_dot(device.ctx, x, x, plait_f64(&dot, 1)));
    CHECK_OK(plait_reduce_begin(device.ctx));
    CHECK(plait_dot(device.ctx, x, x, plait_f64(&other, 1)) != PLAIT_OK);
    CHECK_OK(plait_reduce_end(device.ctx));
    CHECK(dot == (double)x.length * team.size && other == -1);
}

static void test_early_length(plait_view x, const char *formula)
{
    const plait_kernel *kernel;
    double mean = -1;
    plait_view args[] = {x, plait_f64(&mean, 1)};
    require_ok(plait_compile(device.ctx, formula, NULL, &kernel));
    check_failure(plait_run(device.ctx, kernel, args, COUNT(args)), PLAIT_ERR_UNSUPPORTED, "ranks");
    CHECK(mean == -1);
    plait_kernel_free(kernel);
}

void test_errors(void)
{
    plait_view x = put_filled(PLAIT_F64, 6, 1), null = x, untyped = x;
    null.data = NULL;
    untyped.type = 99;
    test_mpi_error(x);
    test_bad_vector(x, plait_slice(x, 0, 5, 1), PLAIT_ERR_ARGUMENT, 0);
    test_bad_vector(x, plait_slice(x, 0, -1, 1), PLAIT_ERR_ARGUMENT, team.size / 2);
    test_bad_vector(x, null, PLAIT_ERR_ARGUMENT, team.size - 1);
    test_bad_vector(x, put_filled(PLAIT_F32, 6, 1), PLAIT_ERR_TYPE, team.size - 1);
    test_bad_vector(x, untyped, PLAIT_ERR_TYPE, 0);
    test_bad_search(x, null);
    test_split_misuse(x);
    test_early_length(x, "kernel f(in x) -> (r) { r = sum(x / n) }");
    test_early_length(x, "kernel f(in x) -> (r) { r = n }");
    free_vectors();
}
