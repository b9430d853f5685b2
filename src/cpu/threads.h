/* Threads. They are OpenMP's, so they share the application's team and its placement. */
#ifndef PLAIT_CPU_THREADS_H
#define PLAIT_CPU_THREADS_H

#include <plait/plait.h>

/* The most threads that a call may use. */
int pl_thread_limit(void);

/* The threads that pay for `bytes` of traffic in at most `parts` parts: 1 inside a parallel region
 * and in a forked child. */
int pl_threads_for(double bytes, int64_t parts);

typedef void pl_work(void *job, int64_t from, int64_t to);

/* Splits [0, parts) evenly, and runs `work` on each share, as if in the caller's floating-point
 * environment. `threads` is from pl_threads_for; where they cannot start, shares are fewer. */
void pl_share(int threads, int64_t parts, pl_work *work, void *job);

#endif
