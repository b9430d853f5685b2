/* The part of the schedule that depends on the machine: the sizes from which threads, distant
 * streams, prefetch and streaming stores pay. None changes a result's bits. */
#ifndef PLAIT_CPU_TUNING_TABLE_H
#define PLAIT_CPU_TUNING_TABLE_H

#include "cpu/machine.h"

enum pl_choice {
    PL_TEAM_WITH_STORES,
    PL_TEAM_WITHOUT_STORES,
    PL_DISTANT_UPDATES,
    PL_DISTANT_REDUCTIONS,
    PL_PREFETCH_UPDATES,
    PL_PREFETCH_REDUCTIONS,
    PL_STREAMING_STORES,
    PL_CHOICES
};

/* For one count of threads: the bytes of a call's traffic from which it makes each choice, or
 * INFINITY. For the team, arithmetic counts as the bytes that could be moved in its time. */
struct pl_tuning {
    double from[PL_CHOICES];
};

/* The tables that were measured on this CPU. */
struct pl_saved_tuning {
    int count;
    struct {
        int threads;
        struct pl_tuning tuning;
    } rows[32];
};

static inline bool pl_takes_team(const struct pl_tuning *t, double cost, bool stores)
{
    return cost >= t->from[stores ? PL_TEAM_WITH_STORES : PL_TEAM_WITHOUT_STORES];
}

/* The bits of a place that a table decides. */
static inline int pl_tuned_place(const struct pl_tuning *t, double bytes, bool reduces)
{
    return (bytes >= t->from[PL_DISTANT_UPDATES + reduces] ? PL_DISTANT : 0) |
           (bytes >= t->from[PL_PREFETCH_UPDATES + reduces] ? PL_PREFETCH : 0) |
           (bytes >= t->from[PL_STREAMING_STORES] ? PL_STREAMING : 0);
}

/* The row for so many threads, or the count of rows. */
static inline int pl_find_tuning(const struct pl_saved_tuning *saved, int threads)
{
    int row = 0;
    while (row < saved->count && saved->rows[row].threads != threads)
        row++;
    return row;
}

#endif
