/* Threads. They are OpenMP's, so they share the application's team and its placement. */
#ifndef PLAIT_CPU_THREADS_H
#define PLAIT_CPU_THREADS_H

#include <plait/plait.h>

/* The most threads that a call may use: 1 inside a parallel region and in a forked child. */
int pl_thread_limit(void);

typedef void pl_work(void *job, int64_t from, int64_t to);

/* Splits [0, parts) as a static schedule would, and runs `work` on each share that is not empty,
 * as if in the caller's floating-point environment. `threads` is 1 or the limit; where they cannot
 * start, shares are fewer. */
void pl_share(int threads, int64_t parts, pl_work *work, void *job);

#endif
