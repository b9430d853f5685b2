/* Which tuning table is in use, and what it chooses for a call. */
#ifndef PLAIT_CPU_TUNING_H
#define PLAIT_CPU_TUNING_H

#include "cpu/tuning_table.h"

/* The last-level cache that so many threads can fill. */
double pl_cached_bytes(const struct pl_machine *machine, int threads);

struct pl_tuning pl_default_tuning(const struct pl_machine *machine, int threads);

/* The table in use: the saved one for exactly so many threads, or else the default. */
struct pl_tuning pl_tuning_for(int threads);

/* What was read from the file. Only a program's one thread may change it, between calls. */
struct pl_saved_tuning *pl_saved_tuning(void);

/* Sets the row for `threads`. If there is no room, the oldest goes, but that for one thread. */
void pl_set_tuning(struct pl_saved_tuning *saved, int threads, struct pl_tuning tuning);

/* A member of a batch, or a row of a grid, costs about as much as a few lines more than its own. */
enum { PL_COST_OF_A_PIECE = 256 };

/* The threads for a call of this cost: 1, or the limit. */
int pl_threads_for(double cost, bool stores);

/* The place of a call of this traffic, on the threads that it has. */
int pl_place_for(double bytes, bool reduces, int threads);

#endif
