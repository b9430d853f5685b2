/* The ranks under test. `device.ctx` is attached to `team.comm`. */
#ifndef RANKS_H
#define RANKS_H

#include "trial.h"

#include <plait/mpi.h>

extern struct team {
    MPI_Comm comm;
    int rank, size;
    bool quick;
} team;

/* This rank's part of n elements. The parts are uneven; rank `empty`, if one of several, has none.
 */
struct part own_part(int64_t n, int empty);

/* This rank's part of a vector of f64, on the device. */
plait_view put_part(const double *whole, struct part part);

/* Collectives that have passed MPI's profiling interface. With `sabotage`, all-reduces fail there.
 */
extern int collectives;
extern bool sabotage;

void test_same_bits(void);
void test_values(void);
void test_collectives(void);
void test_errors(void);

#endif
