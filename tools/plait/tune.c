/* plait tune: fits the tuning table to a survey of this machine, and saves it. */
#include "cli.h"
#include "saved.h"
#include "survey.h"

#include "cpu/threads.h"
#include "cpu/tuning_file.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The check has other kernels than the fit, at sizes between those. */
static const char *const fitted[] = {"copy", "scal", "axpy", "dot", "nrm2", NULL};
static const char *const checked[] = {"axpbyz", "swap", "axpy_zpbx", "asum", "axpy_dot", NULL};
static const double first_fitted = 192 << 10, first_checked = 240 << 10, seconds_in_all = 24;

static double seconds_with(const struct survey *s, const struct cell *cell,
                           const struct pl_tuning *t)
{
    return cell->seconds[way_of(s, cell, t)];
}

/* The sum of the logarithms of all times. A choice has to gain 2%, so that noise makes none. */
static double badness(const struct survey *s, const struct pl_tuning *tuning)
{
    double sum = 0;
    for (const struct cell *cell = s->cells; cell < s->cells + s->count; cell++)
        sum += log(seconds_with(s, cell, tuning)) +
               0.02 * __builtin_popcount((unsigned)(way_of(s, cell, tuning) ^ ALONE));
    return sum;
}

/* Tries every pair of sizes for two choices, which may be one. A size lies between two rungs. */
static void improve(const struct survey *s, struct pl_tuning *best, int one, int other)
{
    const int rungs = (int)lround(log2(s->cells[s->count - 1].bytes / s->cells->bytes)) + 1;
    for (int i = rungs; i >= 0; i--) /* downwards, so that a choice which is idle stays unmade */
        for (int j = rungs; j >= 0; j--) {
            struct pl_tuning trial = *best;
            trial.from[one] = i < rungs ? ldexp(0.75 * s->cells->bytes, i) : INFINITY;
            trial.from[other] = j < rungs ? ldexp(0.75 * s->cells->bytes, j) : INFINITY;
            if (badness(s, &trial) < badness(s, best))
                *best = trial;
        }
}

/* It starts from the plain loop, so the table that was in use has no say. Choices go in pairs, as
 * prefetch may stand in for distant streams, and a team may pay only with either. */
static struct pl_tuning fit(const struct survey *s)
{
    struct pl_tuning best;
    for (int choice = 0; choice < PL_CHOICES; choice++)
        best.from[choice] = choice <= PL_TEAM_WITHOUT_STORES && s->threads > 1 ? 0 : INFINITY;
    for (int round = 0; round < 2; round++)
        for (int one = 0; one < PL_CHOICES; one++)
            for (int other = one; other < PL_CHOICES; other++)
                improve(s, &best, one, other);
    /* The survey has no say on what lies beyond its last size. */
    const struct pl_tuning usual = pl_default_tuning(pl_machine(), s->threads);
    for (int choice = 0; choice < PL_CHOICES; choice++)
        if (isinf(best.from[choice]) && usual.from[choice] > s->cells[s->count - 1].bytes)
            best.from[choice] = usual.from[choice];
    return best;
}

/* A way that was too slow to be worth timing counts for nothing. */
static void report_gain(const struct survey *s, const struct pl_tuning *old,
                        const struct pl_tuning *new)
{
    double sum = 0, most = 0;
    const struct cell *best = s->cells;
    for (int choice = s->threads > 1 ? 0 : PL_DISTANT_UPDATES; choice < PL_CHOICES; choice++)
        printf("  %-20s %7s, was %s\n", pl_choice_names[choice], size_name(new->from[choice]).s,
               size_name(old->from[choice]).s);
    for (const struct cell *cell = s->cells; cell < s->cells + s->count; cell++) {
        const double gain = seconds_with(s, cell, old) / seconds_with(s, cell, new);
        sum += isinf(gain) ? 0 : log(gain);
        if (gain > most && !isinf(gain))
            most = gain, best = cell;
    }
    printf("  gain: %.2fx in the mean, and %.2fx for %s at %s\n", exp(sum / s->count), most,
           best->name, size_name(best->bytes).s);
}

static void report_check(const struct survey *s, const struct pl_tuning *tuning)
{
    double sum = 0;
    for (const struct cell *cell = s->cells; cell < s->cells + s->count; cell++) {
        int best = 0;
        for (int way = 1; way < WAYS; way++)
            best = cell->seconds[way] < cell->seconds[best] ? way : best;
        const double share = cell->seconds[best] / seconds_with(s, cell, tuning);
        sum += log(share);
        if (share < 0.9)
            printf("  %s at %s has %.0f%% with '%s'; the best is '%s'\n", cell->name,
                   size_name(cell->bytes).s, 100 * share, way_name(way_of(s, cell, tuning)),
                   way_name(best));
    }
    printf("  the table has %.1f%% of the speed of each case's best fixed schedule\n",
           100 * exp(sum / s->count));
}

/* One thread comes first: a call that leaves the team idle goes by its table. */
static bool tune(plait_context *ctx, bool checks)
{
    static struct survey survey;
    const int limit = pl_thread_limit();
    printf("%s\n", pl_machine()->key);
    print_tuning("", limit);
    if (!checks && !can_save_tuning())
        return false;
    for (survey.threads = 1;; survey.threads = limit) {
        const struct pl_tuning old = pl_tuning_for(survey.threads);
        if (!take_survey(ctx, checks ? checked : fitted, checks ? first_checked : first_fitted,
                         seconds_in_all / 2, &survey))
            return false;
        if (checks) {
            report_check(&survey, &old);
        } else {
            const struct pl_tuning new = fit(&survey);
            report_gain(&survey, &old, &new);
            pl_set_tuning(pl_saved_tuning(), survey.threads, new);
        }
        if (survey.threads == limit)
            return checks || save_tuning();
    }
}

int tune_command(char **args)
{
    const bool checks = *args && strcmp(*args, "--check") == 0;
    if (args[checks])
        return BAD_USAGE;
    plait_context *ctx = NULL;
    const bool ok = reported(plait_open("cpu", &ctx)) && reported(plait_set_reproducible(ctx, 0)) &&
                    tune(ctx, checks);
    plait_close(ctx);
    return !ok;
}
