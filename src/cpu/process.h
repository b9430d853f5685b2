/* What the threads need to know of the process that Plait is a guest in. */
#ifndef PLAIT_CPU_PROCESS_H
#define PLAIT_CPU_PROCESS_H

#include <stdbool.h>

/* Whether anything but Plait's shared libraries is linked with OpenMP. */
bool pl_program_has_openmp(void);

/* Whether this is a forked child in which OpenMP was loaded before Plait. Its team may then be the
 * parent's, whose threads are gone. */
bool pl_inherits_openmp(void);

/* The threads of the process, or INT_MAX where they cannot be counted. */
int pl_count_threads(void);

/* Whether there is room for OpenMP to start so many more threads. It would end the process if there
 * were none. */
bool pl_can_start_threads(int count);

#endif
