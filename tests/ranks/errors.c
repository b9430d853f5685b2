/* Failures: every rank gets a status, none hangs, and the context stays usable. */
#include "ranks.h"

#include <string.h>

/* The call of this name gets a bad argument on its way through MPI's profiling interface, so the
 * error is MPI's own, and goes to MPI's handlers. */
static const char *spoilt = "";

int MPI_Type_contiguous(int count, MPI_Datatype old, MPI_Datatype *type)
{
    return PMPI_Type_contiguous(strcmp(spoilt, __func__) ? count : -1, old, type);
}

int MPI_Type_commit(MPI_Datatype *type)
{
    return PMPI_Type_commit(strcmp(spoilt, __func__) ? type : &(MPI_Datatype){MPI_DATATYPE_NULL});
}

int MPI_Type_free(MPI_Datatype *type)
{
    return PMPI_Type_free(strcmp(spoilt, __func__) ? type : &(MPI_Datatype){MPI_DATATYPE_NULL});
}

int MPI_Op_create(MPI_User_function *function, int commutes, MPI_Op *op)
{
    return PMPI_Op_create(strcmp(spoilt, __func__) ? function : NULL, commutes, op);
}

int MPI_Op_free(MPI_Op *op)
{
    return PMPI_Op_free(strcmp(spoilt, __func__) ? op : &(MPI_Op){MPI_OP_NULL});
}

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

static void check_handler(MPI_Comm comm)
{
    MPI_Errhandler handler;
    MPI_Comm_get_errhandler(comm, &handler);
    CHECK(handler == MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
}

/* A search needs a type and an operation of Plait's own. */
static void test_type_and_operation_errors(plait_view x)
{
    static const char *const makers[] = {"MPI_Type_contiguous", "MPI_Type_commit"};
    static const char *const freers[] = {"MPI_Type_free", "MPI_Op_free"};
    int64_t at = -2;
    spoilt = "MPI_Op_create";
    check_failure(plait_mpi_attach(device.ctx, team.comm), PLAIT_ERR_EXCHANGE, spoilt);
    for (int i = 0; i < COUNT(makers); i++) {
        spoilt = freers[i];
        CHECK_OK(plait_mpi_attach(device.ctx, team.comm));
        spoilt = makers[i];
        check_failure(plait_iamax(device.ctx, x, plait_i64(&at, 1)), PLAIT_ERR_EXCHANGE, spoilt);
        spoilt = "";
        CHECK(plait_iamax(device.ctx, x, plait_i64(&at, 1)) == PLAIT_OK && at == 0);
    }
    check_handler(MPI_COMM_WORLD);
    check_handler(MPI_COMM_SELF);
}

enum { LONGEST = 200 };

/* Each rank's call is right by itself, with a count of its own. */
static void test_different_counts(plait_view x, int count)
{
    plait_view list[LONGEST];
    double out[LONGEST] = {-1}, factors[LONGEST] = {0};
    int64_t at[LONGEST] = {-2};
    for (int k = 0; k < count; k++)
        list[k] = x;
    plait_view members = plait_list(list, count), batch = plait_batch(x, count, 0);
    const char *words = "differ in their list lengths, batch counts";
    check_failure(plait_mdot(device.ctx, members, x, plait_f64(out, count)), PLAIT_ERR_EXCHANGE,
                  words);
    check_failure(plait_gmres_update(device.ctx, plait_f64(factors, count), members,
                                     put_filled(PLAIT_F64, x.length, 1), plait_f64(out, 1)),
                  PLAIT_ERR_EXCHANGE, words);
    check_failure(plait_block_dot(device.ctx, members, plait_list(&x, 1), plait_f64(out, count)),
                  PLAIT_ERR_EXCHANGE, words);
    check_failure(plait_iamax(device.ctx, batch, plait_i64(at, count)), PLAIT_ERR_EXCHANGE, words);
    CHECK_OK(plait_reduce_defer(device.ctx));
    CHECK_OK(plait_nrm2(device.ctx, batch, plait_f64(out, count)));
    CHECK_OK(plait_reduce_begin(device.ctx));
    check_failure(plait_reduce_end(device.ctx), PLAIT_ERR_EXCHANGE, words);
    CHECK(out[0] == -1 && at[0] == -2);
    check_usable(x);
}

/* On the last rank, a list or a result does not fit the call's other arguments. */
static void test_bad_count(plait_view x, int right, int wrong)
{
    const bool guilty = team.rank == team.size - 1;
    const int count = guilty ? wrong : right;
    plait_view a[LONGEST], b[LONGEST], all = put_filled(PLAIT_F64, LONGEST * x.length, 1);
    double out[LONGEST] = {-1};
    for (int k = 0; k < right || k < wrong; k++)
        a[k] = plait_slice(all, k * x.length, x.length, 1), b[k] = x;
    plait_status expected = guilty ? PLAIT_ERR_ARGUMENT : PLAIT_ERR_EXCHANGE;
    const char *words = guilty ? "argument" : "failed on 1 of the ranks";
    check_failure(plait_mdot(device.ctx, plait_list(b, count), x, plait_f64(out, right)), expected,
                  words);
    check_failure(plait_mdot(device.ctx, plait_list(b, right), x, plait_f64(out, count)), expected,
                  words);
    check_failure(plait_dot(device.ctx, plait_batch(x, right, 0), x, plait_f64(out, count)),
                  expected, words);
    check_failure(plait_field_add_scaled_sumsq(device.ctx, plait_list(a, count),
                                               plait_list(b, right), plait_val(1), x,
                                               plait_f64(out, 1)),
                  expected, words);
    CHECK(out[0] == -1);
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
    test_type_and_operation_errors(x);
    test_bad_count(x, 3, 2);
    test_bad_count(x, 3, LONGEST);
    test_bad_count(x, LONGEST, 0);
    if (team.size > 1) {
        test_different_counts(x, team.rank); /* the middle rank has the mean */
        test_different_counts(x, team.rank == 1 ? LONGEST : 2);
        test_different_counts(x, LONGEST - team.rank);
    }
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
