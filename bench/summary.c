/* The summary: each target beside what was measured, and the worst cells. */
#include "run.h"

#include <math.h>
#include <stdlib.h>

enum { ANY = -1, WORST_CELLS = 12 };
enum metric { RATIO, OF_LIMIT };

struct figure {
    enum backend backend;
    const char *label;
    int group, op;
    bool only_beyond_cache;
    enum metric metric;
    double mean, least; /* targets for the geometric mean and for each cell; 0 for none */
};

static const struct figure figures[] = {
    {CPU, "Level 1 / fastest peer", LEVEL1, ANY, false, RATIO, 1.1, 0},
    {CPU, "beyond cache / streaming limit", ANY, ANY, true, OF_LIMIT, 0.9, 0},
    {CPU, "axpy_zpbx / peer's fewest calls", FUSED, AXPY_ZPBX, false, RATIO, 1.25, 0},
    {CPU, "cg_update / peer's fewest calls", FUSED, CG_UPDATE, false, RATIO, 1.25, 0},
    {CPU, "10,000 x 32 / loop over the peer", BATCH, ANY, false, RATIO, 1.7, 0},
    {CPU, "all fused / peer's fewest calls", FUSED, ANY, false, RATIO, 0, 0},
    {CPU, "increments 2, 3, -1 / fastest peer", INCREMENT, ANY, false, RATIO, 0, 0},
    {CPU, "f16, bf16 / streaming limit", HALF, ANY, true, OF_LIMIT, 0, 0},

    {OPENCL, "Level 1 / CLBlast", LEVEL1, ANY, false, RATIO, 2, 0.95},
    {OPENCL, "beyond cache / CPU back end", LEVEL1, ANY, true, OF_LIMIT, 0.75, 0},

    {CUDA, "large Level 1 / cuBLAS", LEVEL1, ANY, true, RATIO, 1, 0},
    {CUDA, "large vectors / copy bandwidth", ANY, ANY, true, OF_LIMIT, 0.9, 0},
    {CUDA, "10,000 x 256 / loop of cuBLAS", BATCH, ANY, false, RATIO, 50, 0},
    {CUDA, "CG / cuBLAS, dividing on the host", SOLVER, CG_STEP_HOST, false, RATIO, 1.3, 0},
    {CUDA, "CG / cuBLAS, divisions left out", SOLVER, CG_STEP, false, RATIO, 1.3, 0},
    {CUDA, "Level 1, all sizes / cuBLAS", LEVEL1, ANY, false, RATIO, 0, 0},
    {CUDA, "fused / cuBLAS's fewest calls", FUSED, ANY, false, RATIO, 0, 0},
    {CUDA, "f16, bf16 / copy bandwidth", HALF, ANY, true, OF_LIMIT, 0, 0},
};

/* The cell's part in a figure, or NaN. */
static double value_in(const struct figure *figure, const struct measurement *m)
{
    if ((figure->group != ANY && figure->group != (int)m->cell.group) ||
        (figure->op != ANY && figure->op != (int)m->cell.op) ||
        (figure->only_beyond_cache && !beyond_cache(&m->cell)))
        return NAN;
    return figure->metric == RATIO ? m->ratio : m->of_limit;
}

static void print_verdict(const char *label, double target, double measured)
{
    printf("%-36s", label);
    if (target > 0)
        printf(" %6.2f %8.2f %-6s", target, measured, measured >= target ? "met" : "MISSED");
    else
        printf(" %6s %8.2f %-6s", "-", measured, "");
}

static void print_figure(const struct run *run, const struct figure *figure)
{
    const struct measurement *worst = NULL;
    double logs = 0;
    int count = 0, under = 0;
    for (const struct measurement *m = run->measurements; m < run->measurements + run->count; m++) {
        double value = value_in(figure, m);
        if (isnan(value))
            continue;
        logs += log(value);
        count++;
        under += value < figure->mean;
        if (!worst || value < value_in(figure, worst))
            worst = m;
    }
    if (!worst) {
        if (figure->mean > 0)
            printf("%-36s %6.2f unmeasured\n", figure->label, figure->mean);
        return;
    }
    print_verdict(figure->label, figure->mean, exp(logs / count));
    printf(" %5d %5d  %.2f %s\n", count, under, value_in(figure, worst), cell_name(&worst->cell));
    if (figure->least > 0) {
        print_verdict("  its worst cell", figure->least, value_in(figure, worst));
        printf("\n");
    }
}

struct ranked {
    double value;
    const struct measurement *measurement;
};

static int by_value(const void *a, const void *b)
{
    double x = ((const struct ranked *)a)->value, y = ((const struct ranked *)b)->value;
    return (x > y) - (x < y);
}

/* Ranks the cells by their part in a figure, or by noise without one. Returns how many have one. */
static int rank(const struct run *run, const struct figure *figure, struct ranked *ranks)
{
    int count = 0;
    for (const struct measurement *m = run->measurements; m < run->measurements + run->count; m++) {
        ranks[count] = (struct ranked){figure ? value_in(figure, m) : m->noise, m};
        count += !isnan(ranks[count].value);
    }
    qsort(ranks, count, sizeof *ranks, by_value);
    return count;
}

static void print_rankings(const struct run *run)
{
    static const struct figure rankings[] = {
        {.label = "against the fastest peer", .group = ANY, .op = ANY, .metric = RATIO},
        {.label = "beyond cache, against the limit",
         .group = ANY,
         .op = ANY,
         .only_beyond_cache = true,
         .metric = OF_LIMIT},
    };
    struct ranked *ranks = calloc(run->count + 1, sizeof *ranks);
    if (!ranks)
        return;
    int count = rank(run, NULL, ranks);
    if (count)
        printf("\nNoise, Plait against itself: median %.1f%%, 9 cells in 10 within %.1f%%\n",
               100 * ranks[count / 2].value, 100 * ranks[count * 9 / 10].value);
    for (int r = 0; r < COUNT(rankings); r++) {
        if ((count = rank(run, &rankings[r], ranks)))
            printf("\nThe worst cells %s:\n", rankings[r].label);
        for (int i = 0; i < count && i < WORST_CELLS; i++)
            print_row(run, ranks[i].measurement);
    }
    free(ranks);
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
    print_rankings(run);
    printf("\n%-36s %6s %8s %-6s %5s %5s  %s\n", "Geometric means", "target", "measured", "",
           "cells", "under", "worst cell");
    for (int i = 0; i < COUNT(figures); i++)
        if (figures[i].backend == run->backend)
            print_figure(run, &figures[i]);
    if (!isnan(run->first_result[1])) {
        print_verdict("first result, cold / cached", run->backend == OPENCL ? 5 : 0,
                      run->first_result[0] / run->first_result[1]);
        printf(" %.0f ms, then %.0f ms\n", 1e3 * run->first_result[0], 1e3 * run->first_result[1]);
    }
    print_faults(run);
}
