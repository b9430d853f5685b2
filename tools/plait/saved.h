/* The file of saved tuning, from the command line. Failures are explained on stderr. */
#ifndef PLAIT_TOOLS_PLAIT_SAVED_H
#define PLAIT_TOOLS_PLAIT_SAVED_H

#include <stdbool.h>

/* A line on the table that is in use for so many threads. It comes before the other two. */
void print_tuning(const char *indent, int threads);

bool can_save_tuning(void);
bool save_tuning(void);

#endif
