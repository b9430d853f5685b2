/* The settings of the whole process that change the way of a call. */
#ifndef PLAIT_CORE_SETTINGS_H
#define PLAIT_CORE_SETTINGS_H

#include <plait/plait.h>

#include <stdbool.h>

/* Set when the library loads, from $PLAIT_REPRODUCIBLE and $PLAIT_TRACE. With either, pl_detour is
 * set too: a flat entry then has to go the way of views. */
extern __attribute__((visibility("hidden"))) bool pl_starts_reproducible, pl_tracing, pl_detour;

/* Notes that a variable is wrong. For constructors of priority 101, which then use the default. */
void pl_complain(plait_status status, const char *name, const char *fault);

/* Fails if there was a complaint, until they are forgotten. */
plait_status pl_check_settings(void);
void pl_forget_complaints(void);

/* trace.c: counts one call of a kernel, for the report at exit. Any thread may call it. */
void pl_trace(const char *kernel, double seconds, double bytes);

#endif
