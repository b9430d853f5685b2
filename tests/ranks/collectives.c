/* How reductions travel: one collective for a call, the split form, and a caller's own exchange. */
#include "ranks.h"

#include <stdlib.h>
#include <string.h>

int collectives;
bool sabotage;

/* Every collective that could carry a reduction or a length is counted. */
#define COUNTED(name, parameters, ...)   \
    int MPI_##name parameters            \
    {                                    \
        collectives++;                   \
        return PMPI_##name(__VA_ARGS__); \
    }
#define REDUCTION const void *in, void *out, int n, MPI_Datatype type, MPI_Op op

COUNTED(Allreduce, (REDUCTION, MPI_Comm comm), in, out, sabotage ? -1 : n, type, op, comm)
COUNTED(Iallreduce, (REDUCTION, MPI_Comm comm, MPI_Request *request), in, out, sabotage ? -1 : n,
        type, op, comm, request)
COUNTED(Reduce, (REDUCTION, int root, MPI_Comm comm), in, out, n, type, op, root, comm)
COUNTED(Scan, (REDUCTION, MPI_Comm comm), in, out, n, type, op, comm)
COUNTED(Exscan, (REDUCTION, MPI_Comm comm), in, out, n, type, op, comm)
COUNTED(Bcast, (void *data, int n, MPI_Datatype type, int root, MPI_Comm comm), data, n, type, root,
        comm)
COUNTED(Allgather,
        (const void *in, int n, MPI_Datatype type, void *out, int m, MPI_Datatype to,
         MPI_Comm comm),
        in, n, type, out, m, to, comm)
COUNTED(Barrier, (MPI_Comm comm), comm)

enum { N = 100, MEMBERS = 11, MANY = 150 };

/* This rank's part of N copies of a value. */
static plait_view filled(double value)
{
    return put_filled(PLAIT_F64, own_part(N, 2).length, value);
}

static void check_collectives(int expected, const char *what)
{
    CHECKF(collectives == expected, "%s took %d collectives", what, collectives);
    collectives = 0;
}

static void test_counts(void)
{
    plait_view two = filled(2), x = filled(0), r = filled(5), list[MEMBERS];
    double out[MEMBERS];
    collectives = 0;
    CHECK_OK(plait_axpy(device.ctx, plait_val(1), two, x));
    check_collectives(0, "axpy");

    CHECK_OK(
        plait_cg_update(device.ctx, plait_val(3), plait_val(3), two, two, x, r, plait_f64(out, 1)));
    check_collectives(1, "cg_update");
    CHECK(out[0] == 9 * N);

    CHECK_OK(plait_nrm2(device.ctx, plait_batch(r, MEMBERS, 0), plait_f64(out, MEMBERS)));
    check_collectives(1, "a batch of norms");
    CHECK(out[0] == 30 && out[MEMBERS - 1] == 30);

    const plait_kernel *dot = NULL;
    plait_bound *bound = NULL;
    require_ok(plait_find_kernel("dot", &dot));
    require_ok(plait_bind(device.ctx, dot, (plait_view[]){two, r, plait_f64(out, 1)}, 3, &bound));
    check_collectives(0, "binding");
    for (int run = 0; run < 2; run++) {
        out[0] = 0;
        CHECK(plait_bound_run(bound) == PLAIT_OK && out[0] == 6 * N);
        check_collectives(1, "a bound call");
    }
    plait_bound_free(bound);

    for (int k = 0; k < MEMBERS; k++)
        list[k] = filled(k);
    CHECK_OK(plait_mdot(device.ctx, plait_list(list, MEMBERS), two, plait_f64(out, MEMBERS)));
    check_collectives(1, "a list of several passes");
    for (int k = 0; k < MEMBERS; k++)
        CHECKF(out[k] == 2 * k * N, "entry %d is %g", k, out[k]);
}

/* Calls whose states fit the first all-reduce stand before and between those that need a second. */
static void test_many_results(void)
{
    plait_view two = filled(2), list[MANY];
    double dots[MANY], norms[MANY], dot = -1, sum = -1;
    int64_t positions[MANY];
    for (int k = 0; k < MANY; k++)
        list[k] = k < MEMBERS ? filled(k) : list[k % MEMBERS];
    collectives = 0;
    CHECK_OK(plait_mdot(device.ctx, plait_list(list, 96), two, plait_f64(dots, 96)));
    check_collectives(1, "96 real inner products");
    CHECK_OK(plait_iamax(device.ctx, plait_batch(two, MANY, 0), plait_i64(positions, MANY)));
    check_collectives(2, "a long batch of searches");

    CHECK_OK(plait_reduce_defer(device.ctx));
    CHECK_OK(plait_dot(device.ctx, two, two, plait_f64(&dot, 1)));
    CHECK_OK(plait_mdot(device.ctx, plait_list(list, MANY), two, plait_f64(dots, MANY)));
    CHECK_OK(plait_sum(device.ctx, two, plait_f64(&sum, 1)));
    CHECK_OK(plait_nrm2(device.ctx, plait_batch(two, MANY, 0), plait_f64(norms, MANY)));
    CHECK_OK(plait_reduce_begin(device.ctx));
    CHECK_OK(plait_reduce_end(device.ctx));
    check_collectives(2, "deferred calls with many results");
    CHECK(dot == 4 * N && sum == 2 * N);
    for (int k = 0; k < MANY; k++)
        CHECKF(dots[k] == 2 * (k % MEMBERS) * N && norms[k] == 20 && positions[k] == 0, "entry %d",
               k);
}

