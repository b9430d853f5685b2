/* The fused operations as a solver's author would write them, for the C compiler to vectorise. */
#ifndef BENCH_LOOPS_H
#define BENCH_LOOPS_H

#include "job.h"

/* Runs the job once, on one thread or in an OpenMP team. */
typedef void plain_loop(const struct job *job, bool team);

plain_loop loop_native_float, loop_native_double, loop_avx2_float, loop_avx2_double;

/* The part of OWN_LOOP that is the program's, on all its threads. */
void own_loop(const struct job *job);

#endif
