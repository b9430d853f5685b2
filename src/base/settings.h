/* The settings of the whole process that change the way of a call. */
#ifndef PLAIT_BASE_SETTINGS_H
#define PLAIT_BASE_SETTINGS_H

#include <plait/plait.h>

#include <stdbool.h>

/* Set when the library loads, from $PLAIT_REPRODUCIBLE and $PLAIT_TRACE. */
extern __attribute__((visibility("hidden"))) bool pl_starts_reproducible, pl_tracing;

/* Notes that a variable is wrong. For constructors of priority 101, which then use the default. */
void pl_complain(plait_status status, const char *name, const char *fault);

/* A variable's number from 1 to `most`, or `otherwise` if it has none. For those constructors. */
int pl_read_count(const char *name, int most, int otherwise);

/* Fails if there was a complaint, until they are forgotten. */
plait_status pl_check_settings(void);
void pl_forget_complaints(void);

#endif
