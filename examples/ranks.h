/* The processes that share a problem. Link ranks_mpi.c for MPI's, or ranks_one.c for just one. */
#ifndef RANKS_H
#define RANKS_H

#include <plait/plait.h>

enum { NO_RANK = -1 };

/* Gives this process's rank, and the number of ranks. */
void ranks_start(int *rank, int *ranks);
void ranks_stop(void);

/* Makes the reductions of the context global. */
void ranks_attach(plait_context *ctx);

/* Sends `values` to one rank, and replaces them by those from another. Either may be NO_RANK. */
void ranks_shift(double *values, int count, int to, int from);

/* The sum over all ranks, without Plait's help. */
double ranks_sum(double value);

#endif
