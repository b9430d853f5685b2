/* One run of the benchmark: its contenders, its measurements and its reports. */
#ifndef BENCH_RUN_H
#define BENCH_RUN_H

#include "contender.h"

#include <stdio.h>
#include <string.h>

/* Plait is contender 0, and its control is 1. */
enum { MAX_CONTENDERS = 7 };

/* A figure that was not measured is NaN. */
struct measurement {
    struct cell cell;
    enum outcome outcomes[MAX_CONTENDERS];
    double seconds[MAX_CONTENDERS];
    int rounds;
    int fastest;         /* the fastest peer, or -1 */
    double ratio;        /* its time over Plait's */
    double of_limit;     /* the limit's time over Plait's */
    double of_rival;     /* the rival's time for as many elements over Plait's */
    double rival, limit; /* their seconds */
    double scratch;      /* bytes */
    double noise;        /* the slower of Plait and its control over the faster, less 1 */
};

struct run {
    enum backend backend;
    const char *device;
    const plait_info *info, *cpu;
    bool comparing; /* two builds */
    int rounds, worst_cells;
    struct contender contenders[MAX_CONTENDERS];
    int contender_count;
    struct measurement *measurements;
    int count;
    double
        first_result[2]; /* seconds from a process's start, with a cold and a warm kernel cache */
};

static inline bool is_hip(const struct run *run)
{
    return strcmp(run->info->backend, "hip") == 0;
}

void measure(struct run *run, const struct cell *cell, struct measurement *measurement);
/* Returns false, having said why, if a process did not reach a right result. */
bool measure_first_result(struct run *run);

/* Whether Plait is slower than its other build, by more than 3% and twice the noise. */
bool got_slower(const struct measurement *measurement);

/* A cell's name in messages, valid until the next call. */
const char *cell_name(const struct cell *cell);
double gigabytes_per_second(const struct cell *cell, double seconds);

void print_heading(const struct run *run);
void print_row(const struct run *run, const struct measurement *measurement);
void print_summary(const struct run *run);
void write_json(const struct run *run, FILE *file);
void write_plot(const struct run *run, FILE *file);
void write_headline(const struct run *run, FILE *file);

#endif
