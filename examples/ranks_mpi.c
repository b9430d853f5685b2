/* MPI's default error handler ends the job, so its statuses need no checks here. */
#include "common.h"
#include "ranks.h"

#include <plait/mpi.h>

void ranks_start(int *rank, int *ranks)
{
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, ranks);
}

void ranks_stop(void)
{
    MPI_Finalize();
}

void ranks_attach(plait_context *ctx)
{
    check(plait_mpi_attach(ctx, MPI_COMM_WORLD));
}

void ranks_shift(double *values, int count, int to, int from)
{
    MPI_Sendrecv_replace(values, count, MPI_DOUBLE, to == NO_RANK ? MPI_PROC_NULL : to, 0,
                         from == NO_RANK ? MPI_PROC_NULL : from, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
}

double ranks_sum(double value)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return value;
}
