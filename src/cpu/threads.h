/* Threads. They are OpenMP's, so they share the application's team and its placement. */
#ifndef PLAIT_CPU_THREADS_H
#define PLAIT_CPU_THREADS_H

#include <plait/plait.h>

/* The most threads that a call may use. */
int pl_thread_limit(void);

/* The threads that pay for `bytes` of traffic in at most `parts` parts: 1 inside a parallel region
 * and in a forked child. */
int pl_threads_for(double bytes, int64_t parts);

/* Splits [0, parts) evenly, and runs work(job, from, to) on each share, with the caller's
 * floating-point modes. */
void pl_share(int threads, int64_t parts, void (*work)(void *job, int64_t from, int64_t to),
              void *job);

#endif