/* Member 1 of the batch is skipped, on scalars in device memory. */
static void test_skip(void)
{
    static const char formula[] = "kernel f(scalar a, in x) -> (r) { skip if a == 0\n"
                                  "r = a * sum(x) / n }";
    static const struct number factors[] = {{2, 0}, {0, 0}, {-3, 0}};
    const plait_kernel *kernel;
    require_ok(plait_compile(device.ctx, formula, NULL, &kernel));
    plait_view r = put_filled(PLAIT_F64, 3, 77);
    plait_view args[] = {put_numbers(PLAIT_F64, 3, factors), plait_batch(filled(5), 3, 0), r};
    collectives = 0;
    CHECK_OK(plait_run(device.ctx, kernel, args, COUNT(args)));
    check_collectives(1, "a batch with a skip");
    CHECK(get_number(r, 0).re == 10 && get_number(r, 1).re == 77 && get_number(r, 2).re == -15);
    plait_kernel_free(kernel);
}

/* With `sums_only`, an ordinary packet can be added. The vectors change while it travels. */
static void test_split(bool sums_only)
{
    plait_view x = filled(3), y = filled(-2), norm = put_filled(PLAIT_F64, 1, -1);
    double dot = -1;
    int64_t at = -2;
    collectives = 0;
    CHECK_OK(plait_reduce_defer(device.ctx));
    CHECK_OK(plait_dot(device.ctx, x, y, plait_f64(&dot, 1)));
    CHECK_OK(plait_nrm2(device.ctx, x, norm));
    if (!sums_only)
        CHECK_OK(plait_iamax(device.ctx, x, plait_i64(&at, 1)));
    check_collectives(0, "deferring");
    CHECK_OK(plait_reduce_begin(device.ctx));
    check_collectives(1, "beginning");
    CHECK_OK(plait_axpy(device.ctx, plait_val(1), y, x));
    CHECK(dot == -1);
    CHECK_OK(plait_reduce_end(device.ctx));
    check_collectives(0, "ending");
    CHECK(dot == -6 * N && get_number(norm, 0).re == 30 && at == (sums_only ? -2 : 0));
}

/* An exchange that gathers all packets, and merges them itself. */
static const char *gather(void *user, const plait_packet *packet, int wait)
{
    (void)wait;
    ++*(int *)user;
    size_t size = packet->size;
    char *all = require_memory(size * team.size);
    MPI_Allgather(packet->data, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, team.comm);
    memcpy(packet->data, all + size * (team.size - 1), size);
    for (int r = team.size - 2; r >= 0; r--) {
        for (size_t i = 0; packet->is_sum && i < size / sizeof(double); i++)
            ((double *)packet->data)[i] += ((double *)(all + size * r))[i];
        if (!packet->is_sum)
            plait_merge_packets(all + size * r, packet->data, size);
    }
    free(all);
    return NULL;
}

static void forget(void *user)
{
    *(int *)user = -*(int *)user;
}

static void test_hook(void)
{
    int calls = 0;
    plait_exchange hook = {sizeof hook, &calls, gather, NULL, forget};
    CHECK_OK(plait_set_exchange(device.ctx, &hook));
    test_counts();
    test_split(false);
    CHECK_OK(plait_set_exchange(device.ctx, NULL));
    CHECKF(calls == -6, "the hook's count is %d", calls);

    double dot = -1;
    plait_view x = filled(1);
    CHECK_OK(plait_reduce_defer(device.ctx));
    CHECK_OK(plait_dot(device.ctx, x, x, plait_f64(&dot, 1)));
    CHECK_OK(plait_reduce_begin(device.ctx));
    CHECK_OK(plait_reduce_end(device.ctx));
    CHECKF(dot == x.length && collectives == 0, "without an exchange, a dot is local");
    require_ok(plait_mpi_attach(device.ctx, team.comm));
}

void test_collectives(void)
{
    test_counts();
    test_many_results();
    test_skip();
    test_split(true);
    test_split(false);
    test_hook();
    free_vectors();
}
