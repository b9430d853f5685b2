/* The report of PLAIT_TRACE=1. */
#ifndef PLAIT_CORE_TRACE_H
#define PLAIT_CORE_TRACE_H

/* Counts one call of a kernel, for the report at exit. Any thread may call it. */
void pl_trace(const char *kernel, const char *engine, double seconds, double bytes);

#endif
