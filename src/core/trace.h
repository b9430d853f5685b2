/* The report of PLAIT_TRACE=1. */
#ifndef PLAIT_CORE_TRACE_H
#define PLAIT_CORE_TRACE_H

#include <stdint.h>

/* Counts one call of a kernel, for the report at exit. Any thread may call it. */
void pl_trace(const char *kernel, const char *engine, double seconds, double bytes);

/* What fusing would do for one run of a sequence of calls. */
struct pl_saving {
    int streams, fused_streams;
    double bytes;
};

/* Counts such a run. At the second, `write_formula` gives a text for free(), or NULL. */
void pl_trace_sequence(uint64_t hash, const char *name, struct pl_saving saving,
                       char *(*write_formula)(const void *sequence), const void *sequence);

#endif
