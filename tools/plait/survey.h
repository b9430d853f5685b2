/* Timing built-ins in every way that a tuning table can choose. */
#ifndef PLAIT_TOOLS_PLAIT_SURVEY_H
#define PLAIT_TOOLS_PLAIT_SURVEY_H

#include "base/text.h"
#include "cpu/tuning.h"

#include <plait/plait.h>

/* A way is the tuned bits of a place; or ALONE, in which the team stays idle. */
enum { ALONE = 1, WAYS = 16, MOST_CELLS = 128 };

/* A kernel at one size. */
struct cell {
    const char *name;
    double bytes; /* of traffic */
    bool stores, overwrites, reduces;
    double seconds[WAYS]; /* the best of each way that differs from the others */
};

struct survey {
    int threads, count;
    struct cell cells[MOST_CELLS];
};

/* Times the kernels at `first` bytes and its doubles, up to well beyond cache or for as far as
 * `seconds` allow. It shows its progress, and says why it fails. The list ends with NULL. */
bool take_survey(plait_context *ctx, const char *const *kernels, double first, double seconds,
                 struct survey *survey);

/* The way that a table chooses for a cell. */
int way_of(const struct survey *survey, const struct cell *cell, const struct pl_tuning *tuning);

const char *way_name(int way);
struct pl_word size_name(double bytes);

#endif
