/* The summary: the worst cells of each figure, then each target beside what was measured. */
#include "figures.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

struct ranked {
    double value;
    const struct measurement *measurement;
};

/* The cells of a figure, the worst first. */
struct ranking {
    struct ranked *cells;
    int count, missing; /* cells that miss the target for each, or else that for the mean */
    double mean;
};

static int ascending(const void *a, const void *b)
{
    double x = ((const struct ranked *)a)->value, y = ((const struct ranked *)b)->value;
    return (x > y) - (x < y);
}

static int descending(const void *a, const void *b)
{
    return ascending(b, a);
}

static bool misses(const struct figure *figure, double target, double value)
{
    return target > 0 && (figure->metric >= COST ? value > target : value < target);
}

static void rank(const struct run *run, const struct figure *figure, struct ranking *r)
{
    bool geometric = figure->metric <= COST;
    double sum = 0;
    r->count = r->missing = 0;
    for (const struct measurement *m = run->measurements; m < run->measurements + run->count; m++) {
        double value = value_in(figure, m);
        if (isnan(value))
            continue;
        r->cells[r->count++] = (struct ranked){value, m};
        r->missing += misses(figure, figure->each > 0 ? figure->each : figure->mean, value);
        sum += geometric ? log(value) : value;
    }
    r->mean = geometric ? exp(sum / r->count) : sum / r->count;
    qsort(r->cells, r->count, sizeof *r->cells, figure->metric >= COST ? descending : ascending);
}

static void print_ranked(const struct run *run, struct ranked cell)
{
    printf("%8.2f ", cell.value);
    print_row(run, cell.measurement);
}

static void print_verdict(const struct figure *figure, double target, double measured)
{
    char text[32] = "-";
    if (target > 0)
        snprintf(text, sizeof text, "%s%g", figure->metric >= COST ? "<=" : ">=", target);
    printf(" %6s %7.2f %-6s", text, measured,
           target == 0                        ? ""
           : misses(figure, target, measured) ? "MISSED"
                                              : "met");
}

static void print_figure(const struct run *run, const struct figure *figure,
                         const struct ranking *r)
{
    printf("%-40s", figure_label(run, figure));
    print_verdict(figure, figure->mean, r->mean);
    print_verdict(figure, figure->each, r->cells->value);
    printf(" %5d %4d  %s\n", r->count, r->missing, cell_name(&r->cells->measurement->cell));
}

static void print_columns(const char *title)
{
    printf("\n%-40s %6s %7s %-6s %6s %7s %-6s %5s %4s  %s\n", title, "target", "mean", "", "target",
           "worst", "", "cells", "miss", "worst cell");
}

static void print_figures(const struct run *run, struct ranking *r)
{
    for (const struct figure *figure = figures; figure->label; figure++) {
        rank(run, figure, r);
        for (int i = 0; figure->backend == run->backend && i < r->count && i < run->worst_cells;
             i++) {
            if (i == 0)
                printf("\nThe worst cells of: %s\n", figure_label(run, figure));
            print_ranked(run, r->cells[i]);
        }
    }
    print_columns("Figure");
    int unmeasured = 0;
    for (const struct figure *figure = figures; figure->label; figure++) {
        if (figure->backend != run->backend)
            continue;
        rank(run, figure, r);
        if (r->count)
            print_figure(run, figure, r);
        unmeasured += !r->count && figure->mean > 0;
    }
    if (!isnan(run->first_result[1])) {
        printf("%-40s", "first result, cold / cached");
        print_verdict(&(struct figure){.metric = RATIO}, run->backend == OPENCL ? 5 : 0,
                      run->first_result[0] / run->first_result[1]);
        printf(" %.0f ms, then %.0f ms\n", 1e3 * run->first_result[0], 1e3 * run->first_result[1]);
    }
    if (unmeasured)
        printf("%d figures with a target are unmeasured.\n", unmeasured);
}

static void print_comparison(const struct run *run, struct ranking *r)
{
    int slower = 0;
    rank(run, &(struct figure){.metric = RATIO}, r);
    printf("\nThe cells that got slower, by more than 3%% and twice their noise:\n");
    for (int i = 0; i < r->count; i++)
        if (got_slower(r->cells[i].measurement))
            print_ranked(run, r->cells[i]), slower++;
    printf("%d of %d cells got slower.\n", slower, r->count);
    print_columns("The base's time over this build's");
    for (int g = 0; g < GROUP_COUNT; g++) {
        struct figure figure = {.label = groups[g].name, .groups = groups[g].name, .metric = RATIO};
        rank(run, &figure, r);
        if (r->count)
            print_figure(run, &figure, r);
    }
}

static void print_noise(const struct run *run, struct ranked *cells)
{
    int count = 0;
    for (int i = 0; i < run->count; i++)
        if (!isnan(run->measurements[i].noise))
            cells[count++].value = run->measurements[i].noise;
    qsort(cells, count, sizeof *cells, ascending);
    if (count)
        printf("\nNoise, Plait against itself: median %.1f%%, 9 cells in 10 within %.1f%%\n",
               100 * cells[count / 2].value, 100 * cells[count * 9 / 10].value);
}

static void print_faults(const struct run *run)
{
    for (int i = 0; i < run->contender_count; i++) {
        const struct contender *contender = &run->contenders[i];
        int wrong = 0, failed = 0;
        for (int j = 0; j < run->count; j++) {
            wrong += run->measurements[j].outcomes[i] == WRONG;
            failed += run->measurements[j].outcomes[i] == FAILED;
        }
        if (!contender->present)
            printf("%s is MISSING: %s\n", contender->name, contender->description);
        if (wrong || failed)
            printf("%s was wrong in %d cells and failed in %d\n", contender->name, wrong, failed);
    }
}

void print_summary(const struct run *run)
{
    struct ranking ranking = {.cells = calloc(run->count + 1, sizeof *ranking.cells)};
    if (!ranking.cells)
        err(1, "the summary");
    if (run->comparing)
        print_comparison(run, &ranking);
    else
        print_figures(run, &ranking);
    print_noise(run, ranking.cells);
    print_faults(run);
    free(ranking.cells);
}
