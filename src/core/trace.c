/* PLAIT_TRACE=1: where the time of the kernels goes. */
#include "core/settings.h"

#include <stdio.h>

void pl_trace(const char *kernel, double seconds, double bytes)
{
    fprintf(stderr, "plait: %s %g s %g bytes\n", kernel, seconds, bytes);
}
