/* libplait_mpi on 5 ranks, in teams of every size. `--device` applies to rank 1 alone, so that its
 * states meet those of CPUs. */
#include "ranks.h"

#include <string.h>

struct team team;

static int64_t weight(int rank, int empty)
{
    return rank == empty && team.size > 1 ? 0 : 1 + rank * 7 % 5 * 3;
}

struct part own_part(int64_t n, int empty)
{
    int64_t before = 0, all = 0;
    for (int r = 0; r < team.size; r++) {
        before += r < team.rank ? weight(r, empty) : 0;
        all += weight(r, empty);
    }
    int64_t first = n * before / all;
    return (struct part){first, n * (before + weight(team.rank, empty)) / all - first};
}

plait_view put_part(const double *whole, struct part part)
{
    return put_bytes(PLAIT_F64, part.length, whole + part.first);
}

static void check_refused(MPI_Comm comm, plait_status expected, const char *words)
{
    CHECK(plait_mpi_attach(device.ctx, comm) == expected);
    CHECKF(strstr(plait_last_error(), words), "'%s' lacks '%s'", plait_last_error(), words);
}

/* The first `size` ranks are one team, and the rest another. */
static void test_teams(int rank, int size)
{
    MPI_Comm_split(MPI_COMM_WORLD, rank < size, rank, &team.comm);
    MPI_Comm_rank(team.comm, &team.rank);
    MPI_Comm_size(team.comm, &team.size);
    require_ok(plait_mpi_attach(device.ctx, team.comm));
    for (int reproducible = 0; reproducible < 2; reproducible++) {
        require_ok(plait_set_reproducible(device.ctx, reproducible));
        if (!team.quick || !reproducible)
            test_values();
        if (!team.quick) {
            test_collectives();
            test_errors();
        }
    }
    test_same_bits();
    MPI_Comm_free(&team.comm);
}

int main(int argc, char **argv)
{
    int rank, size, level;
    device_open("cpu");
    check_refused(MPI_COMM_WORLD, PLAIT_ERR_EXCHANGE, "not initialized");
    plait_close(device.ctx);

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    team.quick = take_quick(&argc, argv);
    device_open_from(rank == 1 ? argc : 1, argv);
    CHECK(plait_mpi_attach(NULL, MPI_COMM_WORLD) == PLAIT_ERR_ARGUMENT);
    check_refused(MPI_COMM_NULL, PLAIT_ERR_ARGUMENT, "MPI_COMM_NULL");
    for (int first = 0; first <= size / 2; first++)
        test_teams(rank, first);
    MPI_Finalize();

    /* The context is still attached. */
    double norm = -1;
    CHECK(plait_nrm2(device.ctx, put_filled(PLAIT_F64, 1, 1), plait_f64(&norm, 1)) ==
          PLAIT_ERR_EXCHANGE);
    CHECK(strstr(plait_last_error(), "finalized") && norm == -1);
    return device_finish();
}
