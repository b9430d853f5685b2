/* A figure is one metric over some of the cells, with its targets. */
#ifndef BENCH_FIGURES_H
#define BENCH_FIGURES_H

#include "run.h"

enum metric {
    RATIO,
    OF_LIMIT,
    OF_RIVAL,
    OF_STREAMS, /* the ratio, over the peer's streams for each of Plait's */
    /* From here on, less is better. */
    COST, /* Plait's time for an element over the rival's */
    /* From here on, means are arithmetic. */
    EXTRA_NANOSECONDS,
    MICROSECONDS,
    SCRATCH_KIB
};

enum place { ANYWHERE, IN_CACHE, BEYOND_CACHE };

struct figure {
    enum backend backend;
    const char *label;        /* an @ stands for the GPU's BLAS */
    const char *groups, *ops; /* lists; NULL for all, and after a '!' for all others */
    enum place place;
    enum metric metric;
    double mean, each; /* targets for the mean and for every cell; 0 for none */
};

/* They end with one that has no label. */
extern const struct figure figures[];

/* Valid until the next call. */
const char *figure_label(const struct run *run, const struct figure *figure);

/* The cell's part in a figure, or NaN. */
double value_in(const struct figure *figure, const struct measurement *measurement);

#endif
