/* One process has no neighbours, and its reductions are global as they are. */
#include "ranks.h"

void ranks_start(int *rank, int *ranks)
{
    *rank = 0;
    *ranks = 1;
}

void ranks_stop(void)
{
}

void ranks_attach(plait_context *ctx)
{
    (void)ctx;
}

void ranks_shift(double *values, int count, int to, int from)
{
    (void)values, (void)count, (void)to, (void)from;
}

double ranks_sum(double value)
{
    return value;
}
